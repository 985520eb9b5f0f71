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

// How many prints the screen passes on for this probe, where `top` candidates are asked for.
uint64_t shortlist_size(const Template& probe, uint64_t prints, uint64_t top);

void screen(const Template& probe, const Entries& entries, const Parameters& parameters, int threads,
            Candidates& candidates);

// Keeps the best of each screening mode, and all that are unscreened.
void keep_shortlist(Candidates& candidates, uint64_t shortlist);

}  // namespace thenar
