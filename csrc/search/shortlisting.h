// The stages of a search that choose which prints the matcher compares.
#pragma once

#include "include/thenar.h"
#include "index/segments.h"
#include "screen/first_stage.h"

namespace thenar {

using Candidates = std::vector<Candidate>;

constexpr uint64_t kEveryPrint = UINT64_MAX;  // in place of a shortlist's size

// `only` is null for all.
Candidates filter(const Entries& entries, const thenar_ids* only, thenar_ids except);

thenar_cuts cuts_for(const Template& probe, uint64_t prints, const thenar_search_options& options);

void screen(const FirstStage& first_stage, const Entries& entries, int threads, Candidates& candidates);

// Keeps all that are unscreened, and after them the best by structures and then by codes, best first.
void keep_shortlist(Candidates& candidates, const thenar_cuts& cuts);

}  // namespace thenar
