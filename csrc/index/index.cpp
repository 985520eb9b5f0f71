#include "index/index.h"

#include <filesystem>
#include <random>

namespace thenar {
namespace {

// False if the file is missing, damaged or not the one that the bookmark is in. What was read before that is kept.
bool try_reading(const std::string& path, const Ids& wanted, Bookmark& bookmark, Entries& entries) {
  try {
    read_segments(path, &wanted, bookmark, entries);
    return true;
  } catch (const StaleIndex&) {
    return false;
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

Entries Index::entries() const {
  const CacheLock lock(this);
  return entries_;
}

size_t Index::size() const {
  const CacheLock lock(this);
  return entries_.size();
}

Entries Index::entries(const Ids& few) const {
  const CacheLock lock(this);
  list_positions();
  Entries found;
  for (uint64_t id : few)
    if (const auto place = positions_.find(id); place != positions_.end()) found.push_back(entries_[place->second]);
  return found;
}

void Index::list_positions() const {
  for (size_t i = positions_.size(); i < entries_.size(); ++i) positions_[entries_[i].slot.id] = i;
}

void Index::add(const Entries& added) {
  const CacheLock lock(this);
  list_positions();
  const size_t before = entries_.size();
  try {
    for (size_t i = 0; i < added.size(); ++i) {
      const uint64_t id = added[i].slot.id;
      if (!positions_.emplace(id, entries_.size()).second)
        throw Error("the index already has the id " + std::to_string(id) + "; remove it first");
      entries_.push_back(added[i]);
    }
  } catch (...) {
    while (entries_.size() > before) entries_.remove(entries_.size() - 1);
    positions_.clear();
    throw;
  }
}

bool Index::remove(uint64_t id) {
  rebuilt_.forget(id);
  const CacheLock lock(this);
  list_positions();
  const auto found = positions_.find(id);
  if (found == positions_.end()) return false;
  const size_t position = found->second;
  positions_[entries_[entries_.size() - 1].slot.id] = position;
  positions_.erase(id);
  entries_.remove(position);
  return true;
}

void Index::load(const std::string& path) {
  Bookmark bookmark;
  Entries entries;
  read_segments(path, nullptr, bookmark, entries);
  replace(std::move(entries), bookmark);
}

size_t Index::follow(const std::string& path, const Ids& ids, bool added) {
  if (!added) return follow_afresh(path, ids);
  Bookmark bookmark = bookmark_;
  Entries more = entries();
  const size_t before = more.size();
  const bool never_read = !bookmark.place.segment;
  const bool read_on = never_read ? ids.empty() : try_reading(path, ids, bookmark, more);
  if (read_on && more.size() == before + ids.size()) {
    const CacheLock lock(this);
    std::swap(entries_, more);
    std::swap(bookmark_, bookmark);
    return 0;
  }
  Ids all = ids;
  for (size_t i = 0; i < before; ++i) all.push_back(more[i].slot.id);
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return follow_afresh(path, all);
}

size_t Index::follow_afresh(const std::string& path, const Ids& ids) {
  Bookmark bookmark{bookmark_.mapping, {}};
  Entries entries;
  try_reading(path, ids, bookmark, entries);
  if (entries.size() < ids.size()) {
    Ids mapped;
    for (size_t i = 0; i < entries.size(); ++i) mapped.push_back(entries[i].slot.id);
    std::sort(mapped.begin(), mapped.end());
    const Entries held = this->entries();
    for (size_t i = 0; i < held.size(); ++i) {
      const Slot& slot = held[i].slot;
      if (!slot.body_offset && holds(ids, slot.id) && !holds(mapped, slot.id)) entries.push_back(held[i]);
    }
  }
  const size_t lacking = ids.size() - entries.size();
  rebuilt_.keep_only(entries);
  replace(std::move(entries), bookmark);
  return lacking;
}

void Index::replace(Entries entries, Bookmark bookmark) {
  const CacheLock lock(this);
  std::swap(entries_, entries);
  std::swap(bookmark_, bookmark);
  positions_.clear();
}

void Index::save(const std::string& path) const {
  const std::string draft = path + "." + std::to_string(std::random_device{}()) + ".draft";
  auto file = std::make_unique<File>(draft, File::kCreateNew);
  std::error_code error;
  try {
    append_to_segments(*file, entries());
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
