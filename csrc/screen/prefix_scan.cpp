#include "screen/prefix_scan.h"

#include <numeric>

#include "kernels/kernel.h"

namespace thenar {
namespace {

constexpr float kWeightLength = 30;  // of a prefix's weights as a vector, so that they add up to less than 256
constexpr float kMostSure = 1.5f;    // times their root mean square
constexpr float kLikeness = 4;       // the least for a pair, in standard deviations of codes with independent bits
constexpr int kLeastWeight = 6;      // of a pair that is just so alike
constexpr float kFatigue = 0.18f;    // how fast a weight falls with each further pair of the same minutia
constexpr float kRankFade = 0.5f;    // and how much less the poorest enrolled minutia counts than the best
constexpr int kWeightUnit = 4;
constexpr int kMostWeight = 255;
constexpr int kAtOnce = 256;  // prefixes, so that their hits fit on the stack

float length_of(const SoftPrefix& outputs) {
  return std::sqrt(std::inner_product(outputs.begin(), outputs.end(), outputs.begin(), 1.f));
}

void enter(DistanceTable& table, int lane, SoftPrefix outputs) {
  const float most = kMostSure * length_of(outputs) / std::sqrt(1.f * kPrefixBits);
  for (float& output : outputs) output = std::clamp(output, -most, most);
  const float unit = kWeightLength / length_of(outputs);
  int total = 0;
  for (int nibble = 0; nibble < kPrefixBits / 4; ++nibble) {
    const float* const weights = &outputs[4 * nibble];
    float distances[16] = {};
    for (int bit = 0; bit < 4; ++bit) distances[0] += std::max(weights[bit], 0.f);
    for (int value = 1; value < 16; ++value)
      distances[value] = distances[value & (value - 1)] - weights[__builtin_ctz(value)];
    for (int value = 0; value < 16; ++value)
      total += table.distances[nibble][value][lane] = static_cast<uint8_t>(unit * distances[value] + 0.5f);
  }
  const float by_chance = total / 16.f;
  table.limits[lane] = static_cast<uint8_t>(std::max(by_chance - kLikeness * kWeightLength / 2 + 0.5f, 0.f));
}

int keep_heaviest(PrefixPair* pairs, int count, int most) {
  if (count <= most) return count;
  uint16_t of_weight[kMostWeight + 1] = {};
  for (int i = 0; i < count; ++i) ++of_weight[pairs[i].weight];
  int least = kMostWeight;
  int room = most;  // for pairs of the least weight
  for (; of_weight[least] < room; --least) room -= of_weight[least];
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    const bool is_least = pairs[i].weight == least;
    room -= is_least;
    pairs[kept] = pairs[i];
    kept += (pairs[i].weight > least) | (is_least & (room >= 0));
  }
  return kept;
}

}  // namespace

PrefixScan::PrefixScan(const Template& probe, const std::vector<Sought>& sought)
    : tables_((sought.size() + kScannedAtOnce - 1) / kScannedAtOnce), twins_(sought.size()) {
  std::vector<Frame> frames;
  for (const Sought& one : sought) frames.push_back(frame_of(probe.minutiae()[one.index], one.form));
  const std::vector<SoftPrefix> outputs = soft_prefixes(Surroundings(probe), frames);
  for (size_t i = 0; i < sought.size(); ++i) {
    enter(tables_[i / kScannedAtOnce], i % kScannedAtOnce, outputs[i]);
    const size_t first = i - i % kScannedAtOnce;
    for (size_t k = first; k < std::min(first + kScannedAtOnce, sought.size()); ++k)
      if (sought[k].index == sought[i].index && sought[k].form.mirrored == sought[i].form.mirrored)
        twins_[i] |= uint64_t{1} << (k - first);
  }
}

int PrefixScan::find(const CodedMinutiae& enrolled, const Effort& effort, PrefixPair* pairs) const {
  const Kernel& kernel = active_kernel();
  uint16_t of_sought[kMostSought] = {};
  const int scanned = std::min(enrolled.count, effort.enrolled);
  int count = 0;
  for (int first_sought = 0; first_sought < std::min<int>(effort.sought, twins_.size());
       first_sought += kScannedAtOnce) {
    const DistanceTable& table = tables_[first_sought / kScannedAtOnce];
    for (int first = 0; first < scanned; first += kAtOnce) {
      ScanHit hits[kAtOnce];
      const int found = kernel.scan_prefixes(table, effort.slack, enrolled.prefixes + first,
                                             std::min(kAtOnce, scanned - first), hits);
      for (const ScanHit* hit = hits; hit != hits + found; ++hit) {
        if (count > kMostPairs - kScannedAtOnce) count = keep_heaviest(pairs, count, kMostPairs / 2);
        uint64_t lanes = hit->lanes;
        do {
          const int lane = __builtin_ctzll(lanes);
          const int sought = first_sought + lane;
          const int weight = kLeastWeight + table.limits[lane] + effort.slack - hit->distances[lane];
          pairs[count++] = {static_cast<uint16_t>(sought), static_cast<uint16_t>(first + hit->index),
                            static_cast<uint16_t>(weight)};
          ++of_sought[sought];
          lanes &= ~twins_[sought];
        } while (lanes);
      }
    }
  }
  // A code of plain skin is like many others, so its pairs count for less.
  for (PrefixPair* pair = pairs; pair != pairs + count; ++pair) {
    const float sureness = 1 - kRankFade * pair->enrolled / enrolled.count;
    const float weight = kWeightUnit * pair->weight * sureness / (1 + kFatigue * (of_sought[pair->sought] - 1));
    pair->weight = static_cast<uint16_t>(std::clamp(static_cast<int>(weight), 1, kMostWeight));
  }
  return keep_heaviest(pairs, count, effort.pairs);
}

}  // namespace thenar
