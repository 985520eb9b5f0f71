// An inverted index of geometric hashes, which names a whole print's likeliest mates without visiting the others.
//
// The screen loses fewer mates, so this serves only where every print is a probe.
#pragma once

#include "index/segments.h"

namespace thenar {

// Every print is entered twice, with a call to `make_room` between: first to be counted, and then to be listed.
class InvertedIndex {
 public:
  explicit InvertedIndex(Ids ids);

  void enter(const uint64_t* ids, const std::vector<const Template*>& prints, int threads);
  void make_room();

  // The sorted ids of at most `count` prints, with at most `most_unscreened` that the first stage would leave
  // unscreened.
  Ids likeliest(const Template& probe, const Ids& except, size_t count, size_t most_unscreened) const;

 private:
  uint32_t rest_of(uint32_t bits) const { return bits & ((1u << shift_) - 1); }

  const Ids ids_;
  std::vector<uint8_t> screened_;  // for each of those
  int shift_;                      // from a hash to its list
  bool has_room_ = false;
  std::vector<size_t> starts_;      // of each list, and the end of the last
  std::vector<uint32_t> postings_;  // a place in `ids_`, above the rest of the hash
};

}  // namespace thenar
