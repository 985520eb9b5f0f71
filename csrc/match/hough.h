// A Hough transform without bins. Each pair of minutiae votes for where one print lies on the other, and collects the
// weight of every vote that agrees with its own.
#pragma once

#include "kernels/kernel.h"

namespace thenar {

class Hough {
 public:
  // Fills `votes`. Places agree within `shift` px and `turn` 256ths of a turn. The arrays are padded to whole blocks.
  Hough(const uint32_t* places, const int32_t* weights, int count, double shift, uint32_t turn, int32_t* votes)
      : places_(places),
        votes_(votes),
        count_(count),
        agreement_(Gate{kUnregistered, static_cast<uint32_t>(shift / place::kStep), turn}.widen({})) {
    active_kernel().vote(places, weights, count, agreement_, votes);
    for (int i = 0; i < count; ++i) votes[i] += weights[i];  // of the pairs that agree, the most similar is the peak
  }

  // Takes a peak's votes, and halves those of the pairs that agree with it, so that other places are tried too.
  void suppress(int peak) {
    const Hough own = *this;  // a copy cannot alias the votes, so the loop is vectorised
    const uint32_t at = places_[peak];
    for (int i = 0; i < own.count_; ++i)
      own.votes_[i] = own.agreement_.holds(own.places_[i], at) ? own.votes_[i] >> 1 : own.votes_[i];
    votes_[peak] = 0;
  }

 private:
  const uint32_t* places_;
  int32_t* votes_;
  int count_;
  Box agreement_;
};

}  // namespace thenar
