#include "index/index.h"

#include <atomic>
#include <filesystem>
#include <random>

namespace thenar {

std::shared_ptr<const Index::Entries> Index::entries() const {
  const CacheLock lock(this);
  return entries_;
}

Index::Entries& Index::entries_to_change() {
  if (entries_.use_count() > 1) entries_ = std::make_shared<Entries>(*entries_);  // a search holds the old ones
  std::atomic_thread_fence(std::memory_order_acquire);
  if (positions_.empty())
    for (size_t i = 0; i < entries_->size(); ++i) positions_[(*entries_)[i].slot.id] = i;
  return *entries_;
}

void Index::add(std::vector<Packed> added) {
  const CacheLock lock(this);
  Entries& entries = entries_to_change();
  const size_t before = entries.size();
  try {
    for (Packed& entry : added) {
      const uint64_t id = entry.slot.id;
      entries.push_back(std::move(entry));
      if (!positions_.emplace(id, entries.size() - 1).second)
        throw Error("the index already has the id " + std::to_string(id) + "; remove it first");
    }
  } catch (...) {
    entries.resize(before);
    positions_.clear();
    throw;
  }
}

bool Index::remove(uint64_t id) {
  const CacheLock lock(this);
  Entries& entries = entries_to_change();
  const auto found = positions_.find(id);
  if (found == positions_.end()) return false;
  positions_[entries.back().slot.id] = found->second;
  std::swap(entries[found->second], entries.back());
  entries.pop_back();
  positions_.erase(id);
  return true;
}

void Index::load(const std::string& path) {
  Mapping mapping;
  {
    const CacheLock lock(this);
    mapping = mapping_;
  }
  auto entries = std::make_shared<Entries>(read_index_file(path, parameters(), mapping));
  const CacheLock lock(this);
  entries_.swap(entries);
  std::swap(mapping_, mapping);
  positions_.clear();
}

void Index::save(const std::string& path) const {
  const std::string draft = path + "." + std::to_string(std::random_device{}()) + ".draft";
  auto file = std::make_unique<File>(draft, File::kCreateNew);
  std::error_code error;
  try {
    append_to_index_file(*file, parameters(), *entries());
    file->sync();
    file.reset();
    std::filesystem::rename(std::filesystem::u8path(draft), std::filesystem::u8path(path), error);
    if (error) throw FileError(path + ": " + error.message());
  } catch (...) {
    std::filesystem::remove(std::filesystem::u8path(draft), error);
    throw;
  }
}

}  // namespace thenar
