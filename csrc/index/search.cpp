#include "index/search.h"

#include "descriptors/cylinders.h"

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
constexpr size_t kScoredAtOnce = 1024;        // bounds the templates in memory
constexpr uint64_t kUsuallyKept = 128 << 20;  // bytes of rebuilt templates

constexpr float kOneInAThousand = 30;    // as a score
constexpr float kCalibrationMargin = 5;  // for a calibration that is out by a factor of three

Candidates list_candidates(const Entries& entries, const Query& query) {
  const auto holds = [](const Ids& ids, uint64_t id) { return std::binary_search(ids.begin(), ids.end(), id); };
  Candidates candidates;
  candidates.reserve(query.only ? query.only->size() : entries.size());
  for (uint32_t i = 0; i < entries.size(); ++i) {
    const Slot& slot = entries[i].slot;
    if ((query.only && !holds(*query.only, slot.id)) || holds(query.except, slot.id)) continue;
    candidates.push_back({slot.id, i});
  }
  return candidates;
}

void screen(const Entries& entries, const Query& query, const Parameters& p, Candidates& candidates) {
  const FirstStage first_stage(query.probe, entries, p);
  const size_t count = candidates.size();
  parallel_for((count + kScreenedAtOnce - 1) / kScreenedAtOnce, query.threads, [&](int64_t block, int) {
    const size_t first = block * kScreenedAtOnce;
    first_stage.rank(entries, &candidates[first], std::min(kScreenedAtOnce, count - first));
  });
}

// Keeps the best of each screening mode, and all that are unscreened.
void keep_shortlist(Candidates& candidates, uint64_t shortlist) {
  if (shortlist == kExhaustive || shortlist >= candidates.size()) return;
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

// Null for a print that is gone or damaged.
Rebuilt::Print rebuild(const Packed& entry, std::string_view fetched) {
  if (entry.slot.template_size) return std::make_shared<const Template>(entry.unpack());
  try {
    return std::make_shared<const Template>(
        from_bytes(reinterpret_cast<const uint8_t*>(fetched.data()), fetched.size()));
  } catch (const Unreadable&) {
    return nullptr;  // its keeper reports it, on finding it among the candidates
  }
}

void score_some(const Index& index, const Entries& entries, const Query& query, Candidate* some, size_t count) {
  const Parameters& p = index.matcher().parameters();
  struct Job {
    Candidate* candidate;
    Rebuilt::Print print;
    size_t fetched;
  };
  std::vector<Job> jobs;
  Ids lacking;
  for (Candidate* candidate = some; candidate != some + count; ++candidate) {
    const Slot& slot = entries[candidate->entry].slot;
    const bool marks = query.probe.source().mark || slot.mark;
    if (!marks && opposite_hands(query.probe.pose(), slot.pose(), p)) continue;  // which score 0
    jobs.push_back({candidate, index.rebuilt().find(slot), lacking.size()});
    if (!jobs.back().print && !slot.template_size) lacking.push_back(slot.id);
  }
  std::vector<std::string_view> fetched;
  if (!lacking.empty() && query.fetch) fetched = query.fetch(lacking);
  fetched.resize(lacking.size() + 1);

  const uint64_t most_kept = query.shortlist == kExhaustive ? physical_memory() / 2 : kUsuallyKept;
  parallel_for(jobs.size(), query.threads, [&](int64_t i, int) {
    const Job& job = jobs[i];
    const Packed& entry = entries[job.candidate->entry];
    const Rebuilt::Print print = job.print ? job.print : rebuild(entry, fetched[job.fetched]);
    if (!print) return;
    thread_local Comparison result;
    index.matcher().compare(query.probe, *print, 1, result);
    job.candidate->score = result.score;
    if (!job.print) index.rebuilt().keep(entry.slot, print, most_kept);
  });
}

void rank(Candidates& candidates) {
  std::sort(candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
    return a.score != b.score ? a.score > b.score : a.id < b.id;
  });
}

}  // namespace

Candidates search(const Index& index, const Entries& entries, const Query& query) {
  Candidates candidates = list_candidates(entries, query);
  if (query.shortlist != kExhaustive && query.shortlist != kEveryPrint)
    screen(entries, query, index.matcher().parameters(), candidates);
  keep_shortlist(candidates, query.shortlist);
  for (size_t first = 0; first < candidates.size(); first += kScoredAtOnce)
    score_some(index, entries, query, &candidates[first], std::min(kScoredAtOnce, candidates.size() - first));
  rank(candidates);
  return candidates;
}

void merge(Candidates& candidates, uint64_t shortlist) {
  keep_shortlist(candidates, shortlist);
  rank(candidates);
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

float search_threshold(uint64_t prints) {
  const float for_their_number = maths::decibels(static_cast<float>(std::max<uint64_t>(prints, 1)));
  return std::max(kDefaultThreshold, kOneInAThousand + kCalibrationMargin + for_their_number);
}

}  // namespace thenar
