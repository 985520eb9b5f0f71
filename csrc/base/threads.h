// OpenMP and locking, both safe across fork().
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>

namespace thenar {

// Under OMP_PROC_BIND, loading OpenMP pins the thread to one core, and so every thread that it starts. This frees it.
void unpin_thread();

// Calls work(item, thread) for each item below `count`, and rethrows the first exception.
void parallel_for(int64_t count, int threads, const std::function<void(int64_t, int)>& work);

// Guards the cache inside one object. The mutexes are shared, so that fork() can hold them all.
class CacheLock {
 public:
  explicit CacheLock(const void* owner);

 private:
  std::lock_guard<std::mutex> guard_;
};

}  // namespace thenar
