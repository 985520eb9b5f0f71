#include "consolidation.h"

#include <utility>

#include "evidence.h"
#include "grid.h"
#include "kernels/kernel.h"

namespace thenar {
namespace {

constexpr float kFirstStep = 60;     // px; growth takes minutiae this near first, and farther ones if it must
constexpr float kLever = 900;        // px squared: (position noise / direction noise) squared
constexpr float kGrowthOdds = 1.5f;  // a pair steers the warp from these odds up
constexpr float kReviewOdds = 0.5f;  // and counts at all from these
constexpr float kGiveUp = 7;         // nats below its peak at which a growth is abandoned
constexpr float kBeyondDoubt = 120;  // nats; such a growth needs no review and no rival
constexpr float kReviewMargin = 8;   // nats behind the best growth within which another is reviewed
constexpr int kFrontAnchors = 96;    // a long growth is steered by its latest pairs, which lie along its front
constexpr int kMaxSearch = 40;       // px
constexpr float kDone = -1;          // in place of the gap of a minutia that growth has visited
constexpr int16_t kNone = -1;

struct Point {
  float x, y;  // y points up
};

Point position(const Minutia& m) { return {1.f * m.x, -1.f * m.y}; }

// The rigid motion of a seed pair, and any change of scale. The warp models only what is left over, in the frame of
// `a`.
struct Alignment {
  Point in_a, in_b;
  maths::Angle angle;
  maths::Rotation turn, back;  // the same turn, times the scale and over it

  Point to_b(Point p) const {
    const float x = p.x - in_a.x, y = p.y - in_a.y;
    return {in_b.x + x * turn.cos - y * turn.sin, in_b.y + x * turn.sin + y * turn.cos};
  }
  Point to_a(Point p) const {
    const float x = p.x - in_b.x, y = p.y - in_b.y;
    return {in_a.x + x * back.cos + y * back.sin, in_a.y + y * back.cos - x * back.sin};
  }
};

struct AnchorList {
  std::vector<float> x, y, dx, dy, turn;
  int count = 0;

  void reserve(size_t size) {
    for (auto* values : {&x, &y, &dx, &dy, &turn}) values->resize(std::max(values->size(), size));
  }
  void add(Point from, Point to, float turned) {
    x[count] = from.x, y[count] = from.y, dx[count] = to.x - from.x, dy[count] = to.y - from.y, turn[count++] = turned;
  }
  Anchors since(int first) const { return {count - first, &x[first], &y[first], &dx[first], &dy[first], &turn[first]}; }
};

struct Guess {
  Point at;
  float turn, strain, gap_squared;
};

struct Candidate {
  uint16_t a, b;
  float odds, strain;
};

class Growth {
 public:
  void prepare(const Template& a, const Template& b, const Parameters& p) {
    a_ = &a, b_ = &b, kernel_ = &active_kernel(), evidence_ = Evidence(p);
    skin_ = {static_cast<float>(p.warp_scale * p.warp_scale), static_cast<float>(p.stiffness), kLever};
    grid_.build(b.minutiae());
    const size_t count = a.minutiae().size(), padded = (count + kLanes - 1) / kLanes * kLanes;
    x_.resize(padded), y_.resize(padded), gaps_.resize(padded), batch_.resize(b.minutiae().size() + 2 * kLanes);
    for (size_t i = 0; i < count; ++i) x_[i] = a.minutiae()[i].x, y_[i] = -1.f * a.minutiae()[i].y;
    anchors_.reserve(count + 1);
  }

  const std::vector<Pair>& pairs() const { return pairs_; }

  // Spreads from the seed, front by front. Each minutia is predicted before it is looked for, so among
  // strangers the evidence can only drift down.
  float grow(Pair seed, float scale) {
    const Minutia &in_a = a_->minutiae()[seed.a], &in_b = b_->minutiae()[seed.b];
    const maths::Angle angle = in_b.direction() - in_a.direction();
    const auto [cos, sin] = maths::rotation(angle);
    alignment_ = {position(in_a), position(in_b), angle, {cos * scale, sin * scale}, {cos / scale, sin / scale}};
    clear_pairs();
    add_pair(seed.a, seed.b, 0);
    reset_gaps();
    gaps_[seed.a] = kDone;

    float total = 0, peak = 0;
    for (int known = 0; total > 0.7f * peak - kGiveUp;) {
      kernel_->close_gaps(anchors_.since(known), x_.data(), y_.data(), static_cast<int>(gaps_.size()), gaps_.data());
      const int earlier = std::exchange(known, anchors_.count);
      const auto [count, far] = next_front();
      if (!count) break;
      predict(
          count, far ? 0 : std::max(std::min(earlier, known - kFrontAnchors), 0),
          [&](int i) { return Point{x_[i], y_[i]}; },
          [&](uint16_t i, const Guess& guess) {
            gaps_[i] = kDone;
            Candidate best{i, 0, 0, 0};
            const bool covered = search(i, guess, [&](const Candidate& c) {
              if (c.odds > best.odds && mate_of_b_[c.b] == kNone) best = c;
            });
            if (best.odds >= kGrowthOdds) {
              total += add_pair(i, best.b, evidence_.paired(best.odds, best.strain));
            } else if (covered) {
              total += 2 * evidence_.unpaired(repeats(*a_, a_->minutiae()[i]),
                                              guess.gap_squared);  // for the other side's too
            }
          });
      peak = std::max(peak, total);
    }
    return peak;
  }

  // Pairs every minutia afresh, each predicted from all the others, and weighs both sides' leftovers.
  float review() {
    candidates_.clear();
    const int count = within_reach_in_a();
    predict(
        count, 0, [&](int i) { return Point{x_[i], y_[i]}; },
        [&](uint16_t i, const Guess& guess) {
          const bool covered = search(i, guess, [&](const Candidate& c) {
            if (c.odds >= kReviewOdds) candidates_.push_back(c);
          });
          gaps_[i] = covered ? evidence_.unpaired(repeats(*a_, a_->minutiae()[i]), guess.gap_squared)
                             : 0;  // now what a miss costs
        });
    std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& p, const Candidate& q) {
      return p.odds != q.odds ? p.odds > q.odds : p.a != q.a ? p.a < q.a : p.b < q.b;
    });
    clear_pairs();
    float total = 0;
    for (const Candidate& c : candidates_)
      if (mate_of_a_[c.a] == kNone && mate_of_b_[c.b] == kNone)
        total += add_pair(c.a, c.b, evidence_.paired(c.odds, c.strain));
    for (int i = 0; i < count; ++i) total += mate_of_a_[batch_[i]] == kNone ? gaps_[batch_[i]] : 0;
    return total;
  }

  float unpaired_in_b() {
    // The anchors are turned round, to carry `b` onto `a`, and then restored.
    const auto reverse = [&] {
      AnchorList& n = anchors_;
      for (int i = 0; i < n.count; ++i)
        n.x[i] += n.dx[i], n.y[i] += n.dy[i], n.dx[i] *= -1, n.dy[i] *= -1, n.turn[i] *= -1;
    };
    reverse();
    float total = 0;
    predict(
        unpaired_near_pairs_in_b(), 0, [&](int j) { return alignment_.to_a(position(b_->minutiae()[j])); },
        [&](uint16_t j, const Guess& guess) {
          if (covers(*a_, guess.at)) total += evidence_.unpaired(repeats(*b_, b_->minutiae()[j]), guess.gap_squared);
        });
    reverse();
    return total;
  }

 private:
  static int pixel(float value) { return static_cast<int>(std::clamp(value, -1e5f, 1e5f) + 100000.5f) - 100000; }
  static bool covers(const Template& print, Point p) { return print.area().covers(pixel(p.x), pixel(-p.y)); }

  void reset_gaps() {
    std::fill(gaps_.begin(), gaps_.end(), kDone);
    std::fill_n(gaps_.begin(), a_->minutiae().size(), 1e9f);
  }

  void clear_pairs() {
    pairs_.clear(), anchors_.count = 0;
    mate_of_a_.assign(a_->minutiae().size(), kNone), mate_of_b_.assign(b_->minutiae().size(), kNone);
  }

  float add_pair(uint16_t i, uint16_t j, float worth) {
    const Minutia &in_a = a_->minutiae()[i], &in_b = b_->minutiae()[j];
    mate_of_a_[i] = j, mate_of_b_[j] = i;
    pairs_.push_back({i, j, worth});
    anchors_.add(position(in_a), alignment_.to_a(position(in_b)),
                 maths::difference(in_b.direction(), in_a.direction() + alignment_.angle) * maths::kRadiansPerStep);
    return worth;
  }

  // Fills the batch with the unvisited minutiae of `a` whose gap is below `limit`.
  int gather(float limit) {
    return kernel_->within(gaps_.data(), static_cast<int>(gaps_.size()), 0, limit, batch_.data());
  }

  // How many minutiae, and whether they had to be sought farther than the first step.
  std::pair<int, bool> next_front() {
    for (float limit = kFirstStep * kFirstStep;; limit *= 2) {
      const int count = gather(std::min(limit, evidence_.reach_squared()));
      if (count >= 2 || limit >= evidence_.reach_squared()) return {count, limit > kFirstStep * kFirstStep};
    }
  }

  int within_reach_in_a() {
    reset_gaps();
    kernel_->close_gaps(anchors_.since(0), x_.data(), y_.data(), static_cast<int>(gaps_.size()), gaps_.data());
    return gather(evidence_.reach_squared());
  }

  int unpaired_near_pairs_in_b() {
    int left = kMaxCoordinate, right = -left, top = left, bottom = right, count = 0;
    for (const Pair& pair : pairs_) {
      const Minutia& m = b_->minutiae()[pair.b];
      left = std::min<int>(left, m.x), right = std::max<int>(right, m.x);
      top = std::min<int>(top, m.y), bottom = std::max<int>(bottom, m.y);
    }
    const int reach = static_cast<int>(std::sqrt(evidence_.reach_squared()));
    for (size_t j = 0; j < b_->minutiae().size(); ++j) {
      const Minutia& m = b_->minutiae()[j];
      batch_[count] = static_cast<uint16_t>(j);
      count += (mate_of_b_[j] == kNone) & (m.x > left - reach) & (m.x < right + reach) & (m.y > top - reach) &
               (m.y < bottom + reach);
    }
    return count;
  }

  // Warps the first `count` minutiae of the batch, a block at a time.
  template <class Locate, class Visit>
  void predict(int count, int first_anchor, Locate locate, Visit visit) {
    for (int first = 0; first < count; first += kLanes) {
      Warp w{};
      const int lanes = std::min(kLanes, count - first);
      for (int lane = 0; lane < kLanes; ++lane) {
        const Point p = locate(batch_[first + std::min(lane, lanes - 1)]);
        w.x[lane] = p.x, w.y[lane] = p.y;
      }
      kernel_->warp(anchors_.since(first_anchor), skin_, w);
      for (int lane = 0; lane < lanes; ++lane) {
        // Also false for a warp that is not a number, as a lone anchor's own is.
        const bool sound = w.gap_squared[lane] < 4 * evidence_.reach_squared() && std::fabs(w.turn[lane]) < 1 &&
                           std::fabs(w.dx[lane]) + std::fabs(w.dy[lane]) < 1e4f;
        visit(batch_[first + lane], sound ? Guess{{w.x[lane] + w.dx[lane], w.y[lane] + w.dy[lane]},
                                                  w.turn[lane],
                                                  w.strain[lane],
                                                  w.gap_squared[lane]}
                                          : Guess{{1e5f, 1e5f}, 0, 0, 0});
      }
    }
  }

  // Offers the minutiae of `b` near the guess, and says whether `b` has readable skin there.
  template <class Offer>
  bool search(uint16_t i, const Guess& guess, Offer offer) const {
    const Minutia& m = a_->minutiae()[i];
    if (m.crowding == kOvercrowded) return false;
    const Point at = alignment_.to_b(guess.at);
    const float variance = evidence_.variance(guess.gap_squared);
    const int radius = std::min(static_cast<int>(3.5f * std::sqrt(variance)), kMaxSearch);
    const maths::Angle expected =
        m.direction() + alignment_.angle + static_cast<int>(guess.turn / maths::kRadiansPerStep);
    grid_.around(pixel(at.x), pixel(-at.y), radius, [&](const Grid::Entry& e) {
      const float dx = e.x - at.x, dy = e.y + at.y, square = dx * dx + dy * dy;
      const int turn = maths::difference(e.direction, expected);
      if ((square >= radius * radius) | (std::abs(turn) >= 8192)) return true;
      const Minutia& other = b_->minutiae()[e.index];
      offer(Candidate{i, e.index,
                      evidence_.odds(m, other, repeats(*a_, m) * repeats(*b_, other), square, variance,
                                     turn * maths::kRadiansPerStep),
                      guess.strain});
      return true;
    });
    return covers(*b_, at);
  }

  const Template *a_ = nullptr, *b_ = nullptr;
  const Kernel* kernel_ = nullptr;
  Evidence evidence_{Parameters{}};
  Skin skin_{};
  Grid grid_;
  Alignment alignment_{};
  AnchorList anchors_;
  std::vector<float> x_, y_, gaps_;
  std::vector<uint16_t> batch_;
  std::vector<int16_t> mate_of_a_, mate_of_b_;
  std::vector<Candidate> candidates_;
  std::vector<Pair> pairs_;
};

}  // namespace

void consolidate(const Template& a, const Template& b, const std::vector<Pair>& seeds, float scale, float min_growth,
                 const Parameters& p, Consolidated& best) {
  thread_local Growth growth;
  thread_local std::vector<bool> explained;
  growth.prepare(a, b, p);
  const size_t count = std::min(seeds.size(), static_cast<size_t>(p.seeds));
  explained.assign(count, false);
  best.evidence = kNoEvidence, best.growth = 0, best.pairs.clear();
  for (size_t s = 0; s < count && best.growth < kBeyondDoubt; ++s) {
    if (explained[s]) continue;
    float evidence = growth.grow(seeds[s], scale);
    best.growth = std::max(best.growth, evidence);
    if (growth.pairs().size() < 3 || evidence < std::max(best.growth - kReviewMargin, min_growth)) continue;
    if (evidence < kBeyondDoubt) {
      growth.review();
      evidence = growth.review();
      evidence += growth.unpaired_in_b();
    }
    for (const Pair& pair : growth.pairs())
      for (size_t later = s + 1; later < count; ++later)
        if (pair.a == seeds[later].a && pair.b == seeds[later].b) explained[later] = true;
    if (evidence > best.evidence) best.evidence = evidence, best.pairs = growth.pairs();
  }
}

float evidence_ceiling(const Template& print, const Parameters& p) {
  const Evidence evidence(p);
  float total = 0;
  for (const Minutia& m : print.minutiae())
    if (m.crowding != kOvercrowded)
      total += std::max(
          evidence.paired(evidence.odds(m, m, repeats(print, m) * repeats(print, m), 0, evidence.variance(0), 0), 0),
          0.f);
  return total;
}

}  // namespace thenar
