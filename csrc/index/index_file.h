// Packed templates in a file that is mapped into memory. It is a cache: any release may refuse another's.
//
// After a header come shelves. Each holds 256 slots, then their summaries, then their bodies. Slots and
// summaries lie together so that opening and screening touch little, and adding never moves anything.
// Callers keep writers apart.
#pragma once

#include "index/file.h"
#include "index/packed.h"

namespace thenar {

// Those not erased. `mapping` is reused if it can be. Throws StaleIndex.
std::vector<Packed> read_index_file(const std::string& path, const Parameters& parameters, Mapping& mapping);

// Creates the file if it is missing. Throws StaleIndex.
void append_to_index_file(File& file, const Parameters& parameters, const std::vector<Packed>& entries);

// Overwrites with zeros the entries with these ids, which are sorted, and whatever a killed writer left.
void erase_from_index_file(File& file, const Parameters& parameters, const std::vector<uint64_t>& ids);

}  // namespace thenar
