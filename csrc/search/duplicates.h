// Every print against its likeliest mates, to find people who are enrolled twice.
#pragma once

#include "include/thenar.h"
#include "index/index.h"

namespace thenar {

// `options.threads` is at least 1.
void find_duplicates(const Index& index, const thenar_duplicate_options& options);

}  // namespace thenar
