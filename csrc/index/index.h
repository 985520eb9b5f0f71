// One probe against many templates.
#pragma once

#include <unordered_map>

#include "index/index_file.h"
#include "match/matcher.h"

namespace thenar {

struct Candidate {
  uint64_t id;
  float score;
  float support;  // in the first stage; infinite for a print that it does not judge
};

// The least score that is a match among this many prints: under one false candidate in 1,000 searches.
float search_threshold(uint64_t prints);

// How many prints the first stage passes on.
uint64_t shortlist_size(uint64_t prints);

// Safe to share between threads. A search works on the entries that were there when it began.
class Index {
 public:
  explicit Index(const Matcher& matcher) : matcher_(matcher) {}

  const Parameters& parameters() const { return matcher_.parameters(); }

  void add(std::vector<Packed> entries);  // all or none; throws for an id that is taken
  bool remove(uint64_t id);
  void load(const std::string& path);  // in place of all entries
  void save(const std::string& path) const;

  using Entries = std::vector<Packed>;
  std::shared_ptr<const Entries> entries() const;

  // Best first. The first stage keeps `shortlist` prints; 0 skips it, as does a probe too small for it.
  std::vector<Candidate> search(const Entries& entries, const Template& probe, uint64_t shortlist, int threads) const;

 private:
  Entries& entries_to_change();

  const Matcher matcher_;
  std::shared_ptr<Entries> entries_ = std::make_shared<Entries>();
  std::unordered_map<uint64_t, size_t> positions_;  // made on the first change, so that loading stays quick
  Mapping mapping_;
};

}  // namespace thenar
