#include "match/priors.h"

#include "match/warp.h"
#include "template/positions.h"

namespace thenar {
namespace {

constexpr float kTrust = 0.8f;        // the share of the chance of a false match that a hint gets
constexpr float kUprightWithin = 15;  // degrees; how well a known print's own turn is known
constexpr float kAreaShare = 0.5f;    // of a palm, that one of its areas covers with its margin
constexpr float kAreaMargin = 150;    // px
constexpr float kDegree = static_cast<float>(maths::kPi / 180);

// Strangers' ridges run alike, so they favour the right turn too: at least this share of their best placings have it.
constexpr float kLeastShareOfMarks = 0.25f;
constexpr float kLeastShareOfPrints = 0.5f;

// `share` is that of strangers' best placings which would agree with the hint.
float points_for(bool agrees, float share) {
  if (share >= kTrust) return 0;
  return maths::decibels(agrees ? kTrust / share : (1 - kTrust) / (1 - share));
}

// With no pose, a print that is not a mark is taken to be upright.
std::optional<Orientation> orientation_of(const Template& print) {
  if (print.source().orientation) return print.source().orientation;
  if (print.source().mark) return std::nullopt;
  return Orientation{print.pose().rotation / kDegree, kUprightWithin};
}

float orientation_points(const Template& a, const Template& b, const Placing& placing) {
  if (!a.source().orientation && !b.source().orientation) return 0;
  const std::optional<Orientation> of_a = orientation_of(a);
  const std::optional<Orientation> of_b = orientation_of(b);
  if (!of_a || !of_b) return 0;
  const float expected = of_b->degrees - (placing.mirrored ? -of_a->degrees : of_a->degrees);
  const int error = maths::difference(mean_turn(a, b, placing), maths::to_angle(expected * kDegree));
  const float within = of_a->within + of_b->within;
  const float least_share = a.source().mark || b.source().mark ? kLeastShareOfMarks : kLeastShareOfPrints;
  return points_for(std::abs(error) <= maths::steps_in(within), std::max(within / 180, least_share));
}

// The areas of a posed palm that lie near the middle of the pairs.
Skin skin_under(const Template& palm, const Placing& placing, bool palm_is_a) {
  Scatter paired;
  for (const Pair& pair : placing.pairs) paired.add(palm.minutiae()[palm_is_a ? pair.a : pair.b]);
  const Point middle{paired.middle().x, -paired.middle().y};  // y down, as a pose takes it
  return areas_near(in_palm(middle, palm.pose()), palm.pose().hand, kAreaMargin);
}

// That a whole print is of the stated finger or hand gains nothing, since all in a gallery may be.
float position_points(const Template& mark, const Template& print, const Placing& placing, bool print_is_a) {
  const Skin stated = skin_named(mark.source().position);
  if (stated == kAnySkin) return 0;
  const Pose& pose = print.pose();
  if (pose.trust != kFullPose || pose.hand == kUnknownHand || print.source().mark)
    return stated & skin_shown(print.source().position) ? 0 : points_for(false, kAreaShare);
  // A full palm may show its fingers, which lie beyond the interdigital area.
  if (!(stated & with_fingers(skin_under(print, placing, print_is_a)))) return points_for(false, kAreaShare);
  return is_one_area(stated) ? points_for(true, kAreaShare) : 0;
}

}  // namespace

float form_cost(float scale, bool mirrored, const Parameters& p) {
  const float misjudged = maths::log(scale) / static_cast<float>(p.mark_scale_spread);
  return kNatsAPoint *
         (maths::decibels(1 + misjudged * misjudged) + (mirrored ? static_cast<float>(p.mirror_cost) : 0));
}

float hint_points(const Template& a, const Template& b, const Placing& placing) {
  const float points = orientation_points(a, b, placing);
  if (a.source().mark) return points + position_points(a, b, placing, false);
  return b.source().mark ? points + position_points(b, a, placing, true) : points;
}

}  // namespace thenar
