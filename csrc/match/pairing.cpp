#include "match/pairing.h"

#include <utility>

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
  mirrored_ = false;
  lay_out_a();
}

void Pairing::lay_out_a() {
  const size_t count = a_->minutiae().size();
  const size_t padded = (count + kLanes - 1) / kLanes * kLanes;
  x_.resize(padded);
  y_.resize(padded);
  for (size_t i = 0; i < count; ++i) {
    const Point at = position(in_a(static_cast<int>(i)));
    x_[i] = at.x;
    y_[i] = at.y;
  }
}

void Pairing::start_from(const Seed& seed) {
  if (std::exchange(mirrored_, seed.mirrored) != seed.mirrored) lay_out_a();
  const Alignment alignment = Alignment::of(in_a(seed.pairs->a), b_->minutiae()[seed.pairs->b], seed.scale);
  warp_.start(alignment, a_->minutiae().size(), *parameters_);
  clear();
  for (size_t k = 0; k < seed.count; ++k) add(Pair{seed.pairs[k].a, seed.pairs[k].b, 0});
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
