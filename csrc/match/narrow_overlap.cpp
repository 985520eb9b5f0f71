#include "match/narrow_overlap.h"

#include "descriptors/cylinders.h"
#include "match/partial_search.h"
#include "match/proposals.h"
#include "template/positions.h"

namespace thenar {
namespace {

constexpr int kPoseError = 150;        // px
constexpr float kMeetingShare = 0.4f;  // of the height of an upper or a lower palm
constexpr size_t kMostInPart =
    800;  // minutiae; a print with more is a whole palm, unless its pose or position says not

using Where = std::function<bool(const Minutia&)>;

Bounds shared_by(const Bounds& a, const Bounds& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

// Every minutia, unless one is an upper palm and the other a lower one.
Where where_positions_meet(const Template& a, const Template& b, const Bounds& of_a) {
  const int order = height_of(a.source().position) * height_of(b.source().position);
  if (order >= 0) return {};
  const int band = static_cast<int>(kMeetingShare * (of_a.bottom - of_a.top));
  Bounds edge = of_a;
  if (height_of(a.source().position) > 0) {
    edge.top = edge.bottom - band;
  } else {
    edge.bottom = edge.top + band;
  }
  return [edge, &a](const Minutia& m) { return edge.is_near(in_palm(m, a.pose()), 1); };
}

}  // namespace

void search_narrow_overlap(const Trial& trial, const Parameters& p, Workspace& work) {
  const Template& a = *trial.a;
  const Template& b = *trial.b;
  work.placings.clear();
  const Bounds of_a = cylinders_of(a, p)->bounds;
  const Bounds of_b = cylinders_of(b, p)->bounds;
  const bool posed = trial.gate.trust == kFullPose;
  if (posed && shared_by(of_a, of_b).area() >= p.narrow_overlap * std::min(of_a.area(), of_b.area())) return;
  const Where by_positions = where_positions_meet(a, b, of_a);
  if (!posed && !by_positions && b.minutiae().size() > kMostInPart) return;
  const Where within_b = [&](const Minutia& m) { return of_b.is_near(in_palm(m, a.pose()), kPoseError); };
  propose_pairs(a, b, {static_cast<int>(p.narrow_pairs), false, posed ? within_b : by_positions}, p, work);
  place_peaks(a, b, {static_cast<int>(p.narrow_seeds), static_cast<float>(p.min_growth)}, p, work);
}

}  // namespace thenar
