// One probe against many prints.
#pragma once

#include "include/thenar.h"
#include "index/index.h"

namespace thenar {

// As thenar_ranking, which points into `prints`.
struct Ranking : thenar_ranking {
  std::vector<thenar_compared> prints;
};

// `options.threads` is at least 1.
std::unique_ptr<Ranking> search(const Index& index, const Template& probe, const thenar_search_options& options);

// The lists of shards made into that of one search of all their prints, as far as none of them is waiting.
std::vector<thenar_compared> merge_shards(const std::vector<thenar_compared>& lists, const thenar_cuts& cuts);

}  // namespace thenar
