#include "match/proposals.h"

#include "descriptors/codes.h"

namespace thenar {
namespace {

constexpr int kFormShift = 24;               // in a key, above the distance
constexpr int kUnrelated = 16 * kCodeWords;  // the distance that chance gives

int distance_in(uint32_t key) { return key >> kDistanceShift & 255; }

// For each row, the key of the nearest code in each lane, over the forms that are wanted.
void find_nearest(const Codes& sought, const Codes& among, bool mirrored, Workspace& work) {
  const Kernel& kernel = active_kernel();
  work.nearest_codes.assign(work.sought.size() * kLanes, INT32_MAX);
  uint32_t* kept = work.nearest_codes.data();
  for (uint16_t row : work.sought) {
    for (uint32_t form = 0; form < sought.forms.size(); ++form) {
      if (sought.forms[form].mirrored != mirrored) continue;
      uint32_t nearest[kLanes];
      kernel.nearest_codes(sought.at(row, form), among.blocks.data(), static_cast<int>(among.minutiae.size()), nearest);
      for (int lane = 0; lane < kLanes; ++lane)
        kept[lane] =
            distance_in(nearest[lane]) < distance_in(kept[lane]) ? nearest[lane] | form << kFormShift : kept[lane];
    }
    kept += kLanes;
  }
}

// The least distance that `count` of the keys are under.
int limit_for(const std::vector<uint32_t>& keys, int count) {
  int low = 0;
  for (int step = kUnrelated / 2; step; step /= 2) {
    int nearer = 0;
    for (uint32_t key : keys) nearer += distance_in(key) < low + step;
    if (nearer < count) low += step;
  }
  return low + 1;
}

}  // namespace

void propose_pairs(const Template& a, const Template& b, const Proposing& how, const Parameters& p, Workspace& work) {
  const bool b_is_sought = b.source().mark && !a.source().mark;
  const Template& sought_print = b_is_sought ? b : a;
  const auto sought = codes_of(sought_print, p);
  const auto among = codes_of(b_is_sought ? a : b, p);
  work.sought.clear();
  for (uint16_t row = 0; row < sought->minutiae.size() && work.sought.size() < kMostSought; ++row)
    if (!how.where || how.where(sought_print.minutiae()[sought->minutiae[row]])) work.sought.push_back(row);
  find_nearest(*sought, *among, how.mirrored, work);
  const int limit = limit_for(work.nearest_codes, how.count);

  work.proposals.clear();
  const size_t most = 2 * how.count;  // which only a pattern that repeats itself would pass
  for (size_t at = 0; at < work.nearest_codes.size() && work.proposals.size() < most; ++at) {
    const uint32_t key = work.nearest_codes[at];
    if (distance_in(key) >= limit) continue;
    // A code of plain skin is like many others, so each further pair of the same minutia counts for less.
    const uint32_t* const of_row = &work.nearest_codes[at / kLanes * kLanes];
    int nearer = 0;
    for (int lane = 0; lane < kLanes; ++lane) nearer += distance_in(of_row[lane]) < distance_in(key);
    const float weight = (limit - distance_in(key)) / (1 + static_cast<float>(p.vote_fatigue) * nearer);
    const uint16_t own = sought->minutiae[work.sought[at / kLanes]];
    const uint16_t other = among->minutiae[static_cast<uint16_t>(key)];
    const float scale = sought->forms[key >> kFormShift].scale;
    work.proposals.push_back(b_is_sought ? Proposal{{other, own, weight}, scale}
                                         : Proposal{{own, other, weight}, 1 / scale});
  }
}

}  // namespace thenar
