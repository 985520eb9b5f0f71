// One probe against many prints: a screen chooses a shortlist, and the matcher scores it.
#pragma once

#include "index/index.h"
#include "screen/first_stage.h"

namespace thenar {

using Candidates = std::vector<Candidate>;

// In place of a shortlist's size, each of these skips the screen.
constexpr uint64_t kExhaustive = 0;           // and keeps all the cylinders that it builds, for the next search
constexpr uint64_t kEveryPrint = UINT64_MAX;  // where there are few

// Gives the bytes of the templates that an index does not hold itself, or none for a print that is gone or damaged.
// They stay valid until its next call.
using Fetch = std::function<std::vector<std::string_view>(const Ids&)>;

struct Query {
  const Template& probe;
  uint64_t shortlist;
  int threads;
  const Ids* only = nullptr;  // the ids to search; null for all
  Ids except{};               // sorted, as those are
  Fetch fetch{};
};

// Screens, shortlists, scores and ranks. Best first.
Candidates search(const Index& index, const Entries& entries, const Query& query);

// The results of searches that each kept a whole shortlist of their share of the prints, made into what one search
// of all the prints gives.
void merge(Candidates& candidates, uint64_t shortlist);

// How many prints the screen passes on for this probe, where `top` candidates are asked for.
uint64_t shortlist_size(const Template& probe, uint64_t prints, uint64_t top);

// The least score that is a match among this many prints: under one false candidate in 1,000 searches.
float search_threshold(uint64_t prints);

}  // namespace thenar
