// The one-to-one correspondence between two prints' minutiae that growth builds and refinement revises.
#pragma once

#include "match/consolidation.h"
#include "match/evidence.h"
#include "match/warp.h"
#include "template/grid.h"

namespace thenar {

// A possible pair, with its odds against chance and the strain of the skin around it.
struct PossiblePair {
  uint16_t a, b;
  float odds, strain;
};

// Keeps its storage from one use to the next. The templates and the parameters must outlive that use.
class Pairing {
 public:
  void prepare(const Template& a, const Template& b, const Parameters& parameters);
  void start_from(const Seed& seed);  // its pairs are then the only ones
  void clear();                       // keeps the alignment

  // Returns the pair's evidence.
  float add(const PossiblePair& pair) { return add(Pair{pair.a, pair.b, evidence_.paired(pair.odds, pair.strain)}); }

  // Calls `consider` for each minutia of `b` near the prediction for minutia `i` of `a`. Returns whether `b` has
  // readable skin there.
  template <class Consider>
  bool find_mates(uint16_t i, const Prediction& prediction, Consider consider) const {
    const Minutia m = in_a(i);
    if (m.crowding == kUnpairable) return false;
    const Point at = warp_.alignment().to_b(prediction.at);
    const float variance = evidence_.variance(prediction.gap_squared);
    const int radius = std::min(static_cast<int>(search_spread_ * std::sqrt(variance)), max_search_);
    const int max_turn = max_turn_;
    const maths::Angle expected =
        m.direction() + warp_.alignment().angle + static_cast<int>(prediction.turn / maths::kRadiansPerStep);
    grid_.around(nearest_pixel(at.x), nearest_pixel(-at.y), radius, [&](const Grid::Entry& e) {
      const float dx = e.x - at.x;
      const float dy = e.y + at.y;
      const float square = dx * dx + dy * dy;
      const int turn = maths::difference(e.direction, expected);
      if ((square >= radius * radius) | (std::abs(turn) >= max_turn)) return true;
      const Minutia& other = b_->minutiae()[e.index];
      const float both_repeat = repeats(*a_, m) * repeats(*b_, other);
      const float odds = evidence_.odds(m, other, both_repeat, square, variance, turn * maths::kRadiansPerStep);
      consider(PossiblePair{i, e.index, odds, prediction.strain});
      return true;
    });
    return covers(*b_, at);
  }

  // Sets `gaps` as if there were no pairs. Those that pad it to whole blocks are kNoGap.
  void open_gaps(std::vector<float>& gaps) const;

  // Lowers the squared distance from each minutia of `a` to its nearest pair, by the pairs from `first` on.
  void close_gaps(int first, std::vector<float>& gaps) const {
    kernel_->close_gaps(warp_.anchors_since(first), x_.data(), y_.data(), static_cast<int>(gaps.size()), gaps.data());
  }

  // Lists the minutiae whose gap is below `limit`, and counts them. `chosen` needs room for a block more than `gaps`.
  int within(const std::vector<float>& gaps, float limit, uint16_t* chosen) const {
    return kernel_->within(gaps.data(), static_cast<int>(gaps.size()), 0, limit, chosen);
  }

  static constexpr float kNoGap = -1;  // keeps a minutia out of `within` from then on

  const Template& a() const { return *a_; }
  const Template& b() const { return *b_; }
  const Grid& grid_of_b() const { return grid_; }
  const Parameters& parameters() const { return *parameters_; }
  const Evidence& evidence() const { return evidence_; }
  const std::vector<Pair>& pairs() const { return pairs_; }
  SkinWarp& warp() { return warp_; }
  Point position_in_a(int i) const { return {x_[i], y_[i]}; }
  bool covers_in_a(Point p) const { return covers(*a_, mirrored_ ? mirrored(p) : p); }
  bool paired_in_a(int i) const { return paired_in_a_[i]; }
  bool paired_in_b(int j) const { return paired_in_b_[j]; }

 private:
  Minutia in_a(int i) const { return mirrored_ ? mirrored(a_->minutiae()[i]) : a_->minutiae()[i]; }
  void lay_out_a();

  float add(Pair pair) {
    paired_in_a_[pair.a] = true;
    paired_in_b_[pair.b] = true;
    pairs_.push_back(pair);
    warp_.add_anchor(in_a(pair.a), b_->minutiae()[pair.b]);
    return pair.similarity;
  }

  const Template* a_ = nullptr;
  const Template* b_ = nullptr;
  const Parameters* parameters_ = nullptr;
  const Kernel* kernel_ = nullptr;
  Evidence evidence_{Parameters{}};
  float search_spread_ = 0;
  int max_search_ = 0;        // px
  int max_turn_ = 0;          // steps of an angle
  bool mirrored_ = false;     // whether `a` is taken as its mirror image
  Grid grid_;                 // of `b`
  std::vector<float> x_, y_;  // of `a`, padded to whole blocks
  SkinWarp warp_;
  std::vector<uint8_t> paired_in_a_, paired_in_b_;
  std::vector<Pair> pairs_;
};

}  // namespace thenar
