// One probe against many templates: a screen chooses a shortlist, and the matcher scores it.
#pragma once

#include "index/packed.h"
#include "match/matcher.h"

namespace thenar {

struct Candidate {
  uint64_t id;
  size_t entry;   // its place among the entries that were searched
  float support;  // from the screen; infinite for a print that it does not judge
  float score;    // from the matcher
};

using Candidates = std::vector<Candidate>;

constexpr uint64_t kExhaustive = 0;  // in place of a shortlist's size

// Every stage below, in order. Best first.
Candidates search(const Matcher& matcher, const std::vector<Packed>& entries, const Template& probe, uint64_t shortlist,
                  int threads);

// The results of searches that each kept a whole shortlist of their share of the prints, made into what one search
// of all the prints gives.
void merge(Candidates& candidates, uint64_t shortlist);

// Sets each candidate's support, unless the probe is too small to be screened.
void screen(const std::vector<Packed>& entries, const Template& probe, const Parameters& parameters, int threads,
            Candidates& candidates);

// Keeps those with the most support, and on top of them all that the screen did not judge.
void keep_shortlist(Candidates& candidates, uint64_t shortlist);

// Sets each candidate's score.
void score(const Matcher& matcher, const std::vector<Packed>& entries, const Template& probe, int threads,
           Candidates& candidates);

void rank(Candidates& candidates);

// How many prints the screen passes on, where `top` candidates are asked for.
uint64_t shortlist_size(uint64_t prints, uint64_t top);

// The least score that is a match among this many prints: under one false candidate in 1,000 searches.
float search_threshold(uint64_t prints);

}  // namespace thenar
