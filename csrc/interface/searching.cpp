#include "interface/boundary.h"

using namespace thenar;

namespace {

std::vector<Packed> pack_all(const Index& index, const uint64_t* ids, const thenar_template* const* prints,
                             size_t count, int threads) {
  const std::vector<const Template*> templates = templates_of(prints, count);
  given(ids, count);
  std::vector<Packed> entries(count);
  parallel_for(count, thread_count(threads),
               [&](int64_t i, int) { entries[i] = pack(ids[i], *templates[i], index.parameters()); });
  return entries;
}

}  // namespace

thenar_status thenar_index_create(const thenar_matcher* matcher, thenar_index** index) {
  return guarded([&] {
    *given(index) = nullptr;
    *index = new thenar_index(matcher_or_default(matcher));
  });
}

thenar_status thenar_index_load(const thenar_matcher* matcher, const char* path, thenar_index** index) {
  return guarded([&] {
    *given(index) = nullptr;
    auto loaded = std::make_unique<thenar_index>(matcher_or_default(matcher));
    loaded->load(given(path));
    *index = loaded.release();
  });
}

thenar_status thenar_index_save(const thenar_index* index, const char* path) {
  return guarded([&] { given(index)->save(given(path)); });
}

thenar_status thenar_index_add(thenar_index* index, const uint64_t* ids, const thenar_template* const* prints,
                               size_t count, int threads) {
  return guarded([&] {
    given(index);
    index->add(pack_all(*index, ids, prints, count, threads));
  });
}

thenar_status thenar_index_remove(thenar_index* index, uint64_t id) {
  return guarded([&] {
    if (!given(index)->remove(id)) throw Error("the index has no id " + std::to_string(id));
  });
}

size_t thenar_index_size(const thenar_index* index) { return index ? index->entries()->size() : 0; }

thenar_status thenar_index_search(const thenar_index* index, const thenar_template* probe, size_t top, int exhaustive,
                                  int threads, thenar_candidate* candidates, size_t* found) {
  return guarded([&] {
    *given(found) = 0;
    given(candidates, top != 0);
    const auto entries = given(index)->entries();
    const uint64_t shortlist = exhaustive ? kExhaustive : shortlist_size(entries->size(), top);
    for (const Candidate& c : search(index->matcher(), *entries, *given(probe), shortlist, thread_count(threads)))
      if (*found < top) candidates[(*found)++] = {c.id, c.score, c.score >= search_threshold(entries->size())};
  });
}

void thenar_index_free(thenar_index* index) { delete index; }
float thenar_search_threshold(uint64_t prints) { return search_threshold(prints); }

size_t thenar_index_ids(const thenar_index* index, uint64_t* ids, size_t capacity) {
  if (!index) return 0;
  const auto entries = index->entries();
  for (size_t i = 0; ids && i < std::min(capacity, entries->size()); ++i) ids[i] = (*entries)[i].slot.id;
  return entries->size();
}

thenar_status thenar_index_verify(const thenar_index* index, int threads) {
  return guarded([&] {
    const auto entries = given(index)->entries();
    parallel_for(entries->size(), thread_count(threads), [&](int64_t i, int) { (*entries)[i].verify(); });
  });
}

uint64_t thenar_private_shortlist_size(uint64_t prints, uint64_t top) { return shortlist_size(prints, top); }

thenar_status thenar_private_merge(thenar_screened* candidates, size_t* count, uint64_t shortlist) {
  return guarded([&] {
    Candidates merged;
    for (size_t i = 0; i < *count; ++i)
      merged.push_back({candidates[i].id, i, candidates[i].support, candidates[i].score});
    merge(merged, shortlist);
    *count = 0;
    for (const Candidate& c : merged) candidates[(*count)++] = {c.id, c.score, c.support};
  });
}

thenar_status thenar_private_index_reload(thenar_index* index, const char* path) {
  return guarded([&] { index->load(path); });
}

thenar_status thenar_private_index_search(const thenar_index* index, const thenar_template* probe, uint64_t shortlist,
                                          int threads, void (*take)(const thenar_screened*, size_t, void*),
                                          void* context) {
  return guarded([&] {
    std::vector<thenar_screened> screened;
    for (const Candidate& c : search(index->matcher(), *index->entries(), *probe, shortlist, threads))
      screened.push_back({c.id, c.score, c.support});
    take(screened.data(), screened.size(), context);
  });
}

thenar_status thenar_private_make_private(const char* path) {
  return guarded([&] { make_private(path); });
}

thenar_status thenar_private_file_append(const thenar_index* index, const char* path, const uint64_t* ids,
                                         const thenar_template* const* prints, size_t count, int threads) {
  return guarded([&] {
    File file(path, File::kUpdate);
    append_to_index_file(file, index->parameters(), pack_all(*index, ids, prints, count, threads));
  });
}

thenar_status thenar_private_file_erase(const thenar_index* index, const char* path, const uint64_t* ids,
                                        size_t count) {
  return guarded([&] {
    std::vector<uint64_t> sorted(ids, ids + count);
    std::sort(sorted.begin(), sorted.end());
    File file(path, File::kUpdate);
    erase_from_index_file(file, index->parameters(), sorted);
  });
}
