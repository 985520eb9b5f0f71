#include "index/directory.h"

#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/threads.h"
#include "index/constellations.h"
#include "index/screen.h"

namespace thenar {
namespace {

constexpr size_t kLongestList = 1024;  // a commoner constellation says little, and would make the time quadratic
constexpr size_t kUsualList = 4;
constexpr int kFewestBits = 12;
constexpr int kMostBits = 26;

int bits_for(size_t prints) {
  int bits = kFewestBits;
  while (bits < kMostBits && size_t{1} << bits < prints * kUsualConstellations / kUsualList) ++bits;
  return bits;
}

}  // namespace

Directory::Directory(Ids ids)
    : ids_(std::move(ids)), slots_(ids_.size()), shift_(32 - bits_for(ids_.size())), starts_((~0u >> shift_) + 2) {
  if (ids_.size() >= starts_.size()) throw OverLimit("there are too many prints to look for duplicates among");
}

void Directory::enter(const uint64_t* ids, const std::vector<const Template*>& prints, int threads) {
  std::vector<uint32_t> places(prints.size());
  std::vector<std::vector<uint32_t>> constellations(prints.size());
  parallel_for(prints.size(), threads, [&](int64_t i, int) {
    const auto found = std::lower_bound(ids_.begin(), ids_.end(), ids[i]);
    if (found == ids_.end() || *found != ids[i]) throw Error("the directory has no such id");
    places[i] = static_cast<uint32_t>(found - ids_.begin());
    if (!has_room_) slots_[places[i]] = pack(ids[i], *prints[i], kSummaryAlone).slot;
    constellations[i] = constellations_of(prints[i]->distinct(), kEnrolled);
  });
  // Each list is filled from its end. A print that is removed between the two rounds costs only a few stray votes.
  for (size_t i = 0; i < prints.size(); ++i)
    for (uint32_t constellation : constellations[i]) {
      size_t& start = starts_[constellation >> shift_];
      if (!has_room_) ++start;
      if (has_room_ && start) postings_[--start] = places[i] << shift_ | rest_of(constellation);
    }
}

void Directory::make_room() {
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  postings_.resize(starts_.back());
  has_room_ = true;
}

Ids Directory::likeliest(const Template& given, const Ids& except, size_t count, size_t most_unjudged) const {
  if (!has_room_) throw Error("the directory has listed no prints");
  const Template& probe = given.distinct();
  std::vector<uint32_t> named;
  for (uint32_t constellation : constellations_of(probe, kProbe)) {
    const size_t start = starts_[constellation >> shift_];
    const size_t end = starts_[(constellation >> shift_) + 1];
    if (end > start + kLongestList) continue;
    for (size_t at = start; at < end; ++at)
      if (rest_of(postings_[at]) == rest_of(constellation)) named.push_back(postings_[at] >> shift_);
  }
  if (ids_.size() <= count)
    for (uint32_t place = 0; place < ids_.size(); ++place) named.push_back(place);

  thread_local std::vector<uint32_t> votes;  // all zero between calls
  votes.resize(std::max(votes.size(), ids_.size()));
  std::vector<std::pair<int64_t, uint32_t>> ranked;
  ranked.reserve(std::min(named.size(), ids_.size()));
  for (uint32_t place : named) ++votes[place];
  for (uint32_t place : named)
    if (const int64_t own = std::exchange(votes[place], 0)) ranked.emplace_back(-own, place);
  const auto last = ranked.begin() + std::min(count + except.size(), ranked.size());
  std::nth_element(ranked.begin(), last, ranked.end());
  std::sort(ranked.begin(), last);

  Ids ids;
  size_t unjudged = 0;
  for (auto one = ranked.begin(); one != last && ids.size() < count; ++one) {
    const uint64_t id = ids_[one->second];
    if (std::binary_search(except.begin(), except.end(), id)) continue;
    if (way_for(probe, slots_[one->second]) != kUnjudged || ++unjudged <= most_unjudged) ids.push_back(id);
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace thenar
