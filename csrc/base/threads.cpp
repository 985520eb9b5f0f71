#include "base/threads.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#ifndef _WIN32
#include <pthread.h>
#include <sched.h>
#endif

namespace thenar {
namespace {

constexpr size_t kStripes = 31;
struct alignas(64) Stripe {
  std::mutex mutex;
} stripes[kStripes];

#ifndef _WIN32
// libgomp's child would wait for pool threads that fork() did not copy, so the pool is dismissed first.
void before_fork() {
  omp_pause_resource_all(omp_pause_hard);
  for (Stripe& stripe : stripes) stripe.mutex.lock();
}

void after_fork() {
  for (Stripe& stripe : stripes) stripe.mutex.unlock();
}

[[maybe_unused]] const int fork_handlers = pthread_atfork(before_fork, after_fork, after_fork);
#endif

// OpenMP also pins each thread that starts a team, which is the caller's and not ours to keep.
class AffinityKept {
#ifdef __linux__
 public:
  AffinityKept() : kept_(omp_get_num_places() && !sched_getaffinity(0, sizeof cores_, &cores_)) {}
  ~AffinityKept() {
    if (kept_) sched_setaffinity(0, sizeof cores_, &cores_);
  }

 private:
  cpu_set_t cores_;
  bool kept_;
#endif
};

}  // namespace

void unpin_thread() {
#ifdef __linux__
  cpu_set_t cores;
  CPU_ZERO(&cores);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (int id : ids) CPU_SET(id, &cores);
  }
  if (CPU_COUNT(&cores)) sched_setaffinity(0, sizeof cores, &cores);
#endif
}

void parallel_for(int64_t count, int threads, const std::function<void(int64_t, int)>& work) {
  if (threads <= 1 || count <= 1) {
    for (int64_t item = 0; item < count; ++item) work(item, 0);
    return;
  }
  [[maybe_unused]] const AffinityKept affinity{};
  std::exception_ptr failure;
  std::atomic<bool> failed{false};
  const int chunk = static_cast<int>(std::clamp<int64_t>(count / (16 * threads), 1, 16));
  // The count is explicit because another library may share this OpenMP runtime and set its own.
#pragma omp parallel for num_threads(threads) schedule(dynamic, chunk)
  for (int64_t item = 0; item < count; ++item) {
    try {
      if (!failed) work(item, omp_get_thread_num());
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

CacheLock::CacheLock(const void* owner) : guard_(stripes[reinterpret_cast<uintptr_t>(owner) / 16 % kStripes].mutex) {}

}  // namespace thenar
