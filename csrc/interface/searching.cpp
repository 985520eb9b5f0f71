#include "interface/boundary.h"
#include "search/duplicates.h"
#include "search/search.h"

using namespace thenar;

namespace {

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

thenar_ids checked(thenar_ids ids) {
  if (!std::is_sorted(given(ids.first, ids.count), ids.first + ids.count)) throw Error("the ids are not sorted");
  return ids;
}

Ids copy_of(thenar_ids ids) { return {checked(ids).first, ids.first + ids.count}; }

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
  return guarded([&] { given(index)->add(pack_all(ids, prints, count, kWithTemplate, threads)); });
}

thenar_status thenar_index_remove(thenar_index* index, uint64_t id) {
  return guarded([&] {
    if (!given(index)->remove(id)) throw Error("the index has no id " + std::to_string(id));
  });
}

size_t thenar_index_size(const thenar_index* index) { return index ? index->size() : 0; }

thenar_status thenar_search(const thenar_index* index, const thenar_template* probe,
                            const thenar_search_options* options, thenar_ranking** ranking) {
  return guarded([&] {
    *given(ranking) = nullptr;
    thenar_search_options asked = options ? *options : thenar_search_options{};
    if (!(asked.threshold >= 0 && asked.threshold < HUGE_VAL)) throw Error("the threshold must be a score above 0");
    if (asked.round < THENAR_ALL_ROUNDS || asked.round > THENAR_LATER_ROUND) throw Error("there is no such round");
    if (asked.only) checked(*asked.only);
    checked(asked.except);
    asked.threads = thread_count(asked.threads);
    *ranking = search(*given(index), *given(probe), asked).release();
  });
}

void thenar_ranking_free(thenar_ranking* ranking) { delete static_cast<Ranking*>(ranking); }

thenar_status thenar_index_search(const thenar_index* index, const thenar_template* probe, size_t top, int exhaustive,
                                  int threads, thenar_candidate* candidates, size_t* found) {
  return guarded([&] {
    *given(found) = 0;
    given(candidates, top != 0);
    thenar_search_options options{};
    options.top = top;
    options.exhaustive = exhaustive;
    options.threads = thread_count(threads);
    const std::unique_ptr<Ranking> ranking = search(*given(index), *given(probe), options);
    for (const thenar_compared& print : ranking->prints)
      if (*found < top) candidates[(*found)++] = {print.id, print.score, print.decision == THENAR_MATCH};
  });
}

thenar_status thenar_merge_shards(thenar_compared* compared, size_t* count, thenar_cuts cuts) {
  return guarded([&] {
    if (!cuts.first_round || !cuts.most_large || !cuts.most_small)
      throw Error("the shortlist is 0; give the cuts of a shard's ranking");
    given(compared, *given(count));
    const std::vector<thenar_compared> merged = merge_shards({compared, compared + *count}, cuts);
    *count = std::copy(merged.begin(), merged.end(), compared) - compared;
  });
}

thenar_status thenar_find_duplicates(const thenar_index* index, const thenar_duplicate_options* options) {
  return guarded([&] {
    thenar_duplicate_options asked = *given(options);
    given(asked.ids, asked.count);
    given(asked.owners, asked.count);
    given(asked.found);
    if (!(asked.threshold > 0 && asked.threshold < HUGE_VAL)) throw Error("the threshold must be a score above 0");
    asked.threads = thread_count(asked.threads);
    find_duplicates(*given(index), asked);
  });
}

void thenar_index_free(thenar_index* index) { delete index; }
float thenar_search_threshold(uint64_t prints) { return search_threshold(prints); }
double thenar_search_review(uint64_t prints) { return search_review(prints); }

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

size_t thenar_index_older_than(const thenar_index* index, int revision) {
  const Entries entries = index ? index->entries() : Entries{};
  size_t count = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    const Generation generation = entries[i].slot.generation;
    count += generation != kForeign && generation != kExaminer && generation < revision;
  }
  return count;
}

thenar_status thenar_segments_add(const char* path, const uint64_t* ids, const thenar_template* const* prints,
                                  size_t count, int threads) {
  return guarded([&] { add_to_segments(given(path), pack_all(ids, prints, count, kSummaryAlone, threads)); });
}

thenar_status thenar_segments_keep(const char* path, thenar_ids kept, int verify, uint8_t* held) {
  return guarded([&] {
    given(held, kept.count);
    Ids remaining = keep_in_segments(given(path), copy_of(kept), verify);
    std::sort(remaining.begin(), remaining.end());
    for (size_t i = 0; i < kept.count; ++i) held[i] = holds(remaining, kept.first[i]);
  });
}

thenar_status thenar_index_follow(thenar_index* index, const char* path, thenar_ids ids, int added, size_t* lacking) {
  return guarded([&] {
    given(lacking);
    *lacking = given(index)->follow(given(path), copy_of(ids), added);
  });
}
