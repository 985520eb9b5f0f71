#include <atomic>
#include <cstdlib>

#include "base/error.h"
#include "kernels/kernel.h"

namespace thenar {

extern const Kernel kScalarKernel, kAvx2Kernel, kAvx512Kernel, kNeonKernel;

namespace {

std::atomic<const Kernel*> chosen{nullptr};

const Kernel* find_kernel(const std::string& name) {
  std::string names;
  for (const Kernel* kernel : available_kernels()) {
    if (name == kernel->name) return kernel;
    names += (names.empty() ? "" : ", ") + std::string(kernel->name);
  }
  throw Error("this processor has no kernel named '" + name + "'; unset THENAR_KERNEL or choose from " + names);
}

}  // namespace

const std::vector<const Kernel*>& available_kernels() {
  static const std::vector<const Kernel*> kernels = [] {
    std::vector<const Kernel*> found;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vnni") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
      found.push_back(&kAvx512Kernel);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt")) found.push_back(&kAvx2Kernel);
#elif defined(__aarch64__)
    found.push_back(&kNeonKernel);
#endif
    found.push_back(&kScalarKernel);
    return found;
  }();
  return kernels;
}

const Kernel& active_kernel() {
  if (!chosen) {
    const char* forced = std::getenv("THENAR_KERNEL");
    chosen = forced && *forced ? find_kernel(forced) : available_kernels().front();
  }
  return *chosen;
}

void use_kernel(const std::string& name) { chosen = find_kernel(name); }

}  // namespace thenar
