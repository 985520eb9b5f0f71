#include "index/search.h"

#include "index/scaled_screens.h"

namespace thenar {
namespace {

constexpr uint64_t kLeastShortlist = 300;
constexpr uint64_t kPrintsForEachShortlisted = 250;
constexpr float kOneInAThousand = 30;    // as a score
constexpr float kCalibrationMargin = 5;  // for a calibration that is out by a factor of three

}  // namespace

Candidates search(const Matcher& matcher, const std::vector<Packed>& entries, const Template& probe, uint64_t shortlist,
                  int threads) {
  Candidates candidates;
  candidates.reserve(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) candidates.push_back({entries[i].slot.id, i, kAlwaysShortlisted, 0});
  if (shortlist != kExhaustive) screen(entries, probe, matcher.parameters(), threads, candidates);
  keep_shortlist(candidates, shortlist);
  score(matcher, entries, probe, threads, candidates);
  rank(candidates);
  return candidates;
}

void merge(Candidates& candidates, uint64_t shortlist) {
  keep_shortlist(candidates, shortlist);
  rank(candidates);
}

void screen(const std::vector<Packed>& entries, const Template& probe, const Parameters& p, int threads,
            Candidates& candidates) {
  // The screen looks at one scale and one lateral sense, and narrowly. It could drop a mate that a survey would find.
  if (probe.source().mark || probe.distinct().minutiae().size() < p.small_print) return;
  if (cylinders_of(probe.distinct(), p)->count < kLeastScreened) return;
  const ScaledScreens screens(probe.distinct(), entries, p);
  parallel_for(candidates.size(), threads,
               [&](int64_t i, int) { candidates[i].support = screens.support(entries, candidates[i].entry); });
}

void keep_shortlist(Candidates& candidates, uint64_t shortlist) {
  if (shortlist == kExhaustive || shortlist >= candidates.size()) return;
  const auto unjudged = [](const Candidate& c) { return c.support == kAlwaysShortlisted; };
  const size_t kept = shortlist + std::count_if(candidates.begin(), candidates.end(), unjudged);
  if (kept >= candidates.size()) return;
  const auto better_supported = [](const Candidate& a, const Candidate& b) {
    return a.support != b.support ? a.support > b.support : a.id < b.id;
  };
  std::nth_element(candidates.begin(), candidates.begin() + kept, candidates.end(), better_supported);
  candidates.resize(kept);
}

void score(const Matcher& matcher, const std::vector<Packed>& entries, const Template& probe, int threads,
           Candidates& candidates) {
  const Parameters& p = matcher.parameters();
  parallel_for(candidates.size(), threads, [&](int64_t i, int) {
    const Packed& entry = entries[candidates[i].entry];
    const bool marks = probe.source().mark || entry.slot.mark;
    if (!marks && opposite_hands(probe.pose(), entry.slot.pose(), p)) return;  // spares the unpacking
    thread_local Comparison result;
    matcher.compare(probe, entry.unpack(p), 1, result);
    candidates[i].score = result.score;
  });
}

void rank(Candidates& candidates) {
  std::sort(candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
    return a.score != b.score ? a.score > b.score : a.id < b.id;
  });
}

uint64_t shortlist_size(uint64_t prints, uint64_t top) {
  return std::max({kLeastShortlist, prints / kPrintsForEachShortlisted, top});
}

float search_threshold(uint64_t prints) {
  const float for_their_number = maths::decibels(static_cast<float>(std::max<uint64_t>(prints, 1)));
  return std::max(kDefaultThreshold, kOneInAThousand + kCalibrationMargin + for_their_number);
}

}  // namespace thenar
