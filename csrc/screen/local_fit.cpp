#include "screen/local_fit.h"

#include "kernels/kernel.h"
#include "match/evidence.h"

namespace thenar {
namespace {

constexpr float kMargin = 15;  // px, around the probe's neighbours

// The matcher's pairing model at its defaults, so that no parameter changes which prints are compared.
constexpr float kNoise = static_cast<float>(Parameters{}.position_noise);
constexpr float kTails = static_cast<float>(Parameters{}.tails);

// One pair of minutiae gives only a rough turn, so the first round allows more, the farther out it looks.
constexpr float kFirstDrift = 0.1f;  // px for each px
constexpr float kSecondDrift = 0.025f;
constexpr float kTurnVariance = 50;  // in 256ths of a turn, squared

constexpr float kAgainstTurning = 3000;  // px squared; regularisers, which matter where the fit has few pairs
constexpr float kAgainstGrowing = 12000;

constexpr float kAlike = 0.3f;       // the share of minutiae near a place that point the same way
constexpr float kSeen = 0.8f;        // of repeated minutiae, those that a summary keeps
constexpr float kMissWeight = 0.5f;  // the neighbours may reach beyond the enrolled print
constexpr float kUsualArea = 2350;   // px squared for each minutia
constexpr float kUsualWeight = 8;    // minutiae; the weight of that prior against the density that is found
constexpr float kPi = static_cast<float>(maths::kPi);

// The enrolled minutiae near the probe's neighbours, in the frame of `centre`.
void gather(const ProbeMinutia& probe, const PackedMinutiae& enrolled, uint32_t centre, Others& others) {
  uint16_t near[kMaxMinutiae + 2 * kLanes];
  const maths::Rotation turn = coarse_rotation(packed::direction(centre));
  const float middle_x = packed::x(centre) + probe.middle_x * turn.cos - probe.middle_y * turn.sin;
  const float middle_y = packed::y(centre) + probe.middle_x * turn.sin + probe.middle_y * turn.cos;
  others.count = std::min(active_kernel().minutiae_near(enrolled, middle_x, middle_y, probe.radius + kMargin, near),
                          Others::kMost);
  for (int i = 0; i < others.count; ++i) {
    const uint32_t other = enrolled.words[near[i]];
    const float right = packed::x(other) - packed::x(centre);
    const float up = packed::y(other) - packed::y(centre);
    others.x[i] = right * turn.cos + up * turn.sin;
    others.y[i] = up * turn.cos - right * turn.sin;
    others.direction[i] = static_cast<uint32_t>(packed::direction(other) - packed::direction(centre)) << 24;
  }
}

// A misfit is a squared error over its variance.
float likeness(float misfit) {
  const float fall = 1 / falloff(misfit, 1, kTails);
  return fall * fall * fall * fall;
}

void set_precision(Neighbours& own, float from_x, float from_y, float drift) {
  for (int k = 0; k < kNeighbours; ++k) {
    const float dx = own.x[k] - from_x;
    const float dy = own.y[k] - from_y;
    own.precision[k] = 1 / position_variance(kNoise * kNoise, drift * drift, dx * dx + dy * dy);
  }
}

// Shifts, turns and scales the neighbours onto their mates, by weighted least squares.
void realign(Neighbours& own, const Others& others, const Mates& mates) {
  float weights[kNeighbours];
  for (int k = 0; k < kNeighbours; ++k) weights[k] = likeness(mates.misfit[k]);
  float total = 1e-6f;
  float x = 0;
  float y = 0;
  float u = 0;
  float v = 0;
  float squares = 0;
  float outwards = 0;
  float around = 0;
  for (int k = 0; k < own.count; ++k) {
    const float du = weights[k] * (others.x[mates.index[k]] - own.x[k]);
    const float dv = weights[k] * (others.y[mates.index[k]] - own.y[k]);
    total += weights[k];
    x += weights[k] * own.x[k];
    y += weights[k] * own.y[k];
    u += du;
    v += dv;
    squares += weights[k] * (own.x[k] * own.x[k] + own.y[k] * own.y[k]);
    outwards += own.x[k] * du + own.y[k] * dv;
    around += own.x[k] * dv - own.y[k] * du;
  }
  x /= total;
  y /= total;
  squares -= total * (x * x + y * y);
  const float growth = (outwards - x * u - y * v) / (squares + kAgainstGrowing);
  const float turn = (around - x * v + y * u) / (squares + kAgainstTurning);
  const int steps = static_cast<int>(std::clamp(turn, -1.f, 1.f) * (128 / kPi));
  set_precision(own, x, y, kSecondDrift);
  for (int k = 0; k < kNeighbours; ++k) {
    const float dx = own.x[k] - x;
    const float dy = own.y[k] - y;
    own.x[k] += u / total + growth * dx - turn * dy;
    own.y[k] += v / total + growth * dy + turn * dx;
    own.direction[k] += steps;
  }
}

// An enrolled minutia counts for only one neighbour, and for less where minutiae are dense and so agree by chance.
float evidence(const ProbeMinutia& probe, const Neighbours& own, const Others& others, const Mates& mates) {
  const float reach = probe.radius + kMargin;
  const float density = (others.count + kUsualWeight) / (kPi * reach * reach + kUsualWeight * kUsualArea);
  const float per_chance = 1 / (2 * kPi * kAlike * density);
  float gains[Others::kMost];
  std::fill_n(gains, others.count, 1.f);
  float odds[kNeighbours];
  for (int k = 0; k < kNeighbours; ++k) {
    const float seen = kSeen * probe.repeats[k];
    odds[k] = 1 + seen / (1 - seen) * per_chance * own.precision[k] * likeness(mates.misfit[k]);
  }
  double total = 1;
  for (int k = 0; k < own.count; ++k) {
    gains[mates.index[k]] = std::max(gains[mates.index[k]], odds[k]);
    total *= 1 - kMissWeight * probe.repeats[k];
  }
  for (int i = 0; i < others.count; ++i) total *= gains[i];
  return maths::log(static_cast<float>(std::clamp(total, 1e-30, 1e38)));
}

}  // namespace

float local_fit(const ProbeMinutia& probe, const PackedMinutiae& enrolled, uint32_t centre) {
  Others others;
  gather(probe, enrolled, centre, others);
  if (!others.count) return 0;
  const Kernel& kernel = active_kernel();
  Neighbours own = probe.around;
  Mates mates{};
  set_precision(own, 0, 0, kFirstDrift);
  kernel.find_mates(own, others, 1 / (2 * kTurnVariance), mates);
  realign(own, others, mates);
  kernel.find_mates(own, others, 1 / kTurnVariance, mates);
  return evidence(probe, own, others, mates);
}

}  // namespace thenar
