struct Voters {
  Floats ax, ay, bx, by, cos, sin;
  Words turn;
  Floats weight;
};

// The pairs from `first` on, one in each lane.
__attribute__((always_inline)) inline Voters voters_from(const VoteBlock* blocks, int first) {
  const VoteBlock& b = blocks[first / kLanes];
  const int k = first % kLanes;
  return {load<Floats>(b.ax + k),  load<Floats>(b.ay + k),  load<Floats>(b.bx + k),  load<Floats>(b.by + k),
          load<Floats>(b.cos + k), load<Floats>(b.sin + k), load<Words>(b.turn + k), load<Floats>(b.weight + k)};
}

// One pair in every lane.
__attribute__((always_inline)) inline Voters voter_at(const VoteBlock* blocks, int index) {
  const VoteBlock& b = blocks[index / kLanes];
  const int k = index % kLanes;
  return {splat(b.ax[k]),  splat(b.ay[k]),  splat(b.bx[k]),      splat(b.by[k]),
          splat(b.cos[k]), splat(b.sin[k]), Words{} + b.turn[k], splat(b.weight[k])};
}

// The voter's weight, less as far as it lies from where the seed predicts it, and from the seed itself.
__attribute__((always_inline)) inline Floats vote_of(const Voters& voter, const Voters& seed, const Tolerance& within) {
  const Floats right = voter.ax - seed.ax;
  const Floats up = voter.ay - seed.ay;
  const Floats off_x = voter.bx - seed.bx - (right * seed.cos - up * seed.sin);
  const Floats off_y = voter.by - seed.by - (right * seed.sin + up * seed.cos);
  const Floats apart = right * right + up * up;
  const Floats fit = 1.f - (off_x * off_x + off_y * off_y) / (within.shift_squared + within.stretch_squared * apart);
  const Floats nearness = 1.f - apart * (1 / within.reach_squared);
  const Ints turned_alike = voter.turn - seed.turn + within.turn <= 2 * within.turn;
  return turned_alike & (fit > 0) & (nearness > 0) ? voter.weight * fit * nearness : Floats{};
}

void count_votes(const VoteBlock* blocks, int count, const Tolerance& shared, float* votes) {
  const Tolerance within = shared;
  for (int first = 0; first < count; first += kWidth) {
    const Voters seeds = voters_from(blocks, first);
    Floats sums = {};
    for (int voter = 0; voter < count; ++voter) sums += vote_of(voter_at(blocks, voter), seeds, within);
    store(votes + first, sums);
  }
}

void votes_for(const VoteBlock* blocks, int count, int seed, const Tolerance& shared, float* votes) {
  const Tolerance within = shared;
  const Voters seeds = voter_at(blocks, seed);
  for (int first = 0; first < count; first += kWidth)
    store(votes + first, vote_of(voters_from(blocks, first), seeds, within));
}
