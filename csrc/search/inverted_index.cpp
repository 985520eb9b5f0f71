#include "search/inverted_index.h"

#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/threads.h"
#include "screen/first_stage.h"
#include "search/geometric_hashes.h"

namespace thenar {
namespace {

constexpr size_t kLongestList = 1024;  // a commoner hash says little, and would make the time quadratic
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

InvertedIndex::InvertedIndex(Ids ids)
    : ids_(std::move(ids)), screened_(ids_.size()), shift_(32 - bits_for(ids_.size())), starts_((~0u >> shift_) + 2) {
  if (ids_.size() >= starts_.size()) throw OverLimit("there are too many prints to look for duplicates among");
}

void InvertedIndex::enter(const uint64_t* ids, const std::vector<const Template*>& prints, int threads) {
  std::vector<uint32_t> places(prints.size());
  std::vector<std::vector<uint32_t>> hashes(prints.size());
  parallel_for(prints.size(), threads, [&](int64_t i, int) {
    const auto found = std::lower_bound(ids_.begin(), ids_.end(), ids[i]);
    if (found == ids_.end() || *found != ids[i]) throw Error("the inverted index has no such id");
    places[i] = static_cast<uint32_t>(found - ids_.begin());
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

Ids InvertedIndex::likeliest(const Template& given, const Ids& except, size_t count, size_t most_unscreened) const {
  if (!has_room_) throw Error("the inverted index has listed no prints");
  const Template& probe = given.distinct();
  std::vector<uint32_t> named;
  for (uint32_t hash : geometric_hashes(probe, kProbe)) {
    const size_t start = starts_[hash >> shift_];
    const size_t end = starts_[(hash >> shift_) + 1];
    if (end > start + kLongestList) continue;
    for (size_t at = start; at < end; ++at)
      if (rest_of(postings_[at]) == rest_of(hash)) named.push_back(postings_[at] >> shift_);
  }
  if (ids_.size() <= count)
    for (uint32_t place = 0; place < ids_.size(); ++place) named.push_back(place);

  std::vector<std::pair<int64_t, uint32_t>> ranked = count_votes(named);
  const auto last = ranked.begin() + std::min(count + except.size(), ranked.size());
  std::nth_element(ranked.begin(), last, ranked.end());
  std::sort(ranked.begin(), last);

  Ids ids;
  size_t unscreened = 0;
  for (auto one = ranked.begin(); one != last && ids.size() < count; ++one) {
    const uint64_t id = ids_[one->second];
    if (std::binary_search(except.begin(), except.end(), id)) continue;
    if (screened_[one->second] || ++unscreened <= most_unscreened) ids.push_back(id);
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace thenar
