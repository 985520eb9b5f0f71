// Something that is computed from a template, and kept with it for the next comparison.
#pragma once

#include <memory>

#include "base/threads.h"

namespace thenar {

// Safe to share between threads.
template <class Value>
class Kept {
 public:
  std::shared_ptr<const Value> get() const {
    const CacheLock lock(this);
    return value_;
  }

  void set(std::shared_ptr<const Value> value, size_t bytes) {
    const CacheLock lock(this);
    value_ = std::move(value);
    bytes_ = bytes;
  }

  size_t memory() const {
    const CacheLock lock(this);
    return bytes_;
  }

 private:
  std::shared_ptr<const Value> value_;
  size_t bytes_ = 0;
};

}  // namespace thenar
