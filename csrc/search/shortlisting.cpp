#include "search/shortlisting.h"

#include "base/threads.h"

namespace thenar {
namespace {

constexpr uint64_t kNeverScreened = 300;  // prints
constexpr uint64_t kForEachAsked = 4;     // an identity may have several prints

// The less of a print a probe shows, the less surely the screen ranks its mate.
struct Share {
  uint64_t least, one_in;
};
constexpr Share kForWholePalm{32, 10000};
constexpr Share kForLargePiece{128, 1000};
constexpr Share kForSmallPiece{300, 100};
constexpr Share kForMark{1000, 40};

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

uint64_t shortlist_size(const Template& given, uint64_t prints, uint64_t top) {
  if (prints <= kNeverScreened) return kEveryPrint;
  const Template& probe = given.distinct();
  Share share = kForLargePiece;
  if (is_whole_palm(probe)) share = kForWholePalm;
  if (is_small_probe(probe)) share = kForSmallPiece;
  if (probe.source().mark) share = kForMark;
  return std::max({share.least, prints / share.one_in, kForEachAsked * std::min(top, prints)});
}

void screen(const Template& probe, const Entries& entries, const Parameters& p, int threads, Candidates& candidates) {
  const FirstStage first_stage(probe, entries, p);
  const size_t count = candidates.size();
  parallel_for((count + kScreenedAtOnce - 1) / kScreenedAtOnce, threads, [&](int64_t block, int) {
    const size_t first = block * kScreenedAtOnce;
    first_stage.rank(entries, &candidates[first], std::min(kScreenedAtOnce, count - first));
  });
}

void keep_shortlist(Candidates& candidates, uint64_t shortlist) {
  if (shortlist >= candidates.size()) return;
  const auto better = [](const Candidate& a, const Candidate& b) {
    return a.first_stage_score != b.first_stage_score ? a.first_stage_score > b.first_stage_score : a.id < b.id;
  };
  Candidates kept[kModes];  // heaps, with the worst on top
  for (const Candidate& candidate : candidates) {
    Candidates& heap = kept[candidate.mode];
    const bool full = candidate.mode != kUnscreened && heap.size() == shortlist;
    if (full && !better(candidate, heap.front())) continue;
    heap.push_back(candidate);
    std::push_heap(heap.begin(), heap.end(), better);
    if (!full) continue;
    std::pop_heap(heap.begin(), heap.end(), better);
    heap.pop_back();
  }
  candidates.clear();
  for (const Candidates& some : kept) candidates.insert(candidates.end(), some.begin(), some.end());
}

}  // namespace thenar
