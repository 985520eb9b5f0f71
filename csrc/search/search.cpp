#include "search/search.h"

#include "search/comparing.h"
#include "search/decision.h"
#include "search/preview.h"
#include "search/shortlisting.h"

namespace thenar {
namespace {

constexpr size_t kSparse = 16;      // where fewer than one id in so many is wanted, each is looked up
constexpr size_t kRoundGrowth = 4;  // of the shortlist, while it holds no sure mate

using Prints = std::vector<thenar_compared>;

Entries entries_for(const Index& index, const thenar_ids* only) {
  if (!only || kSparse * only->count >= index.size()) return index.entries();
  return index.entries({only->first, only->first + only->count});
}

void set_terms(const Template& probe, size_t candidates, const thenar_search_options& options, Ranking& ranking) {
  ranking.searched = options.among ? options.among : candidates;
  ranking.threshold = options.threshold ? options.threshold : search_threshold(ranking.searched);
  ranking.review = search_review(ranking.searched);
  ranking.cuts = cuts_for(probe, ranking.searched, options);
}

// The shortlist, in which the prints that were screened by codes come last, and best first.
class Shortlist {
 public:
  Shortlist(Prints& prints, const thenar_cuts& cuts)
      : prints_(prints), cuts_(cuts), others_(std::count_if(prints.begin(), prints.end(), [](const auto& one) {
          return !is_by_codes(one.screen_mode);
        })) {}

  bool earns_comparison(size_t i) const {
    return i < others_ + cuts_.always_compared || prints_[i].preview >= cuts_.least_preview;
  }

  size_t end_of_round(uint64_t length) const { return others_ + std::min<uint64_t>(length, prints_.size() - others_); }

  // Calls compare(first, end) for ever more of the prints until one is a sure mate, or is left waiting for its shard.
  // Keeps those, and all that it compared.
  template <class Compare>
  void take_rounds(Compare compare) {
    Prints kept;
    const auto is_last = [&](const thenar_compared& one) {
      return one.score >= cuts_.sure || one.state == THENAR_WAITING;
    };
    for (size_t i = 0, length = cuts_.first_round; i < prints_.size(); length *= kRoundGrowth) {
      const size_t end = end_of_round(length);
      compare(i, end);
      for (; i < end; ++i)
        if (earns_comparison(i)) kept.push_back(prints_[i]);
      if (std::any_of(kept.begin(), kept.end(), is_last)) break;
    }
    prints_ = std::move(kept);
  }

 private:
  Prints& prints_;
  const thenar_cuts cuts_;
  const size_t others_;
};

void compare_shortlist(const Index& index, const Template& probe, const Entries& entries, const FirstStage& first_stage,
                       const Candidates& candidates, const thenar_search_options& options, Ranking& ranking) {
  Prints& prints = ranking.prints;
  for (const Candidate& c : candidates)
    prints.push_back({c.id,
                      0,
                      THENAR_NO_MATCH,
                      {},
                      c.first_stage_score,
                      kAlwaysShortlisted,
                      static_cast<int32_t>(c.mode),
                      c.damaged ? THENAR_DAMAGED_SUMMARY : THENAR_SEEN});
  thenar_cuts cuts = ranking.cuts;
  if (options.round == THENAR_LATER_ROUND) cuts.always_compared = 0;
  Shortlist shortlist(prints, cuts);
  const auto compare = [&](size_t first, size_t end) {
    std::vector<Task> tasks;
    for (size_t i = first; i < end; ++i) {
      tasks.push_back({&probe, &entries[candidates[i].entry], &prints[i]});
      if (!is_by_codes(candidates[i].mode)) continue;
      tasks.back().is_wanted = [&, i](const Template& print) {
        prints[i].preview = preview(first_stage, probe, entries[candidates[i].entry], print);
        return shortlist.earns_comparison(i);
      };
    }
    const double placed_from = std::min(ranking.threshold, ranking.review);
    compare_all(index, tasks, {options.store, options.threads, placed_from, options.exhaustive != 0});
  };
  if (options.round == THENAR_ALL_ROUNDS) return shortlist.take_rounds(compare);
  const size_t end = options.round == THENAR_FIRST_ROUND ? shortlist.end_of_round(cuts.first_round) : prints.size();
  compare(0, end);
  for (size_t i = end; i < prints.size(); ++i) prints[i].state = THENAR_WAITING;
}

void sort_by_score(Prints& prints) {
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
  const FirstStage first_stage(probe, entries, index.matcher().parameters());
  if (ranking->cuts.first_round != kEveryPrint) {
    screen(first_stage, entries, options.threads, candidates);
    keep_shortlist(candidates, ranking->cuts);
  }
  compare_shortlist(index, probe, entries, first_stage, candidates, options, *ranking);
  sort_by_score(ranking->prints);
  decide_each(index.matcher(), probe, *ranking);
  ranking->compared = ranking->prints.data();
  ranking->count = ranking->prints.size();
  return ranking;
}

Prints merge_shards(const Prints& lists, const thenar_cuts& cuts) {
  Candidates candidates;
  for (uint32_t i = 0; i < lists.size(); ++i) {
    const uint32_t mode = lists[i].screen_mode;
    if (mode >= kModes) throw Error("a shard's list is not from thenar_search()");
    candidates.push_back({lists[i].id, i, ScreeningMode{mode}, lists[i].screen_score});
  }
  keep_shortlist(candidates, cuts);
  Prints merged;
  for (const Candidate& candidate : candidates) merged.push_back(lists[candidate.entry]);
  Shortlist(merged, cuts).take_rounds([](size_t, size_t) {});
  sort_by_score(merged);
  return merged;
}

}  // namespace thenar
