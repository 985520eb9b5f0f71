#include "search/shortlisting.h"

#include "base/threads.h"
#include "screen/code_screen.h"
#include "search/decision.h"

namespace thenar {
namespace {

constexpr uint64_t kNeverScreened = 300;  // prints
constexpr uint64_t kUsualTop = 10;
constexpr uint64_t kForEachAsked = 4;  // prints in the first round, since an identity may have several

struct Share {
  uint64_t least, one_in;

  uint64_t of(uint64_t prints) const { return std::max(least, prints / one_in); }
};

// The less of a print a probe shows, the less surely the screen ranks its mate.
struct Shares {
  Share first_round, most_large, most_small;
};
constexpr Shares kForWholePalm{{32, 10000}, {128, 2500}, {128, 2500}};
constexpr Shares kForLargePiece{{40, 2000}, {1000, 100}, {1000, 100}};
constexpr Shares kForSmallPiece{{64, 1600}, {1000, 50}, {1000, 100}};
constexpr Shares kForMark{{64, 1280}, {4000, 20}, {16000, 4}};

// Few of a shortlist's strangers have a preview this near to the score of the best stranger, in a gallery of any size.
constexpr float kBelowBest = 30;  // points
constexpr float kLeastPreview = 12;

constexpr size_t kScreenedAtOnce = 256;

bool holds(thenar_ids ids, uint64_t id) { return std::binary_search(ids.first, ids.first + ids.count, id); }

}  // namespace

Candidates filter(const Entries& entries, const thenar_ids* only, thenar_ids except) {
  Candidates candidates;
  candidates.reserve(only ? std::min(only->count, entries.size()) : entries.size());
  for (uint32_t i = 0; i < entries.size(); ++i) {
    const uint64_t id = entries[i].slot.id;
    if ((!only || holds(*only, id)) && !holds(except, id)) candidates.push_back({id, i});
  }
  return candidates;
}

thenar_cuts cuts_for(const Template& given, uint64_t prints, const thenar_search_options& options) {
  if (options.exhaustive || (prints <= kNeverScreened && !options.shortlist))
    return {kEveryPrint, kEveryPrint, kEveryPrint, 0, 0, 0};
  if (options.shortlist) return {options.shortlist, options.shortlist, options.shortlist, 0, -HUGE_VALF, 0};
  const Template& probe = given.distinct();
  Shares shares = kForLargePiece;
  if (is_whole_palm(probe) && !is_sparse(probe)) shares = kForWholePalm;
  if (probe.minutiae().size() < kLeastLargePiece) shares = kForSmallPiece;
  if (probe.source().mark) shares = kForMark;
  const uint64_t top = std::min<uint64_t>(options.top, prints);
  thenar_cuts cuts;
  cuts.first_round = std::max(shares.first_round.of(prints), kForEachAsked * top);
  cuts.most_large = std::max(shares.most_large.of(prints), cuts.first_round);
  cuts.most_small = std::max(shares.most_small.of(prints), cuts.first_round);
  cuts.always_compared = kForEachAsked / 2 * std::max(top, kUsualTop);
  cuts.least_preview = std::max(maths::decibels(prints) - kBelowBest, kLeastPreview);
  cuts.sure = std::max(search_threshold(prints), static_cast<float>(options.threshold));
  return cuts;
}

void screen(const FirstStage& first_stage, const Entries& entries, int threads, Candidates& candidates) {
  const size_t count = candidates.size();
  parallel_for((count + kScreenedAtOnce - 1) / kScreenedAtOnce, threads, [&](int64_t block, int) {
    const size_t first = block * kScreenedAtOnce;
    first_stage.rank(entries, &candidates[first], std::min(kScreenedAtOnce, count - first));
  });
}

void keep_shortlist(Candidates& candidates, const thenar_cuts& cuts) {
  const uint64_t most[kModes] = {kEveryPrint, cuts.first_round, cuts.most_large, cuts.most_small};
  const auto better = [](const Candidate& a, const Candidate& b) {
    return a.first_stage_score != b.first_stage_score ? a.first_stage_score > b.first_stage_score : a.id < b.id;
  };
  Candidates kept[kModes];  // heaps, with the worst on top
  for (const Candidate& candidate : candidates) {
    Candidates& heap = kept[candidate.mode];
    const bool full = heap.size() == most[candidate.mode];
    if (full && !better(candidate, heap.front())) continue;
    heap.push_back(candidate);
    std::push_heap(heap.begin(), heap.end(), better);
    if (!full) continue;
    std::pop_heap(heap.begin(), heap.end(), better);
    heap.pop_back();
  }
  candidates.clear();
  for (Candidates& some : kept) {
    std::sort_heap(some.begin(), some.end(), better);
    candidates.insert(candidates.end(), some.begin(), some.end());
  }
  const auto small = candidates.end() - kept[kSmallByCodes].size();
  std::inplace_merge(small - kept[kLargeByCodes].size(), small, candidates.end(), better);
}

}  // namespace thenar
