#include "search/search.h"

#include "search/comparing.h"
#include "search/decision.h"
#include "search/shortlisting.h"

namespace thenar {
namespace {

constexpr size_t kSparse = 16;  // where fewer than one id in so many is wanted, each is looked up

Entries entries_for(const Index& index, const thenar_ids* only) {
  if (!only || kSparse * only->count >= index.size()) return index.entries();
  return index.entries({only->first, only->first + only->count});
}

void set_terms(const Template& probe, size_t candidates, const thenar_search_options& options, Ranking& ranking) {
  ranking.searched = options.among ? options.among : candidates;
  ranking.threshold = options.threshold ? options.threshold : search_threshold(ranking.searched);
  ranking.review = search_review(ranking.searched);
  ranking.shortlist = options.shortlist ? options.shortlist : shortlist_size(probe, ranking.searched, options.top);
  if (options.exhaustive) ranking.shortlist = kEveryPrint;
}

void compare_shortlist(const Index& index, const Template& probe, const Entries& entries, const Candidates& shortlist,
                       const thenar_search_options& options, Ranking& ranking) {
  ranking.prints.reserve(shortlist.size());
  std::vector<Task> tasks;
  for (const Candidate& c : shortlist) {
    ranking.prints.push_back(
        {c.id, 0, THENAR_NO_MATCH, {}, c.first_stage_score, static_cast<int32_t>(c.mode), c.damaged});
    tasks.push_back({&probe, &entries[c.entry], &ranking.prints.back()});
  }
  const double placed_from = std::min(ranking.threshold, ranking.review);
  compare_all(index, tasks, {options.store, options.threads, placed_from, options.exhaustive != 0});
}

void sort_by_score(std::vector<thenar_compared>& prints) {
  std::sort(prints.begin(), prints.end(), [](const thenar_compared& a, const thenar_compared& b) {
    return a.score != b.score ? a.score > b.score : a.id < b.id;
  });
}

void decide_each(const Matcher& matcher, const Template& probe, Ranking& ranking) {
  const bool sufficient = matcher.sufficient(probe, probe, static_cast<float>(ranking.threshold));
  const bool doubtful = !sufficient || verdict_of(probe.source().quality, probe.minutiae().size()) == THENAR_RECAPTURE;
  for (thenar_compared& print : ranking.prints)
    print.decision = decide(print.score, ranking.threshold, ranking.review, doubtful);
  ranking.decision = ranking.prints.empty() ? THENAR_INCONCLUSIVE : ranking.prints.front().decision;
  ranking.sufficient = sufficient || ranking.decision == THENAR_MATCH;
}

}  // namespace

std::unique_ptr<Ranking> search(const Index& index, const Template& probe, const thenar_search_options& options) {
  auto ranking = std::make_unique<Ranking>();
  const Entries entries = entries_for(index, options.only);
  Candidates candidates = filter(entries, options.only, options.except);
  set_terms(probe, candidates.size(), options, *ranking);
  if (ranking->shortlist != kEveryPrint)
    screen(probe, entries, index.matcher().parameters(), options.threads, candidates);
  keep_shortlist(candidates, ranking->shortlist);
  compare_shortlist(index, probe, entries, candidates, options, *ranking);
  sort_by_score(ranking->prints);
  decide_each(index.matcher(), probe, *ranking);
  ranking->compared = ranking->prints.data();
  ranking->count = ranking->prints.size();
  return ranking;
}

std::vector<thenar_compared> merge_shards(const std::vector<thenar_compared>& lists, uint64_t shortlist) {
  Candidates candidates;
  for (uint32_t i = 0; i < lists.size(); ++i) {
    const uint32_t mode = lists[i].screen_mode;
    if (mode >= kModes) throw Error("a shard's list is not from thenar_search()");
    candidates.push_back({lists[i].id, i, ScreeningMode{mode}, lists[i].screen_score});
  }
  keep_shortlist(candidates, shortlist);
  std::vector<thenar_compared> merged;
  for (const Candidate& candidate : candidates) merged.push_back(lists[candidate.entry]);
  sort_by_score(merged);
  return merged;
}

}  // namespace thenar
