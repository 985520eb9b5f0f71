// An inverted index of geometric hashes, which names a whole print's likeliest mates without visiting the others.
//
// The screen loses fewer mates, so this serves only where every print is a probe.
#pragma once

#include "template/template.h"

namespace thenar {

// Prints are known by their places, which count from 0 and keep each owner's together. Every print is entered twice:
// first to be counted, and after `make_room` to be listed. Then comes `sort_lists`.
class InvertedIndex {
 public:
  using Places = std::vector<uint32_t>;

  struct Range {
    uint32_t first, end;
  };

  explicit InvertedIndex(size_t prints);

  void enter(const Places& places, const std::vector<const Template*>& prints, int threads);
  void make_room();
  void sort_lists(int threads);

  // At most `count` prints, with at most `most_unscreened` that the first stage would leave unscreened. The probe's
  // `own` are passed over at no cost, however many they are.
  Places likeliest(const Template& probe, Range own, size_t count, size_t most_unscreened) const;

 private:
  uint32_t rest_of(uint32_t bits) const { return bits & ((1u << shift_) - 1); }

  std::vector<uint8_t> screened_;  // for each place
  int shift_;                      // from a hash to its list
  bool has_room_ = false;
  std::vector<size_t> starts_;      // of each list, and the end of the last
  std::vector<uint32_t> postings_;  // a place, above the rest of the hash
};

}  // namespace thenar
