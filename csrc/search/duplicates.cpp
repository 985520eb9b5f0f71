#include "search/duplicates.h"

#include <deque>

#include "search/comparing.h"
#include "search/inverted_index.h"
#include "search/shortlisting.h"

namespace thenar {
namespace {

// For each print, how many of those that the inverted index names are screened. A large one is screened faster.
constexpr size_t kScreenedForSmall = 400, kScreenedForLarge = 5000;
constexpr size_t kFewestLarge = 400;  // minutiae
constexpr size_t kCompared = 4;       // and of those, in full
constexpr size_t kAtOnce = 128;       // prints

// The prints are read three times: to count their hashes, to list those, and to seek each. The last takes longest.
constexpr double kShareDone[] = {0, 0.1, 0.2, 1};

struct Batch {
  Ids ids;
  std::vector<const Template*> prints;
};

// Calls visit(batch) for the prints that can be read, in the caller's order.
template <class Visit>
void read_all(const Index& index, const thenar_duplicate_options& options, int round, Visit visit) {
  for (size_t first = 0; first < options.count; first += kAtOnce) {
    const size_t end = std::min(first + kAtOnce, options.count);
    const Entries entries = index.entries({options.ids + first, options.ids + end});
    std::vector<const Packed*> listed;
    for (size_t i = 0; i < entries.size(); ++i) listed.push_back(&entries[i]);
    const TemplateBlock block(index, options.store, listed);
    std::vector<Rebuilt::Print> prints(listed.size());
    parallel_for(prints.size(), options.threads, [&](int64_t i, int) { prints[i] = block[i]; });
    Batch batch;
    for (size_t i = 0; i < prints.size(); ++i) {
      if (!prints[i]) continue;
      batch.ids.push_back(listed[i]->slot.id);
      batch.prints.push_back(prints[i].get());
    }
    visit(batch);
    const double done = kShareDone[round] + (kShareDone[round + 1] - kShareDone[round]) * end / options.count;
    if (options.progress && !options.progress(options.store.context, done)) throw Error("the caller stopped it");
  }
}

// The prints in the order of their owners, which gives them their places in the inverted index.
class Owners {
 public:
  explicit Owners(const thenar_duplicate_options& options) {
    for (size_t i = 0; i < options.count; ++i) owners_and_ids_.emplace_back(options.owners[i], options.ids[i]);
    std::sort(owners_and_ids_.begin(), owners_and_ids_.end());
    for (uint32_t place = 0; place < options.count; ++place) places_[id_at(place)] = place;
  }

  uint64_t id_at(uint32_t place) const { return owners_and_ids_[place].second; }
  uint32_t place_of(uint64_t id) const { return places_.at(id); }

  InvertedIndex::Range own_places(uint64_t id) const {
    const auto begin = owners_and_ids_.begin();
    const auto by_owner = [](const auto& a, const auto& b) { return a.first < b.first; };
    const auto [first, end] = std::equal_range(begin, owners_and_ids_.end(), begin[place_of(id)], by_owner);
    return {static_cast<uint32_t>(first - begin), static_cast<uint32_t>(end - begin)};
  }

 private:
  std::vector<std::pair<uint64_t, uint64_t>> owners_and_ids_;
  std::unordered_map<uint64_t, uint32_t> places_;
};

struct Shortlist {
  Entries entries;
  Candidates candidates;
};

Shortlist shortlist_for(const Index& index, const Template& probe, const Ids& likeliest) {
  Shortlist shortlist{index.entries(likeliest), {}};
  shortlist.candidates = filter(shortlist.entries, nullptr, {});
  screen({probe, shortlist.entries, index.matcher().parameters()}, shortlist.entries, 1, shortlist.candidates);
  keep_shortlist(shortlist.candidates, {kCompared, kCompared, kCompared, 0, 0, 0});
  return shortlist;
}

}  // namespace

void find_duplicates(const Index& index, const thenar_duplicate_options& options) {
  const Owners owners(options);
  InvertedIndex inverted(options.count);
  const auto enter = [&](const Batch& batch) {
    InvertedIndex::Places places;
    for (uint64_t id : batch.ids) places.push_back(owners.place_of(id));
    inverted.enter(places, batch.prints, options.threads);
  };
  read_all(index, options, 0, enter);
  inverted.make_room();
  read_all(index, options, 1, enter);
  inverted.sort_lists(options.threads);

  read_all(index, options, 2, [&](const Batch& batch) {
    std::vector<Shortlist> shortlists(batch.ids.size());
    parallel_for(shortlists.size(), options.threads, [&](int64_t i, int) {
      const Template& probe = *batch.prints[i];
      const size_t usual = probe.minutiae().size() < kFewestLarge ? kScreenedForSmall : kScreenedForLarge;
      const size_t screened = options.screened ? options.screened : usual;
      Ids likeliest;
      for (uint32_t place : inverted.likeliest(probe, owners.own_places(batch.ids[i]), screened, kCompared))
        likeliest.push_back(owners.id_at(place));
      std::sort(likeliest.begin(), likeliest.end());
      shortlists[i] = shortlist_for(index, probe, likeliest);
    });
    std::deque<thenar_compared> results;
    std::vector<Task> tasks;
    Ids probes;
    for (size_t i = 0; i < shortlists.size(); ++i)
      for (const Candidate& candidate : shortlists[i].candidates) {
        tasks.push_back({batch.prints[i], &shortlists[i].entries[candidate.entry], &results.emplace_back()});
        probes.push_back(batch.ids[i]);
      }
    compare_all(index, tasks, {options.store, options.threads, HUGE_VAL, false});
    for (size_t i = 0; i < tasks.size(); ++i)
      if (results[i].score >= options.threshold)
        options.found(options.store.context, probes[i], tasks[i].entry->slot.id, results[i].score);
  });
}

}  // namespace thenar
