// The pairing model: what one minutia says about two prints being the same skin, as log likelihood ratios in nats.
#pragma once

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

// Of a mate's position, in px squared. It grows with the gap to the nearest paired minutia, as the skin stretches.
inline float position_variance(float noise_squared, float drift_squared, float gap_squared) {
  return noise_squared + drift_squared * gap_squared;
}

// A mate's errors have heavy tails, since an ending slides along its ridge as the pressure changes. As in Student's t,
// their density falls with the fourth power of this.
inline float falloff(float error_squared, float variance, float tails) {
  return 1 + error_squared / (tails * variance);
}

class Evidence {
 public:
  explicit Evidence(const Parameters& p)
      : noise_squared_(static_cast<float>(p.position_noise * p.position_noise)),
        direction_variance_(static_cast<float>(p.direction_noise * p.direction_noise * kDegree * kDegree)),
        drift_squared_(static_cast<float>(p.drift * p.drift)),
        reach_squared_(static_cast<float>(p.reach * p.reach)),
        miss_weight_(static_cast<float>(p.miss_weight)),
        kind_weight_(static_cast<float>(p.kind_weight)),
        density_(static_cast<float>(p.chance_density)),
        crowding_weight_(static_cast<float>(p.crowding_weight / 32)),
        strain_weight_(static_cast<float>(p.strain_weight)),
        tails_(static_cast<float>(p.tails)) {}

  float variance(float gap_squared) const { return position_variance(noise_squared_, drift_squared_, gap_squared); }

  // How much likelier `b` is as the mate of `a` than as a chance neighbour of the place where that mate should be.
  float odds(const Minutia& a, const Minutia& b, float both_repeat, float offset_squared, float variance,
             float turn) const {
    const float fall = falloff(offset_squared, variance, tails_) * falloff(turn * turn, direction_variance_, tails_);
    const float fall_squared = fall * fall;
    const float chance = density_ * (1 + crowding_weight_ * (a.crowding + b.crowding));
    const float kinds = !a.kind() || !b.kind() ? 1 : a.kind() == b.kind() ? 1 + kind_weight_ : 1 - kind_weight_;
    return both_repeat * kinds / (2 * static_cast<float>(maths::kPi) * variance * chance * fall_squared * fall_squared);
  }

  float paired(float odds, float strain) const { return maths::log(odds) - strain_weight_ * strain; }

  // For a minutia with no mate where the other print has readable skin.
  float unpaired(float repeats, float gap_squared) const {
    const float fade = std::max(1 - gap_squared / reach_squared_, 0.f);
    return miss_weight_ * fade * maths::log(1 - repeats);
  }

  float reach_squared() const { return reach_squared_; }

 private:
  static constexpr double kDegree = maths::kPi / 180;

  float noise_squared_, direction_variance_, drift_squared_, reach_squared_;
  float miss_weight_, kind_weight_, density_, crowding_weight_, strain_weight_, tails_;
};

}  // namespace thenar
