// How much of the machine this process may use. In a container, that is less than the machine has.
#pragma once

#include <cstdint>

namespace thenar {

int available_threads();      // at most OMP_NUM_THREADS
uint64_t available_memory();  // bytes

}  // namespace thenar
