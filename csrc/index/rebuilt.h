// Templates whose cylinders a search has built, kept for the next one.
#pragma once

#include <unordered_map>

#include "screen/entries.h"

namespace thenar {

// Safe to share between threads. Nothing is evicted: once it is full, further templates are built for each search.
class Rebuilt {
 public:
  using Print = std::shared_ptr<const Template>;

  Print find(const Slot& slot) const;  // null if it is not kept
  void keep(const Slot& slot, Print print, uint64_t most_bytes);
  void forget(uint64_t id);
  void keep_only(const Entries& entries);

 private:
  struct Kept {
    Print print;
    uint64_t bytes;
    uint64_t sum;  // a search that outlasts a removal may keep a print whose id has gone to another
  };

  std::unordered_map<uint64_t, Kept> kept_;
  uint64_t bytes_ = 0;
};

}  // namespace thenar
