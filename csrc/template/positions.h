// The skin that each ANSI/NIST-ITL position code stands for.
#pragma once

#include "base/pose.h"

namespace thenar {

// A bit for each finger and each area of the palm: those of the right hand, and above them those of the left.
using Skin = uint32_t;
constexpr Skin kAnySkin = ~Skin{0};

Skin skin_named(int position);  // what someone means by it; kAnySkin for a code that says nothing
Skin skin_shown(int position);  // what a print of it can show, which for some palms includes the fingers

bool is_one_area(Skin skin);
Skin with_fingers(Skin areas);  // adds those of a hand whose interdigital area is among them

int height_of(int position);  // 1 for an upper palm, -1 for a lower one, and otherwise 0

Skin areas_near(InPalm at, Hand hand, float margin);  // within so many px

}  // namespace thenar
