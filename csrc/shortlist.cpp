#include "shortlist.h"

#include <numeric>

#include "kernels/kernel.h"
#include "threads.h"

namespace thenar {
namespace {

// With fewer pairs than this, waking a thread costs more than it saves.
constexpr int64_t kPairsPerThread = 200000;

// What one thread needs; kept from match to match, so that a match allocates nothing.
struct Worker {
  std::vector<uint16_t> chosen;
  std::vector<int32_t> row_sums;
  std::vector<Hit> hits;
  std::vector<uint64_t> found;
};

struct Scratch {
  std::vector<float> norms, best;
  std::vector<int32_t> best_row, column_sums;
  std::vector<uint64_t> keys;
  std::vector<Worker> workers;
};

// Keys sort by similarity, and then by the lower minutia of `a` and of `b`.
uint64_t make_key(float similarity, uint16_t a, uint16_t b) {
  uint32_t bits;
  std::memcpy(&bits, &similarity, 4);
  return uint64_t{bits} << 32 | (~(uint32_t{a} << 16 | b));
}

Pair read_key(uint64_t key) {
  Pair pair{static_cast<uint16_t>(~key >> 16), static_cast<uint16_t>(~key), 0};
  const uint32_t bits = key >> 32;
  std::memcpy(&pair.similarity, &bits, 4);
  return pair;
}

void keep_top(std::vector<uint64_t>& keys, size_t count) {
  if (keys.size() <= count) return;
  std::nth_element(keys.begin(), keys.begin() + count - 1, keys.end(), std::greater<>());
  keys.resize(count);
}

// A similarity that at least `count` of the values reach, and few more; or the least positive one.
float rough_cut(const float* values, int size, int count) {
  constexpr int kBins = 512;
  uint16_t bins[kBins + 1] = {};
  for (int i = 0; i < size; ++i) ++bins[static_cast<int>(values[i] * kBins)];
  int bin = kBins;
  for (int above = bins[bin]; bin > 0 && above < count;) above += bins[--bin];
  return std::max(static_cast<float>(bin) / kBins, 1e-6f);
}

class Matrix {
 public:
  Matrix(const Cylinders& a, const Cylinders& b, Gate gate, int threads, Scratch& scratch)
      : a_(a), b_(b), gate_(gate), threads_(threads), kernel_(active_kernel()), s_(scratch) {
    const size_t rows = a.blocks.size() * kLanes, columns = b.blocks.size() * kLanes;
    s_.norms.resize(rows), s_.best.resize(columns), s_.best_row.resize(columns);
    kernel_.norms(a.blocks.data(), static_cast<int>(rows), s_.norms.data());
    if (s_.workers.size() < static_cast<size_t>(threads)) s_.workers.resize(threads);
    for (int t = 0; t < threads; ++t) {
      s_.workers[t].chosen.resize(rows + kLanes);
      if (gate.open()) std::iota(s_.workers[t].chosen.begin(), s_.workers[t].chosen.end(), uint16_t{0});
    }
  }

  void best_of_each_column(int count) {
    each_block([&](const Scan& scan, int column, Worker&) { kernel_.best(scan, &s_.best[column], &s_.best_row[column]); });
    const float cut = rough_cut(s_.best.data(), b_.count, count);
    s_.keys.resize(b_.count + 1);
    int kept = 0;
    for (int column = 0; column < b_.count; ++column) s_.keys[kept] = column, kept += s_.best[column] >= cut;
    s_.keys.resize(kept);
    for (uint64_t& key : s_.keys)
      key = make_key(s_.best[key], a_.minutia(s_.best_row[key]), b_.minutia(static_cast<int>(key)));
  }

  // The matrix is never stored. One pass sums its rows and columns, and a second collects its top.
  void top_normalised(int count) {
    const std::vector<int32_t>& row_sums = sum_similarities();
    const float others = static_cast<float>(std::max(a_.count + b_.count - 2, 1));
    for (int column = 0; column < b_.count; ++column) {
      const float own = s_.best[column], sums = (1.f * row_sums[s_.best_row[column]] + s_.column_sums[column]) / kSumScale;
      s_.best[column] = std::clamp((1 - (sums - 2 * own) / others) * own - 1e-4f, 0.f, 1.f);
    }
    const float bar = rough_cut(s_.best.data(), b_.count, count);
    each_block([&](const Scan& scan, int column, Worker& worker) {
      const int found = kernel_.hits(scan, row_sums.data(), &s_.column_sums[column], others, bar, worker.hits.data());
      for (const Hit* hit = worker.hits.data(); hit != worker.hits.data() + found; ++hit)
        worker.found.push_back(make_key(hit->similarity, a_.minutia(hit->row), b_.minutia(column + hit->lane)));
      if (worker.found.size() > 8u * count) keep_top(worker.found, count);
    });
    s_.keys.clear();
    for (int t = 0; t < threads_; ++t) s_.keys.insert(s_.keys.end(), s_.workers[t].found.begin(), s_.workers[t].found.end());
  }

 private:
  template <class Visit>
  void each_block(Visit visit) {
    const auto work = [&](int64_t block, int thread) {
      Worker& worker = s_.workers[thread];
      const int rows = gate_.open() ? a_.count
                                    : kernel_.choose(a_.blocks.data(), a_.count, gate_.widen(b_.boxes[block]), worker.chosen.data());
      visit(Scan{a_.blocks.data(), s_.norms.data(), worker.chosen.data(), rows, &b_.blocks[block], gate_},
            static_cast<int>(block) * kLanes, worker);
    };
    parallel_for(b_.blocks.size(), threads_, std::ref(work));
  }

  const std::vector<int32_t>& sum_similarities() {
    s_.column_sums.resize(s_.best.size());
    for (int t = 0; t < threads_; ++t) {
      Worker& worker = s_.workers[t];
      worker.row_sums.assign(a_.count, 0), worker.found.clear();
      worker.hits.resize(std::max<size_t>(worker.hits.size(), a_.count * kLanes));
    }
    each_block([&](const Scan& scan, int column, Worker& worker) {
      kernel_.best_and_sums(scan, &s_.best[column], &s_.best_row[column], worker.row_sums.data(), &s_.column_sums[column]);
    });
    std::vector<int32_t>& sums = s_.workers[0].row_sums;
    for (int t = 1; t < threads_; ++t)
      for (int row = 0; row < a_.count; ++row) sums[row] += s_.workers[t].row_sums[row];
    return sums;
  }

  const Cylinders &a_, &b_;
  const Gate gate_;
  const int threads_;
  const Kernel& kernel_;
  Scratch& s_;
};

}  // namespace

void shortlist(const Cylinders& a, const Cylinders& b, Gate gate, bool normalise, int count, int threads,
               std::vector<Pair>& pairs) {
  pairs.clear();
  if (!a.count || !b.count) return;
  thread_local Scratch scratch;
  const int64_t work = int64_t{a.count} * b.count * (normalise ? 3 : 1) / (gate.open() ? 1 : 5);
  Matrix matrix(a, b, gate, static_cast<int>(std::clamp<int64_t>(work / kPairsPerThread, 1, threads)), scratch);
  normalise ? matrix.top_normalised(count) : matrix.best_of_each_column(count);

  std::vector<uint64_t>& keys = scratch.keys;
  if (keys.size() > 2u * count) keep_top(keys, count);
  pairs.resize(keys.size());
  // Counting each key's betters has no branch to mispredict, and beats a sort at these sizes.
  for (uint64_t key : keys) {
    int rank = 0;
    for (uint64_t other : keys) rank += other > key;
    pairs[rank] = read_key(key);
  }
  pairs.resize(std::min<size_t>(keys.size(), count));
}

std::array<int64_t, 2> count_gated(const Cylinders& a, const Cylinders& b, Gate gate) {
  std::vector<uint16_t> chosen(a.count + 2 * kLanes);
  const auto rows_in = [&](Box box) { return active_kernel().choose(a.blocks.data(), a.count, gate.widen(box), chosen.data()); };
  int64_t pairs = 0, lanes = 0;
  for (int i = 0; i < b.count; ++i) pairs += rows_in({b.blocks[i / kLanes].places[i % kLanes], 0});
  for (Box box : b.boxes) lanes += kLanes * rows_in(box);
  return {pairs, lanes};
}

}  // namespace thenar
