#include "index/rebuilt.h"

#include "base/threads.h"

namespace thenar {

Rebuilt::Print Rebuilt::find(const Slot& slot) const {
  const CacheLock lock(this);
  const auto found = kept_.find(slot.id);
  return found != kept_.end() && found->second.sum == slot.minutiae_sum ? found->second.print : nullptr;
}

void Rebuilt::keep(const Slot& slot, Print print, uint64_t most_bytes) {
  const uint64_t bytes = print->memory();
  const CacheLock lock(this);
  if (bytes_ + bytes <= most_bytes && kept_.try_emplace(slot.id, Kept{print, bytes, slot.minutiae_sum}).second)
    bytes_ += bytes;
}

void Rebuilt::forget(uint64_t id) {
  const CacheLock lock(this);
  if (const auto node = kept_.extract(id)) bytes_ -= node.mapped().bytes;
}

void Rebuilt::keep_only(const Entries& entries) {
  std::unordered_map<uint64_t, Kept> others;
  const CacheLock lock(this);
  others.swap(kept_);
  bytes_ = 0;
  for (size_t i = 0; i < entries.size() && !others.empty(); ++i)
    if (auto node = others.extract(entries[i].slot.id)) {
      bytes_ += node.mapped().bytes;
      kept_.insert(std::move(node));
    }
}

}  // namespace thenar
