#include "interface/boundary.h"

using namespace thenar;

namespace {

constexpr size_t kSparse = 16;  // where fewer than one id in so many is wanted, each is looked up

Entries pack_all(const uint64_t* ids, const thenar_template* const* prints, size_t count, Keeping keeping,
                 int threads) {
  const std::vector<const Template*> templates = templates_of(prints, count);
  given(ids, count);
  std::vector<Packed> packed(count);
  parallel_for(count, thread_count(threads), [&](int64_t i, int) { packed[i] = pack(ids[i], *templates[i], keeping); });
  Entries entries;
  for (Packed& entry : packed) entries.push_back(std::move(entry));
  return entries;
}

Ids ids_of(thenar_ids ids) { return {ids.first, ids.first + ids.count}; }

Fetch fetcher_of(const thenar_query& query) {
  return [&query](const Ids& ids) {
    std::vector<thenar_bytes> found(ids.size());
    if (!query.fetch || !query.fetch(query.context, ids.data(), ids.size(), found.data()))
      throw Error("the templates could not be fetched");
    std::vector<std::string_view> templates;
    for (const thenar_bytes& bytes : found) templates.emplace_back(static_cast<const char*>(bytes.first), bytes.size);
    return templates;
  };
}

thenar_screened plain(const Candidate& c) { return {c.id, c.score, c.first_stage_score, c.mode}; }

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
    loaded->load(given(path), nullptr);
    *index = loaded.release();
  });
}

thenar_status thenar_index_save(const thenar_index* index, const char* path) {
  return guarded([&] { given(index)->save(given(path)); });
}

thenar_status thenar_index_add(thenar_index* index, const uint64_t* ids, const thenar_template* const* prints,
                               size_t count, int threads) {
  return guarded([&] { given(index)->add(pack_all(ids, prints, count, kWithTemplate, threads)); });
}

thenar_status thenar_index_remove(thenar_index* index, uint64_t id) {
  return guarded([&] {
    if (!given(index)->remove(id)) throw Error("the index has no id " + std::to_string(id));
  });
}

size_t thenar_index_size(const thenar_index* index) { return index ? index->size() : 0; }

thenar_status thenar_index_search(const thenar_index* index, const thenar_template* probe, size_t top, int exhaustive,
                                  int threads, thenar_candidate* candidates, size_t* found) {
  return guarded([&] {
    *given(found) = 0;
    given(candidates, top != 0);
    const Entries entries = given(index)->entries();
    const uint64_t shortlist = shortlist_size(*given(probe), entries.size(), top);
    for (const Candidate& c :
         search(*index, entries, {*probe, exhaustive ? kExhaustive : shortlist, thread_count(threads)}))
      if (*found < top) candidates[(*found)++] = {c.id, c.score, c.score >= search_threshold(entries.size())};
  });
}

void thenar_index_free(thenar_index* index) { delete index; }
float thenar_search_threshold(uint64_t prints) { return search_threshold(prints); }

size_t thenar_index_ids(const thenar_index* index, uint64_t* ids, size_t capacity) {
  if (!index) return 0;
  const Entries entries = index->entries();
  for (size_t i = 0; ids && i < std::min(capacity, entries.size()); ++i) ids[i] = entries[i].slot.id;
  return entries.size();
}

thenar_status thenar_index_verify(const thenar_index* index, int threads) {
  return guarded([&] {
    const Entries entries = given(index)->entries();
    parallel_for(entries.size(), thread_count(threads), [&](int64_t i, int) { entries[i].verify(); });
  });
}

size_t thenar_private_index_older(const thenar_index* index, int revision) {
  const Entries entries = index->entries();
  size_t count = 0;
  for (size_t i = 0; i < entries.size(); ++i)
    count += entries[i].slot.generation != kForeign && entries[i].slot.generation < revision;
  return count;
}

uint64_t thenar_private_shortlist_size(const thenar_template* probe, uint64_t prints, uint64_t top) {
  return shortlist_size(*probe, prints, top);
}

thenar_status thenar_private_merge(thenar_screened* candidates, size_t* count, uint64_t shortlist) {
  return guarded([&] {
    Candidates merged;
    for (const thenar_screened* c = candidates; c != candidates + *count; ++c)
      merged.push_back({c->id, 0, ScreeningMode{c->way % kModes}, c->support, c->score});
    merge(merged, shortlist);
    *count = std::transform(merged.begin(), merged.end(), candidates, plain) - candidates;
  });
}

thenar_status thenar_private_index_search(const thenar_index* index, const thenar_query* query) {
  return guarded([&] {
    const Ids only = query->only ? ids_of(*query->only) : Ids{};
    const Query asked{*query->probe,         query->shortlist,  query->threads, query->only ? &only : nullptr,
                      ids_of(query->except), fetcher_of(*query)};
    std::vector<thenar_screened> found;
    const Entries entries =
        query->only && kSparse * only.size() < index->size() ? index->entries(only) : index->entries();
    for (const Candidate& c : search(*index, entries, asked)) found.push_back(plain(c));
    query->take(query->context, found.data(), found.size());
  });
}

thenar_status thenar_private_index_read(thenar_index* index, const char* path, thenar_ids wanted, int afresh) {
  return guarded([&] {
    const Ids ids = ids_of(wanted);
    afresh ? index->load(path, &ids) : index->read_on(path, ids);
  });
}

thenar_status thenar_private_directory_create(thenar_ids ids, thenar_directory** directory) {
  return guarded([&] { *directory = new thenar_directory(ids_of(ids)); });
}

thenar_status thenar_private_directory_enter(thenar_directory* directory, const uint64_t* ids,
                                             const thenar_template* const* prints, size_t count, int threads) {
  return guarded([&] { directory->enter(ids, templates_of(prints, count), thread_count(threads)); });
}

thenar_status thenar_private_directory_make_room(thenar_directory* directory) {
  return guarded([&] { directory->make_room(); });
}

thenar_status thenar_private_directory_look_up(const thenar_directory* directory, const thenar_template* probe,
                                               thenar_ids except, size_t most_unjudged, uint64_t* ids, size_t* count) {
  return guarded([&] {
    const Ids found = directory->likeliest(*probe, ids_of(except), *count, most_unjudged);
    *count = std::copy(found.begin(), found.end(), ids) - ids;
  });
}

void thenar_private_directory_free(thenar_directory* directory) { delete directory; }

thenar_status thenar_private_make_private(const char* path) {
  return guarded([&] { make_private(path); });
}

thenar_status thenar_private_file_append(const char* path, const uint64_t* ids, const thenar_template* const* prints,
                                         size_t count, int threads) {
  return guarded([&] {
    File file(path, File::kUpdate);
    append_to_index_file(file, pack_all(ids, prints, count, kSummaryAlone, threads));
  });
}

thenar_status thenar_private_file_prune(const char* path, thenar_ids kept, thenar_take_ids* take, void* context) {
  return guarded([&] {
    File file(path, File::kUpdate);
    const Ids held = prune_index_file(file, ids_of(kept));
    take(context, held.data(), held.size());
  });
}

thenar_status thenar_private_file_verify(const char* path) {
  return guarded([&] { verify_index_file(path); });
}
