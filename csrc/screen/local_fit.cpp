#include "screen/local_fit.h"

#include "match/evidence.h"
#include "screen/summary.h"

namespace thenar {
namespace {

constexpr int kReach = 220;    // px
constexpr float kFade = 0.5f;  // how much less a minutia at that reach is wanted
constexpr float kMargin = 20;  // px, around the neighbours

// How far a mate may lie from its predicted place and direction.
struct Scatters {
  float noise_squared;  // px squared
  float drift_squared;  // px squared, for each px squared from the middle of the pairs
  float turn_squared;   // in 256ths of a turn, squared
};
constexpr Scatters kOfVoters{100, 0.005f, 0};
constexpr Scatters kRough{50, 0.005f, 75};
constexpr Scatters kFine{28, 0.0022f, 16};

constexpr float kTails = static_cast<float>(Parameters{}.tails);
constexpr float kStiffness = 5000;  // px squared; it holds the turn and the scale where there are few pairs

// These were fitted to rank the tuning marks' mates among strangers.
constexpr float kPerfectOdds = 70;
constexpr float kCrowdingWeight = 0.02f;  // against the odds, for the probe's crowding
constexpr float kDensityWeight = 0.45f;   // and for each enrolled minutia nearby
constexpr float kVoterWorth = 0.015f;     // nats, for the weight of a voter that fits
constexpr float kScaleCost = 8;           // nats, for the squared relative error of scale

constexpr float kStepsARadian = 128 / static_cast<float>(maths::kPi);

Point place_of(uint32_t packed_minutia) { return {packed::x(packed_minutia), packed::y(packed_minutia)}; }

// A misfit is a squared error over its variance.
float likeness(float misfit) {
  const float fall = 1 / falloff(misfit, 1, kTails);
  return fall * fall * fall * fall;
}

float distance_squared(Point p, Point q) { return (p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y); }

// A shift, turn and change of scale from the probe to the enrolled print.
struct Motion {
  Point from, to;
  maths::Rotation turn;  // times the scale
  float steps;           // the same, in 256ths of a turn

  Point operator()(Point p) const {
    const float x = p.x - from.x;
    const float y = p.y - from.y;
    return {to.x + x * turn.cos - y * turn.sin, to.y + x * turn.sin + y * turn.cos};
  }
};

// The motion that best fits some weighted pairs, by least squares.
class Refit {
 public:
  explicit Refit(const Motion& before) : before_(before) {}

  void add(Point own, Point other, float weight) {
    const float x = own.x - before_.from.x;
    const float y = own.y - before_.from.y;
    const float u = other.x - before_.to.x;
    const float v = other.y - before_.to.y;
    total_ += weight;
    own_ = {own_.x + weight * x, own_.y + weight * y};
    other_ = {other_.x + weight * u, other_.y + weight * v};
    squares_ += weight * (x * x + y * y);
    along_ += weight * (x * u + y * v);
    around_ += weight * (x * v - y * u);
  }

  Motion motion() const {
    const Point own{own_.x / total_, own_.y / total_};
    const float spread = squares_ - own.x * own_.x - own.y * own_.y + kStiffness;
    const auto [cos, sin] = before_.turn;
    const maths::Rotation turn{(along_ - own.x * other_.x - own.y * other_.y + kStiffness * cos) / spread,
                               (around_ - own.x * other_.y + own.y * other_.x + kStiffness * sin) / spread};
    const float further = (cos * turn.sin - sin * turn.cos) / (cos * cos + sin * sin);  // radians, as it is small
    return {{before_.from.x + own.x, before_.from.y + own.y},
            {before_.to.x + other_.x / total_, before_.to.y + other_.y / total_},
            turn,
            before_.steps + std::clamp(further, -1.f, 1.f) * kStepsARadian};
  }

 private:
  Motion before_;
  float total_ = 1e-3f;
  Point own_{}, other_{};
  float squares_ = 0;
  float along_ = 0;
  float around_ = 0;
};

void gather(const CodedMinutiae& enrolled, Point middle, float radius, Others& others) {
  uint16_t near[kMaxMinutiae + 2 * kLanes];
  others.count = std::min(active_kernel().minutiae_near(enrolled, middle.x, middle.y, radius, near), Others::kMost);
  for (int i = 0; i < others.count; ++i) {
    const uint32_t other = enrolled.words[near[i]];
    others.x[i] = packed::x(other);
    others.y[i] = packed::y(other);
    others.direction[i] = other & 0xFF000000;
  }
}

void find_mates(const Neighbours& around, const Motion& motion, const Scatters& scatters, const Others& others,
                Neighbours& moved, Mates& mates) {
  const int steps = static_cast<int>(motion.steps + 1024.5f);
  for (int k = 0; k < kNeighbours; ++k) {
    const Point own{around.x[k], around.y[k]};
    const Point at = motion(own);
    moved.x[k] = at.x;
    moved.y[k] = at.y;
    moved.direction[k] = around.direction[k] + steps;
    moved.precision[k] =
        1 / position_variance(scatters.noise_squared, scatters.drift_squared, distance_squared(own, motion.from));
  }
  moved.count = around.count;
  active_kernel().find_mates(moved, others, 1 / scatters.turn_squared, mates);
}

}  // namespace

Neighbourhood::Neighbourhood(const Template& probe, const Grid& grid, uint16_t index, Form form)
    : form_(form), own_(in_form(probe.minutiae()[index])) {
  const Minutia& m = probe.minutiae()[index];
  std::vector<uint64_t> keys;
  grid.around(m.x, m.y, kReach, [&](const Grid::Entry& e) {
    const Minutia& neighbour = probe.minutiae()[e.index];
    const float apart = distance_squared(position(neighbour), position(m)) / (kReach * kReach);
    if (apart < 1) keys.push_back(ranking_key(repeats(probe, neighbour) / (1 + kFade * apart), e.index));
    return true;
  });
  around_.count = std::min<int>(kNeighbours, keys.size());
  std::partial_sort(keys.begin(), keys.begin() + around_.count, keys.end(), std::greater{});
  Scatter scatter;
  for (int k = 0; k < around_.count; ++k) {
    const Minutia neighbour = in_form(probe.minutiae()[static_cast<uint16_t>(~keys[k])]);
    around_.x[k] = position(neighbour).x;
    around_.y[k] = position(neighbour).y;
    around_.direction[k] = coarse(neighbour.direction());
    odds_[k] = kPerfectOdds * repeats(probe, neighbour) * repeats(probe, neighbour) /
               (1 + kCrowdingWeight * neighbour.crowding);
    scatter.add(neighbour);
  }
  middle_ = scatter.middle();
  for (int k = 0; k < around_.count; ++k)
    radius_ = std::max(radius_, std::sqrt(distance_squared({around_.x[k], around_.y[k]}, middle_)));
}

Alignment Neighbourhood::laid_on(uint32_t packed_minutia) const {
  const uint8_t steps = static_cast<uint8_t>(packed::direction(packed_minutia) - coarse(own_.direction()));
  const auto [cos, sin] = coarse_rotation(steps);
  return {position(own_),
          place_of(packed_minutia),
          static_cast<maths::Angle>(steps << 8),
          {cos / form_.scale, sin / form_.scale},
          {}};
}

float Neighbourhood::fit(const Template& probe, const CodedMinutiae& enrolled, const std::vector<Pair>& voters) const {
  const auto own = [&](const Pair& pair) { return position(in_form(probe.minutiae()[pair.a])); };
  const auto other = [&](const Pair& pair) { return place_of(enrolled.words[pair.b]); };
  const Alignment first = laid_on(enrolled.words[voters.front().b]);
  Motion motion{first.in_a, first.in_b, first.turn, first.angle / 256.f};
  const auto voter_likeness = [&](const Pair& pair, const Scatters& scatters) {
    const float variance =
        position_variance(scatters.noise_squared, scatters.drift_squared, distance_squared(own(pair), motion.from));
    return likeness(distance_squared(motion(own(pair)), other(pair)) / variance);
  };
  for (bool is_first : {true, false}) {
    Refit refit(motion);
    for (const Pair& pair : voters)
      refit.add(own(pair), other(pair),
                is_first ? pair.similarity / voters.front().similarity : voter_likeness(pair, kOfVoters));
    motion = refit.motion();
  }

  Others others;
  gather(enrolled, motion(middle_), radius_ / form_.scale + kMargin, others);
  if (!others.count) return 0;
  Neighbours moved;
  Mates mates{};
  find_mates(around_, motion, kRough, others, moved, mates);
  Refit refit(motion);
  for (int k = 0; k < around_.count; ++k)
    refit.add({around_.x[k], around_.y[k]}, {others.x[mates.index[k]], others.y[mates.index[k]]},
              likeness(mates.misfit[k]));
  motion = refit.motion();
  find_mates(around_, motion, kFine, others, moved, mates);

  float gains[kNeighbours];
  for (int k = 0; k < kNeighbours; ++k)
    gains[k] = 1 + odds_[k] * likeness(mates.misfit[k]) * kFine.noise_squared * moved.precision[k] /
                       (1 + kDensityWeight * mates.nearby[k]);
  float halves[2] = {1, 1};  // each fits a float
  for (int k = 0; k < kNeighbours; ++k) halves[k % 2] *= gains[k];
  float evidence = maths::log(halves[0]) + maths::log(halves[1]);
  for (const Pair& pair : voters) evidence += kVoterWorth * pair.similarity * voter_likeness(pair, kRough);
  const float off_scale = std::sqrt(distance_squared({motion.turn.cos, motion.turn.sin}, {})) - 1;
  return evidence - kScaleCost * off_scale * off_scale;
}

}  // namespace thenar
