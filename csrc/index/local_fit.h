// The screen's last step: a lane's neighbours are laid on those of an enrolled minutia.
#pragma once

#include "index/lanes.h"

namespace thenar {

// The evidence, in nats, that the lane is the dot `centre`.
float local_fit(const Lane& lane, const Dots& dots, uint32_t centre);

}  // namespace thenar
