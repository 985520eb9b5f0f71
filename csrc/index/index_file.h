// Packed prints in a file that is mapped into memory. It is a cache: any release may refuse another's.
//
// After a header come shelves. Each holds 256 slots, then their structures, then their bodies. Slots and
// structures lie together so that opening and screening touch little, and adding never moves anything.
// Callers keep writers apart. Every function throws StaleIndex for a file that is damaged or foreign.
#pragma once

#include "index/entries.h"
#include "index/file.h"

namespace thenar {

using Ids = std::vector<uint64_t>;  // sorted, where they are an argument

// Where an entry goes.
struct Place {
  uint64_t shelf, body;
  int slot;
};

// How far a file has been read.
struct Bookmark {
  Mapping mapping;  // which is used again if it can be
  Place place{};    // all 0 before the first reading
};

// Adds the wanted entries from the bookmark on, or all of them for null, and moves it past the last of those.
void read_index_file(const std::string& path, const Ids* wanted, Bookmark& bookmark, Entries& entries);

// Tests every checksum, one entry at a time.
void verify_index_file(const std::string& path);

// Creates the file if it is empty.
void append_to_index_file(File& file, const Entries& entries);

// Overwrites with zeros every other entry, and whatever a killed writer left. Returns the ids that remain.
Ids prune_index_file(File& file, const Ids& kept);

}  // namespace thenar
