#include "match/pairing.h"

namespace thenar {

void Pairing::prepare(const Template& a, const Template& b, const Parameters& p) {
  a_ = &a;
  b_ = &b;
  parameters_ = &p;
  kernel_ = &active_kernel();
  evidence_ = Evidence(p);
  search_spread_ = static_cast<float>(p.search_spread);
  max_search_ = static_cast<int>(p.max_search);
  max_turn_ = maths::steps_in(p.max_turn);
  grid_.build(b.minutiae());
  const size_t count = a.minutiae().size();
  const size_t padded = (count + kLanes - 1) / kLanes * kLanes;
  x_.resize(padded);
  y_.resize(padded);
  for (size_t i = 0; i < count; ++i) {
    const Point at = position(a.minutiae()[i]);
    x_[i] = at.x;
    y_[i] = at.y;
  }
}

void Pairing::start_from(Pair seed, float scale) {
  const Alignment alignment = Alignment::of(a_->minutiae()[seed.a], b_->minutiae()[seed.b], scale);
  warp_.start(alignment, a_->minutiae().size(), *parameters_);
  clear();
  add(Pair{seed.a, seed.b, 0});
}

void Pairing::clear() {
  pairs_.clear();
  warp_.clear_anchors();
  paired_in_a_.assign(a_->minutiae().size(), false);
  paired_in_b_.assign(b_->minutiae().size(), false);
}

void Pairing::open_gaps(std::vector<float>& gaps) const {
  gaps.assign(a_->minutiae().size(), 1e9f);
  gaps.resize(x_.size(), kNoGap);
}

}  // namespace thenar
