// Many prints, packed for searching.
#pragma once

#include "index/rebuilt.h"
#include "index/segments.h"
#include "match/matcher.h"

namespace thenar {

// Safe to share between threads. A search works on the entries that were there when it began.
class Index {
 public:
  explicit Index(const Matcher& matcher) : matcher_(matcher) {}

  const Matcher& matcher() const { return matcher_; }
  Rebuilt& rebuilt() const { return rebuilt_; }
  Entries entries() const;
  Entries entries(const Ids& few) const;  // in no more time than they need
  size_t size() const;

  void add(const Entries& added);  // all or none; throws for an id that is taken
  bool remove(uint64_t id);
  void save(const std::string& path) const;

  // Callers keep these two apart from each other, and from any other change.
  void load(const std::string& path);
  size_t follow(const std::string& path, const Ids& ids, bool added);  // as thenar_index_follow

 private:
  void list_positions() const;
  size_t follow_afresh(const std::string& path, const Ids& ids);
  void replace(Entries entries, Bookmark bookmark);

  const Matcher matcher_;
  Entries entries_;
  mutable std::unordered_map<uint64_t, size_t> positions_;  // made when first needed, so that loading stays quick
  Bookmark bookmark_;
  mutable Rebuilt rebuilt_;
};

}  // namespace thenar
