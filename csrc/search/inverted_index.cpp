#include "search/inverted_index.h"

#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/threads.h"
#include "screen/first_stage.h"
#include "search/geometric_hashes.h"

namespace thenar {
namespace {

constexpr int kShortList = 32;      // it is read whole, and so need not be sorted
constexpr int kLongestList = 1024;  // a commoner hash says little, and would make the time quadratic
constexpr size_t kUsualList = 4;
constexpr int kFewestBits = 12;
constexpr int kMostBits = 26;

int bits_for(size_t prints) {
  int bits = kFewestBits;
  while (bits < kMostBits && size_t{1} << bits < prints * kUsualHashes / kUsualList) ++bits;
  return bits;
}

// Each distinct place with minus its count, so that the most often named sorts first. The hash table is sized by the
// postings that were read, so that a look-up does not slow as the prints grow in number.
std::vector<std::pair<int64_t, uint32_t>> count_votes(const std::vector<uint32_t>& named) {
  size_t size = 1;
  while (size < 2 * named.size()) size *= 2;
  std::vector<uint32_t> table(size);  // 1 more than an index into `votes`
  std::vector<std::pair<int64_t, uint32_t>> votes;
  votes.reserve(named.size());
  for (uint32_t place : named) {
    size_t at = place * 0x9E3779B1u & (size - 1);
    while (table[at] && votes[table[at] - 1].second != place) at = (at + 1) & (size - 1);
    if (!table[at]) {
      votes.emplace_back(0, place);
      table[at] = static_cast<uint32_t>(votes.size());
    }
    --votes[table[at] - 1].first;
  }
  return votes;
}

}  // namespace

InvertedIndex::InvertedIndex(size_t prints)
    : screened_(prints), shift_(32 - bits_for(prints)), starts_((~0u >> shift_) + 2) {
  if (prints + 1 >= starts_.size()) throw OverLimit("there are too many prints to look for duplicates among");
}

void InvertedIndex::enter(const Places& places, const std::vector<const Template*>& prints, int threads) {
  std::vector<std::vector<uint32_t>> hashes(prints.size());
  parallel_for(prints.size(), threads, [&](int64_t i, int) {
    screened_[places[i]] = is_screened(prints[i]->source().mark, prints[i]->distinct().minutiae().size());
    hashes[i] = geometric_hashes(prints[i]->distinct(), kEnrolled);
  });
  // Each list is filled from its end. A print that is removed between the two rounds costs only a few stray votes.
  for (size_t i = 0; i < prints.size(); ++i)
    for (uint32_t hash : hashes[i]) {
      size_t& start = starts_[hash >> shift_];
      if (!has_room_) ++start;
      if (has_room_ && start) postings_[--start] = places[i] << shift_ | rest_of(hash);
    }
}

void InvertedIndex::make_room() {
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  postings_.resize(starts_.back());
  has_room_ = true;
}

void InvertedIndex::sort_lists(int threads) {
  constexpr size_t kAtOnce = size_t{1} << kFewestBits;
  parallel_for((starts_.size() - 1) / kAtOnce, threads, [&](int64_t block, int) {
    for (size_t list = block * kAtOnce; list < (block + 1) * kAtOnce; ++list)
      if (starts_[list + 1] > starts_[list] + kShortList)
        std::sort(&postings_[starts_[list]], postings_.data() + starts_[list + 1]);
  });
}

InvertedIndex::Places InvertedIndex::likeliest(const Template& probe, Range own, size_t count,
                                               size_t most_unscreened) const {
  const auto is_own = [&](uint32_t place) { return place >= own.first && place < own.end; };
  Places named;
  const auto read = [&](const uint32_t* posting, const uint32_t* end, uint32_t hash) {
    for (; posting < end; ++posting)
      if (rest_of(*posting) == rest_of(hash) && !is_own(*posting >> shift_)) named.push_back(*posting >> shift_);
  };
  for (uint32_t hash : geometric_hashes(probe.distinct(), kProbe)) {
    const uint32_t* const first = postings_.data() + starts_[hash >> shift_];
    const uint32_t* const end = postings_.data() + starts_[(hash >> shift_) + 1];
    const bool sorted = end - first > kShortList;
    const uint32_t* const own_first = sorted ? std::lower_bound(first, end, own.first << shift_) : end;
    const uint32_t* const own_end = sorted ? std::lower_bound(own_first, end, own.end << shift_) : end;
    if ((end - first) - (own_end - own_first) > kLongestList) continue;
    read(first, own_first, hash);
    read(own_end, end, hash);
  }
  if (screened_.size() <= count)
    for (uint32_t place = 0; place < screened_.size(); ++place)
      if (!is_own(place)) named.push_back(place);

  std::vector<std::pair<int64_t, uint32_t>> ranked = count_votes(named);
  const auto last = ranked.begin() + std::min(count, ranked.size());
  std::nth_element(ranked.begin(), last, ranked.end());
  std::sort(ranked.begin(), last);

  Places places;
  size_t unscreened = 0;
  for (auto one = ranked.begin(); one != last; ++one)
    if (screened_[one->second] || ++unscreened <= most_unscreened) places.push_back(one->second);
  return places;
}

}  // namespace thenar
