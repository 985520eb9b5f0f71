// Many templates, packed for searching.
#pragma once

#include <unordered_map>

#include "index/index_file.h"
#include "match/matcher.h"

namespace thenar {

// Safe to share between threads. A search works on the entries that were there when it began.
class Index {
 public:
  explicit Index(const Matcher& matcher) : matcher_(matcher) {}

  const Matcher& matcher() const { return matcher_; }
  const Parameters& parameters() const { return matcher_.parameters(); }

  void add(std::vector<Packed> entries);  // all or none; throws for an id that is taken
  bool remove(uint64_t id);
  void load(const std::string& path);  // in place of all entries
  void save(const std::string& path) const;

  using Entries = std::vector<Packed>;
  std::shared_ptr<const Entries> entries() const;

 private:
  Entries& entries_to_change();

  const Matcher matcher_;
  std::shared_ptr<Entries> entries_ = std::make_shared<Entries>();
  std::unordered_map<uint64_t, size_t> positions_;  // made on the first change, so that loading stays quick
  Mapping mapping_;
};

}  // namespace thenar
