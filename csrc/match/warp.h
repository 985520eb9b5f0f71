// How the skin of one print lies over another's: a rigid alignment, and a smooth warp fitted to paired minutiae.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "base/parameters.h"
#include "kernels/kernel.h"
#include "template/template.h"

namespace thenar {

struct Point {
  float x, y;  // px; y points up, unlike a minutia's
};

inline Point position(const Minutia& m) { return {1.f * m.x, -1.f * m.y}; }

inline Point mirrored(Point p) { return {-1 - p.x, p.y}; }  // as a minutia is

// How some minutiae lie about their middle. There must be at least one.
class Scatter {
 public:
  void add(const Minutia& m) {
    ++count_;
    x_ += m.x;
    y_ += m.y;
    xx_ += m.x * m.x;
    yy_ += m.y * m.y;
    xy_ += m.x * m.y;
  }

  Point middle() const { return {1.f * x_ / count_, -1.f * y_ / count_}; }
  float squares() const { return static_cast<float>((xx_ + yy_) * count_ - x_ * x_ - y_ * y_) / count_; }  // px squared
  float spread() const { return std::sqrt(squares() / count_); }  // px, root mean square

  // The standard deviation along the minor axis, in px.
  float narrowest_spread() const {
    const float xx = static_cast<float>(xx_ * count_ - x_ * x_);
    const float yy = static_cast<float>(yy_ * count_ - y_ * y_);
    const float xy = static_cast<float>(xy_ * count_ - x_ * y_);
    const float least = (xx + yy - std::sqrt((xx - yy) * (xx - yy) + 4 * xy * xy)) / 2;
    return std::sqrt(std::max(least, 0.f)) / count_;
  }

 private:
  int64_t count_ = 0;
  int64_t x_ = 0;
  int64_t y_ = 0;
  int64_t xx_ = 0;
  int64_t yy_ = 0;
  int64_t xy_ = 0;
};

inline Scatter scatter_of(const Template& print) {
  Scatter scatter;
  for (const Minutia& m : print.minutiae()) scatter.add(m);
  return scatter;
}

inline int nearest_pixel(float px) { return static_cast<int>(std::clamp(px, -1e5f, 1e5f) + 100000.5f) - 100000; }

inline bool covers(const Template& print, Point p) {
  return print.area().covers(nearest_pixel(p.x), nearest_pixel(-p.y));
}

// The rigid motion that lays one minutia on its mate, and any change of scale.
struct Alignment {
  Point in_a, in_b;
  maths::Angle angle;
  maths::Rotation turn, back;  // the same turn, times the scale and over it

  // Lengths in `b` are `scale` times those in `a`.
  static Alignment of(const Minutia& in_a, const Minutia& in_b, float scale) {
    const maths::Angle angle = in_b.direction() - in_a.direction();
    const auto [cos, sin] = maths::rotation(angle);
    return {position(in_a), position(in_b), angle, {cos * scale, sin * scale}, {cos / scale, sin / scale}};
  }

  Point to_b(Point p) const {
    const float x = p.x - in_a.x;
    const float y = p.y - in_a.y;
    return {in_b.x + x * turn.cos - y * turn.sin, in_b.y + x * turn.sin + y * turn.cos};
  }
  Point to_a(Point p) const {
    const float x = p.x - in_b.x;
    const float y = p.y - in_b.y;
    return {in_a.x + x * back.cos + y * back.sin, in_a.y + y * back.cos - x * back.sin};
  }
};

// Where the warp takes a point. It models only what the alignment leaves over, so this is still in the frame of `a`.
struct Prediction {
  Point at;
  float turn;         // radians, on top of the alignment's angle
  float strain;       // the squared stretch and shear of the skin there
  float gap_squared;  // px squared, to the nearest paired minutia
};

// A point of `a` lies at alignment().to_b(prediction.at) in `b`, where `prediction` is what `predict` gives for it.
// Keeps its storage from one use to the next.
class SkinWarp {
 public:
  // With no pairs yet, and room for `most_pairs`.
  void start(const Alignment& alignment, size_t most_pairs, const Parameters& parameters);

  void add_anchor(const Minutia& in_a, const Minutia& in_b) {
    const Point from = position(in_a);
    const Point to = alignment_.to_a(position(in_b));
    x_[count_] = from.x;
    y_[count_] = from.y;
    dx_[count_] = to.x - from.x;
    dy_[count_] = to.y - from.y;
    turn_[count_] = maths::difference(in_b.direction(), in_a.direction() + alignment_.angle) * maths::kRadiansPerStep;
    ++count_;
  }

  void clear_anchors() { count_ = 0; }

  // From now on it takes alignment().to_a(q), for a point `q` of `b`, to that point's place in `a`.
  void reverse();

  const Alignment& alignment() const { return alignment_; }
  int anchor_count() const { return count_; }
  Anchors anchors_since(int first) const {
    return {count_ - first, &x_[first], &y_[first], &dx_[first], &dy_[first], &turn_[first]};
  }

  // Calls visit(k, prediction) for each k below `count`, where locate(k) gives the point. A point that is itself an
  // anchor is predicted from the other pairs. There is no prediction beyond twice the `reach` of every pair. Points go
  // kLanes at a time, and an anchor that `visit` adds counts for the blocks after its own.
  template <class Locate, class Visit>
  void predict(int count, Locate locate, Visit visit, int first_anchor = 0) const {
    for (int first = 0; first < count; first += kLanes) {
      Warp block{};
      const int lanes = std::min(kLanes, count - first);
      for (int lane = 0; lane < kLanes; ++lane) {
        const Point p = locate(first + std::min(lane, lanes - 1));
        block.x[lane] = p.x;
        block.y[lane] = p.y;
      }
      kernel_->warp(anchors_since(first_anchor), skin_, lanes, block);
      for (int lane = 0; lane < lanes; ++lane) visit(first + lane, prediction_in(block, lane));
    }
  }

 private:
  std::optional<Prediction> prediction_in(const Warp& w, int lane) const {
    // Also false for a warp that is not a number, as a lone anchor's own is.
    const bool sound = w.gap_squared[lane] < farthest_squared_ && std::fabs(w.turn[lane]) < 1 &&
                       std::fabs(w.dx[lane]) + std::fabs(w.dy[lane]) < 1e4f;
    if (!sound) return std::nullopt;
    return Prediction{
        {w.x[lane] + w.dx[lane], w.y[lane] + w.dy[lane]}, w.turn[lane], w.strain[lane], w.gap_squared[lane]};
  }

  const Kernel* kernel_ = nullptr;
  Elasticity skin_{};
  float farthest_squared_ = 0;
  Alignment alignment_{};
  std::vector<float> x_, y_, dx_, dy_, turn_;  // of each pair: where it lies in `a`, and how far it moved and turned
  int count_ = 0;
};

}  // namespace thenar
