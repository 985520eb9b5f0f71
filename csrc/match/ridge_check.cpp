#include "match/ridge_check.h"

namespace thenar {
namespace {

// All sums are of whole numbers, so that they are the same on any machine.
constexpr int kOne = 64;
constexpr int kClear = 3;
constexpr int kClarityWeights[] = {0, 1, 3, 3};
constexpr int kNearness = 4;                      // the weight of a place beside a paired minutia...
constexpr int kNearGap = 15, kGapPerWeight = 20;  // ...falls by one for each further stretch, in px
constexpr float kCueUnit = 100.f * kOne * kNearness * kClarityWeights[kClear];  // a hundred near, clear places

constexpr float kWeights[kRidgeCueCount] = {
#include "calibrations/ridge_weights.inc"
};

// 1 - cos, for each 256th of a turn.
const auto kDeparture = [] {
  std::array<uint8_t, 256> table;
  for (int step = 0; step < 256; ++step)
    table[step] = static_cast<uint8_t>(kOne * (1 - maths::rotation(static_cast<maths::Angle>(step << 8)).cos) + 0.5f);
  return table;
}();

int departure(int angle) { return kDeparture[angle & 255]; }

using Sums = std::array<int64_t, kRidgeCueCount>;

int64_t* sums_for(Sums& sums, int clarity) { return &sums[clarity == kClear ? RidgeCue::kPerClarity : 0]; }

// The sign that makes a neighbour's phases rise the same way as those of the middle.
int sense(const Sample& neighbour, const Sample& middle) {
  return std::abs(neighbour.normal - middle.normal) > 64 ? -1 : 1;
}

void add_line(const Sample& before, const Sample& middle, const Sample& after, int nearness, int first_cue,
              Sums& sums) {
  const int clarity = std::min({before.clarity, middle.clarity, after.clarity});
  if (!clarity) return;
  const int back = sense(before, middle);
  const int forth = sense(after, middle);
  const int bend_a = back * before.phase_a + forth * after.phase_a - 2 * middle.phase_a;
  const int bend_b = back * before.phase_b + forth * after.phase_b - 2 * middle.phase_b;
  const int slip = forth * (after.phase_a - after.phase_b) - (middle.phase_a - middle.phase_b);

  const int either = departure(bend_a) + departure(bend_b);
  const int weight = nearness * kClarityWeights[clarity];
  int64_t* const cues = sums_for(sums, clarity) + first_cue;
  cues[RidgeCue::kSlipped] += weight * departure(slip);
  cues[RidgeCue::kBentAlike] += weight * (departure(bend_a + bend_b) - departure(bend_a - bend_b));
  cues[RidgeCue::kOnlyOneBent] += weight * (either - 2 * departure(bend_a) * departure(bend_b) / kOne);
}

}  // namespace

RidgeCues ridge_cues(const Overlay& overlay) {
  Sums sums{};
  const Sample* here = overlay.samples.data();
  for (int row = 0; row < overlay.rows; ++row)
    for (int column = 0; column < overlay.columns; ++column, ++here) {
      if (!here->clarity) continue;
      const int nearness = std::max(kNearness - std::max(here->gap - kNearGap, 0) / kGapPerWeight, 1);
      int first_cue = 0;
      for (int span : RidgeCue::kSpans) {
        const int down = span * overlay.columns;
        if (column >= span && column + span < overlay.columns)
          add_line(here[-span], *here, here[span], nearness, first_cue, sums);
        if (row >= span && row + span < overlay.rows)
          add_line(here[-down], *here, here[down], nearness, first_cue, sums);
        first_cue += RidgeCue::kPerSpan;
      }
    }
  RidgeCues cues;
  for (int i = 0; i < kRidgeCueCount; ++i) cues[i] = static_cast<float>(sums[i]) / kCueUnit;
  // Ridges that are bent sharply everywhere would take this below 0 against any others, and gain without agreeing.
  for (int i = RidgeCue::kOnlyOneBent; i < kRidgeCueCount; i += RidgeCue::kPerSpan) cues[i] = std::max(cues[i], 0.f);
  return cues;
}

float weigh(float minutia_statistic, const RidgeCues& cues) {
  float statistic = minutia_statistic;
  for (int i = 0; i < kRidgeCueCount; ++i) statistic += kWeights[i] * cues[i];
  return statistic;
}

}  // namespace thenar
