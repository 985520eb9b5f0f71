// Compiles a stretch of one file for an instruction set. Headers come before it, so that no shared inline
// function is built with instructions that the processor may lack.
#pragma once

#include "kernels/kernel.h"

#define THENAR_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define THENAR_BEGIN_TARGET(features) \
  THENAR_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define THENAR_END_TARGET THENAR_PRAGMA(clang attribute pop)
#else
#define THENAR_BEGIN_TARGET(features) THENAR_PRAGMA(GCC push_options) THENAR_PRAGMA(GCC target(features))
#define THENAR_END_TARGET THENAR_PRAGMA(GCC pop_options)
#endif

#define THENAR_KERNEL(name)                                                        \
  {name,          encode,        unpack,        choose,        best,               \
   best_of_many,  best_and_sums, hits,          within,        rank,               \
   compatibility, multiply,      warp,          close_gaps,    look_up_structures, \
   scan_prefixes, minutiae_near, find_mates,    vote,          apply_layer,        \
   activate,      signs,         nearest_codes, sample_ridges, sum_ridge_cues,     \
   describe_tile, count_votes,   votes_for,     describe_disc, count_neighbours}
