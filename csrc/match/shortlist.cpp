#include "match/shortlist.h"

#include <numeric>

#include "base/threads.h"

namespace thenar {
namespace {

// With fewer pairs than this, waking a thread costs more than it saves.
constexpr int64_t kPairsPerThread = 200000;

constexpr int kFewestForMany = 64;  // rows, to pay for spreading out the columns

using Worker = ShortlistMemory::Worker;

// Keys sort by similarity, and then by the lower minutia of `a` and of `b`.
uint64_t make_key(float similarity, uint16_t a, uint16_t b) { return ranking_key(similarity, uint32_t{a} << 16 | b); }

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

void list_set_bits(const Cylinders& cylinders, std::vector<uint16_t>& list) {
  list.clear();
  for (int i = 0; i < cylinders.count; ++i) {
    const Block& block = cylinders.blocks[i / kLanes];
    const size_t head = list.size();
    list.resize(head + 1 + kCylinderBits + kBitsAtOnce);
    uint16_t* next = &list[head + 1];
    for (int word = 0; word <= kPlanes; ++word) {
      uint32_t bits = word < kPlanes ? block.planes[word][i % kLanes] : block.tails[i % kLanes] & kTailBits;
      for (; bits; bits &= bits - 1) *next++ = line_of(32 * word + __builtin_ctz(bits));
    }
    list[head] = static_cast<uint16_t>(next - &list[head + 1]);
    std::fill_n(next, kBitsAtOnce, line_of(kCylinderBits));
    list.resize(head + 1 + (list[head] + kBitsAtOnce - 1) / kBitsAtOnce * kBitsAtOnce);
  }
}

class Matrix {
 public:
  Matrix(const Cylinders& a, const Cylinders& b, Gate gate, int threads, ShortlistMemory& memory)
      : a_(a), b_(b), gate_(gate), threads_(threads), kernel_(active_kernel()), m_(memory) {
    const size_t rows = a.block_count() * kLanes;
    const size_t columns = b.block_count() * kLanes;
    m_.best.resize(columns);
    m_.best_row.resize(columns);
    if (a.serial != m_.rows_serial || &kernel_ != m_.rows_kernel) {
      m_.rows.resize(std::max(m_.rows.size(), rows));
      kernel_.unpack(a.blocks.data(), a.count, m_.rows.data());
      m_.rows_serial = a.serial;
      m_.rows_kernel = &kernel_;
    }
    if (m_.workers.size() < static_cast<size_t>(threads)) m_.workers.resize(threads);
    for (int t = 0; t < threads; ++t) {
      m_.workers[t].chosen.resize(rows + kLanes);
      if (gate.open()) std::iota(m_.workers[t].chosen.begin(), m_.workers[t].chosen.end(), uint16_t{0});
    }
  }

  void best_of_each_column(int count) {
    if (gate_.open() && kernel_.best_of_many && a_.count >= kFewestForMany && a_.most_bits <= UINT8_MAX) {
      best_by_set_bits();
    } else {
      each_block(
          [&](const Scan& scan, int column, Worker&) { kernel_.best(scan, &m_.best[column], &m_.best_row[column]); });
    }
    const float cut = rough_cut(m_.best.data(), b_.count, count);
    m_.columns.resize(m_.best.size() + kLanes);
    m_.keys.resize(kernel_.within(m_.best.data(), static_cast<int>(m_.best.size()), cut, 2, m_.columns.data()));
    for (size_t i = 0; i < m_.keys.size(); ++i) {
      const int column = m_.columns[i];
      m_.keys[i] = make_key(m_.best[column], a_.minutia(m_.best_row[column]), b_.minutia(column));
    }
  }

  // The matrix is never stored. One pass sums its rows and columns, and a second collects its top.
  void top_normalised(int count) {
    const std::vector<int32_t>& row_sums = sum_similarities();
    const float others = static_cast<float>(std::max(a_.count + b_.count - 2, 1));
    for (int column = 0; column < b_.count; ++column) {
      const float own = m_.best[column];
      const float sums = (1.f * row_sums[m_.best_row[column]] + m_.column_sums[column]) / kSumScale;
      m_.best[column] = std::clamp((1 - (sums - 2 * own) / others) * own - 1e-4f, 0.f, 1.f);
    }
    const float bar = rough_cut(m_.best.data(), b_.count, count);
    each_block([&](const Scan& scan, int column, Worker& worker) {
      const int found = kernel_.hits(scan, row_sums.data(), &m_.column_sums[column], others, bar, worker.hits.data());
      for (const Hit* hit = worker.hits.data(); hit != worker.hits.data() + found; ++hit)
        worker.found.push_back(make_key(hit->similarity, a_.minutia(hit->row), b_.minutia(column + hit->lane)));
      if (worker.found.size() > 8u * count) keep_top(worker.found, count);
    });
    m_.keys.clear();
    for (int t = 0; t < threads_; ++t)
      m_.keys.insert(m_.keys.end(), m_.workers[t].found.begin(), m_.workers[t].found.end());
  }

 private:
  template <class Visit>
  void each_block(Visit visit) {
    const auto work = [&](int64_t block, int thread) {
      Worker& worker = m_.workers[thread];
      if (block + 2 < b_.block_count())  // a gallery is far larger than the cache
        for (size_t at = 0; at < sizeof(Block); at += 64)
          __builtin_prefetch(reinterpret_cast<const char*>(&b_.blocks[block + 2]) + at);
      const int rows = gate_.open() ? a_.count
                                    : kernel_.choose(a_.blocks.data(), a_.boxes.data(), a_.count,
                                                     gate_.widen(b_.boxes[block]), worker.chosen.data());
      visit(Scan{m_.rows.data(), worker.chosen.data(), rows, &b_.blocks[block], gate_},
            static_cast<int>(block) * kLanes, worker);
    };
    parallel_for(b_.block_count(), threads_, std::ref(work));
  }

  void best_by_set_bits() {
    if (m_.set_bits_serial != a_.serial) list_set_bits(a_, m_.set_bits);
    m_.set_bits_serial = a_.serial;
    const auto work = [&](int64_t group, int) {
      const int first = static_cast<int>(group) * kManyBlocks;
      kernel_.best_of_many(m_.rows.data(), m_.set_bits.data(), a_.count, &b_.blocks[first],
                           std::min(kManyBlocks, b_.block_count() - first), &m_.best[first * kLanes],
                           &m_.best_row[first * kLanes]);
    };
    parallel_for((b_.block_count() + kManyBlocks - 1) / kManyBlocks, threads_, std::ref(work));
  }

  const std::vector<int32_t>& sum_similarities() {
    m_.column_sums.resize(m_.best.size());
    for (int t = 0; t < threads_; ++t) {
      Worker& worker = m_.workers[t];
      worker.row_sums.assign(a_.count, 0);
      worker.found.clear();
      worker.hits.resize(std::max<size_t>(worker.hits.size(), a_.count * kLanes));
    }
    each_block([&](const Scan& scan, int column, Worker& worker) {
      kernel_.best_and_sums(scan, &m_.best[column], &m_.best_row[column], worker.row_sums.data(),
                            &m_.column_sums[column]);
    });
    std::vector<int32_t>& sums = m_.workers[0].row_sums;
    for (int t = 1; t < threads_; ++t)
      for (int row = 0; row < a_.count; ++row) sums[row] += m_.workers[t].row_sums[row];
    return sums;
  }

  const Cylinders &a_, &b_;
  const Gate gate_;
  const int threads_;
  const Kernel& kernel_;
  ShortlistMemory& m_;
};

}  // namespace

void shortlist(const Cylinders& a, const Cylinders& b, Gate gate, bool normalise, int count, int threads,
               ShortlistMemory& memory, std::vector<Pair>& pairs) {
  pairs.clear();
  if (!a.count || !b.count) return;
  const int64_t work = int64_t{a.count} * b.count * (normalise ? 3 : 1) / (gate.open() ? 1 : 5);
  Matrix matrix(a, b, gate, static_cast<int>(std::clamp<int64_t>(work / kPairsPerThread, 1, threads)), memory);
  if (normalise) {
    matrix.top_normalised(count);
  } else {
    matrix.best_of_each_column(count);
  }

  std::vector<uint64_t>& keys = memory.keys;
  if (keys.size() > 2u * count) keep_top(keys, count);
  pairs.resize(keys.size());
  memory.ranks.resize(keys.size());
  active_kernel().rank(keys.data(), static_cast<int>(keys.size()), memory.ranks.data());
  for (size_t i = 0; i < keys.size(); ++i) pairs[memory.ranks[i]] = read_key(keys[i]);
  pairs.resize(std::min<size_t>(keys.size(), count));
}

std::array<int64_t, 2> count_gated(const Cylinders& a, const Cylinders& b, Gate gate) {
  std::vector<uint16_t> chosen(a.count + 2 * kLanes);
  const auto rows_in = [&](Box box) {
    return active_kernel().choose(a.blocks.data(), a.boxes.data(), a.count, gate.widen(box), chosen.data());
  };
  int64_t pairs = 0;
  int64_t lanes = 0;
  for (int i = 0; i < b.count; ++i) pairs += rows_in({b.place(i), 0});
  for (int i = 0; i < b.block_count(); ++i) lanes += kLanes * rows_in(b.boxes[i]);
  return {pairs, lanes};
}

}  // namespace thenar
