// A list of packed prints that is cheap to copy, so that a search keeps its own while the index changes.
#pragma once

#include <atomic>

#include "screen/packed.h"

namespace thenar {

class Entries {
 public:
  size_t size() const { return size_; }
  const Packed& operator[](size_t i) const { return (*pages_[i / kPage])[i % kPage]; }

  void push_back(Packed entry) {
    if (size_ / kPage == pages_.size()) pages_.push_back(std::make_shared<Page>());
    own_page(size_).push_back(std::move(entry));
    ++size_;
  }

  // The last entry takes its place.
  void remove(size_t i) {
    Page& last = own_page(size_ - 1);
    std::swap(own_page(i)[i % kPage], last.back());
    last.pop_back();
    --size_;
  }

 private:
  static constexpr size_t kPage = 1024;
  using Page = std::vector<Packed>;

  Page& own_page(size_t i) {
    std::shared_ptr<Page>& page = pages_[i / kPage];
    if (page.use_count() > 1) page = std::make_shared<Page>(*page);
    std::atomic_thread_fence(std::memory_order_acquire);  // after the last read by whoever shared it
    return *page;
  }

  std::vector<std::shared_ptr<Page>> pages_;
  size_t size_ = 0;
};

}  // namespace thenar
