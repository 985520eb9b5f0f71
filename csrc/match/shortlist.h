#pragma once

#include <vector>

#include "descriptors/cylinders.h"
#include "kernels/kernel.h"

namespace thenar {

// Rows are the cylinders of `a`, and columns those of `b`.
struct ShortlistMemory {
  struct Worker {
    std::vector<uint16_t> chosen;
    std::vector<int32_t> row_sums;
    std::vector<Hit> hits;
    std::vector<uint64_t> found;
  };

  std::vector<Row> rows;
  uint64_t rows_serial = 0;  // a probe is unpacked once for a whole batch
  const Kernel* rows_kernel = nullptr;
  std::vector<uint16_t> set_bits;
  uint64_t set_bits_serial = 0;
  std::vector<float> best;
  std::vector<int32_t> best_row, column_sums, ranks;
  std::vector<uint16_t> columns;
  std::vector<uint64_t> keys;
  std::vector<Worker> workers;  // one for each thread
};

// The `count` most similar pairs within the gate, best first (paper, 3.2). `a` is the smaller template.
// With `normalise` they are the top of the whole matrix by eq. 1. Without, each minutia of `b` possible only
// its best pair, which takes one pass and no square roots.
void shortlist(const Cylinders& a, const Cylinders& b, Gate gate, bool normalise, int count, int threads,
               ShortlistMemory& memory, std::vector<Pair>& pairs);

// How many pairs of cylinders pass the gate, and how many the kernels compute, since they take whole blocks.
std::array<int64_t, 2> count_gated(const Cylinders& a, const Cylinders& b, Gate gate);

}  // namespace thenar
