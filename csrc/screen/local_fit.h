// The screen's last step: the neighbours of a probe's minutia are aligned with those of an enrolled one.
#pragma once

#include "screen/probe_tables.h"

namespace thenar {

// The evidence, in nats, that `probe` is the mate of the packed minutia `centre`.
float local_fit(const ProbeMinutia& probe, const PackedMinutiae& enrolled, uint32_t centre);

}  // namespace thenar
