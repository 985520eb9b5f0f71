#include "match/warp.h"

namespace thenar {

void SkinWarp::start(const Alignment& alignment, size_t most_pairs, const Parameters& p) {
  kernel_ = &active_kernel();
  skin_ = {static_cast<float>(p.warp_scale * p.warp_scale), static_cast<float>(p.stiffness),
           static_cast<float>(p.lever)};
  farthest_squared_ = 4 * static_cast<float>(p.reach * p.reach);
  alignment_ = alignment;
  count_ = 0;
  if (x_.size() > most_pairs) return;
  for (auto* column : {&x_, &y_, &dx_, &dy_, &turn_}) column->resize(most_pairs + 1);
}

void SkinWarp::reverse() {
  for (int i = 0; i < count_; ++i) {
    x_[i] += dx_[i];
    y_[i] += dy_[i];
    dx_[i] = -dx_[i];
    dy_[i] = -dy_[i];
    turn_[i] = -turn_[i];
  }
}

}  // namespace thenar
