// Packed prints in a file that is mapped into memory. It is a cache: any release may refuse another's.
//
// After a header come segments. Each holds 256 slots, then their structures, then their bodies. Slots and structures
// lie together so that opening and screening touch little. A print is only ever added at the end, or erased where it
// lies. Callers keep writers apart.
#pragma once

#include "index/file.h"
#include "screen/entries.h"

namespace thenar {

using Ids = std::vector<uint64_t>;  // sorted, where they are an argument

// Where an entry goes.
struct Place {
  uint64_t segment, body;
  int slot;
};

// How far a file has been read.
struct Bookmark {
  Mapping mapping;  // which is used again if it can be
  Place place{};    // all 0 before the first reading
};

// Adds the wanted entries from the bookmark on, or all of them for null, and moves it past the last of those. Throws
// StaleIndex where the file is damaged or foreign, and keeps the entries before that.
void read_segments(const std::string& path, const Ids* wanted, Bookmark& bookmark, Entries& entries);

void append_to_segments(File& file, const Entries& entries);

// These create the file, and start one anew that is damaged or foreign.
void add_to_segments(const std::string& path, const Entries& entries);
// Overwrites with zeros every other entry, whatever a killed writer left, and with `verify` each that fails a
// checksum. Returns the ids that remain.
Ids keep_in_segments(const std::string& path, const Ids& kept, bool verify);

inline bool holds(const Ids& sorted, uint64_t id) { return std::binary_search(sorted.begin(), sorted.end(), id); }

}  // namespace thenar
