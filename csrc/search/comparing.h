// The stage of a search that fetches the shortlist's templates, and gives them to the matcher.
#pragma once

#include "include/thenar.h"
#include "index/index.h"

namespace thenar {

// The templates of some entries: kept from an earlier search, held by the entry, or fetched from the store.
class TemplateBlock {
 public:
  // Fetches on this thread. It is valid while the entries are, and until the store's next fetch.
  TemplateBlock(const Index& index, thenar_store store, const std::vector<const Packed*>& entries);

  Rebuilt::Print operator[](size_t i) const;  // on any thread; null for a print that is gone or damaged

 private:
  struct Source {
    const Packed* entry;
    Rebuilt::Print kept;
    size_t fetched;  // its place in `fetched_`
  };

  std::vector<Source> sources_;
  std::vector<thenar_bytes> fetched_;
};

struct Task {
  const Template* probe;
  const Packed* entry;
  thenar_compared* result;
  std::function<bool(const Template&)> is_wanted = {};  // whether the print is to be compared, once it is fetched
};

struct Comparing {
  thenar_store store;
  int threads;
  double placed_from;   // the least score that earns a placement
  bool keep_cylinders;  // in up to half of the machine's memory, and not in 128 MB
};

// Fills in each result's score and placement. A print that is gone or damaged scores 0, and is marked as unread.
void compare_all(const Index& index, const std::vector<Task>& tasks, const Comparing& how);

}  // namespace thenar
