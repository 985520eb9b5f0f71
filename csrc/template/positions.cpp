#include "template/positions.h"

#include "include/thenar.h"

namespace thenar {
namespace {

constexpr Skin kThumb = 1, kIndex = 2, kMiddle = 4, kRing = 8, kLittle = 16, kFingers = 31;
constexpr Skin kInterdigital = 32, kThenar = 64, kHypothenar = 128, kWrist = 256;
constexpr Skin kPalm = kInterdigital | kThenar | kHypothenar | kWrist;
constexpr int kLeftShift = 16;

constexpr Skin left(Skin skin) { return skin << kLeftShift; }
constexpr Skin either(Skin skin) { return skin | left(skin); }

// The same skin of the right hand and of the left. A palm's parts have no sharp borders, so these are generous.
struct Sides {
  int right, left;
  Skin skin;
  bool to_the_fingertips = false;
};

constexpr Sides kSides[] = {
    {1, 6, kThumb},
    {2, 7, kIndex},
    {3, 8, kMiddle},
    {4, 9, kRing},
    {5, 10, kLittle},
    {11, 12, kThumb},
    {13, 14, kFingers & ~kThumb},
    {15, 15, kThumb},
    {20, 20, kPalm, true},
    {21, 23, kPalm, true},
    {22, 24, kInterdigital | kHypothenar},
    {25, 27, kPalm},
    {26, 28, kPalm & ~kWrist, true},
    {29, 30, kPalm, true},
    {31, 34, kInterdigital},
    {32, 35, kThenar},
    {33, 36, kHypothenar},
    {37, 38, kInterdigital | kThenar},
    {40, 43, kIndex | kMiddle},
    {41, 44, kMiddle | kRing},
    {42, 45, kRing | kLittle},
    {46, 46, kIndex},
    {47, 49, kIndex | kMiddle | kRing},
    {48, 50, kMiddle | kRing | kLittle},
    {81, 82, kPalm & ~kInterdigital},
    {83, 84, kPalm, true},
    {85, 86, kWrist},
};

Skin skin_of(int position, bool shown) {
  for (const Sides& sides : kSides) {
    const Skin skin = sides.skin | (shown && sides.to_the_fingertips ? kFingers : 0);
    const Skin found = (position == sides.right ? skin : 0) | (position == sides.left ? left(skin) : 0);
    if (found) return found;
  }
  const bool some_finger = position == 16 || position == 17 || position == 19 || (position >= 51 && position <= 54);
  return some_finger ? either(kFingers) : kAnySkin;
}

}  // namespace

Skin skin_named(int position) { return skin_of(position, false); }
Skin skin_shown(int position) { return skin_of(position, true); }

bool is_one_area(Skin skin) { return (skin & either(kPalm)) && !(skin & (skin - 1)); }

Skin with_fingers(Skin areas) {
  return areas | (areas & kInterdigital ? kFingers : 0) | (areas & left(kInterdigital) ? left(kFingers) : 0);
}

int height_of(int position) { return (position == 26 || position == 28) - (position == 25 || position == 27); }

Skin areas_near(InPalm at, Hand hand, float margin) {
  const auto [across, down] = at;
  const float towards_thumb = hand == kLeft ? across : -across;
  Skin areas = down < THENAR_INTERDIGITAL_ABOVE + margin ? kInterdigital : 0;
  if (down > THENAR_INTERDIGITAL_ABOVE - margin) {
    areas |= towards_thumb > THENAR_THENAR_BEYOND - margin ? kThenar : 0;
    areas |= towards_thumb < THENAR_THENAR_BEYOND + margin ? kHypothenar : 0;
  }
  if (down > THENAR_WRIST_BELOW - margin) areas |= kWrist;
  return hand == kLeft ? left(areas) : areas;
}

}  // namespace thenar
