#include "index/index.h"

#include <atomic>
#include <filesystem>
#include <numeric>
#include <random>

#include "index/scaled_screens.h"

namespace thenar {
namespace {

constexpr float kCalibrationMargin = 5;  // for a calibration that is out by a factor of three

}  // namespace

float search_threshold(uint64_t prints) {
  return std::max(kDefaultThreshold,
                  30 + kCalibrationMargin + maths::decibels(static_cast<float>(std::max<uint64_t>(prints, 1))));
}

uint64_t shortlist_size(uint64_t prints) { return std::max<uint64_t>(300, prints / 250); }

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

std::vector<Candidate> Index::search(const Entries& entries, const Template& probe, uint64_t shortlist,
                                     int threads) const {
  const Parameters& p = parameters();
  std::vector<float> supports(entries.size(), kAlwaysShortlisted);
  std::vector<uint32_t> chosen(entries.size());
  std::iota(chosen.begin(), chosen.end(), 0);

  if (shortlist && cylinders_of(probe.distinct(), p)->count >= kLeastScreened) {
    const ScaledScreens screen(probe.distinct(), entries, p);
    parallel_for(entries.size(), threads, [&](int64_t i, int) { supports[i] = screen.support(entries, i); });
    const size_t kept =
        std::min<size_t>(chosen.size(), std::min<uint64_t>(shortlist, chosen.size()) +
                                            std::count(supports.begin(), supports.end(), kAlwaysShortlisted));
    std::nth_element(chosen.begin(), chosen.begin() + kept, chosen.end(), [&](uint32_t i, uint32_t j) {
      return supports[i] != supports[j] ? supports[i] > supports[j] : entries[i].slot.id < entries[j].slot.id;
    });
    chosen.resize(kept);
  }

  std::vector<Candidate> candidates(chosen.size());
  parallel_for(chosen.size(), threads, [&](int64_t k, int) {
    thread_local Comparison result;
    const Packed& entry = entries[chosen[k]];
    const bool skipped = opposite_hands(probe.pose(), entry.slot.pose(), p);
    if (!skipped) matcher_.compare(probe, entry.unpack(p), 1, result);
    candidates[k] = {entry.slot.id, skipped ? 0 : result.score, supports[chosen[k]]};
  });
  std::sort(candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
    return a.score != b.score ? a.score > b.score : a.id < b.id;
  });
  return candidates;
}

}  // namespace thenar
