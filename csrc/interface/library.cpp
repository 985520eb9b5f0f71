#include <cstdio>

#include "base/machine.h"
#include "base/threads.h"
#include "interface/boundary.h"
#include "kernels/kernel.h"

using namespace thenar;

static_assert(kMaxMinutiae == THENAR_MAX_MINUTIAE && kMaxCoordinate == THENAR_MAX_COORDINATE &&
              kDefaultThreshold == THENAR_DEFAULT_THRESHOLD);

namespace {

constexpr int kMaxThreads = 1024;
thread_local char last_error[1024];
thread_local thenar_cause last_cause = THENAR_OTHER_CAUSE;

}  // namespace

thenar_status thenar::failure(thenar_status status, const char* message, thenar_cause cause) noexcept {
  last_cause = cause;
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

int thenar::thread_count(int threads) {
  if (threads < 0 || threads > kMaxThreads) throw Error("threads must be from 1 to 1024, or 0 for one a core");
  return threads ? threads : available_threads();
}

const char* thenar_version() { return THENAR_VERSION; }
const char* thenar_last_error() { return last_error; }
thenar_cause thenar_last_cause() { return last_cause; }

int thenar_available_threads() { return available_threads(); }
uint64_t thenar_private_available_memory() { return available_memory(); }
void thenar_private_unpin_thread() { unpin_thread(); }

const char* thenar_kernel_at(size_t i) {
  return i < available_kernels().size() ? available_kernels()[i]->name : nullptr;
}

thenar_status thenar_active_kernel(const char** name) {
  return guarded([&] { *given(name) = active_kernel().name; });
}

thenar_status thenar_use_kernel(const char* name) {
  return guarded([&] { use_kernel(name); });
}

thenar_status thenar_private_make_private(const char* path) {
  return guarded([&] { make_private(path); });
}

thenar_parameter thenar_parameter_at(size_t i) {
  if (i >= parameter_table().size()) return {};
  const ParameterInfo& p = parameter_table()[i];
  return {p.name, p.standard, p.paper, p.least, p.greatest, p.meaning};
}
