// atan2(y, x) in turns, to about 2e-6.
inline Floats bearing(Floats y, Floats x) {
  const Floats ax = magnitude(x);
  const Floats ay = magnitude(y);
  const Floats z = least(ax, ay) / greatest(greatest(ax, ay), splat(1e-9f));
  const Floats z2 = z * z;
  Floats turns = z * (0.15913362f + z2 * (-0.05256879f + z2 * (0.02867033f + z2 * (-0.01354934f + z2 * 0.00331601f))));
  turns = ay > ax ? 0.25f - turns : turns;
  turns = x < 0 ? 0.5f - turns : turns;
  return (Floats)((Words)turns | ((Words)y & 0x80000000));
}

inline Floats wrapped_size(Floats turns) { return magnitude(turns - ((turns + kRound) - kRound)); }

// 1 / Z of eq. 4. The cap keeps the product of three finite, and relaxation clear of denormals.
inline Floats inverse_sigmoid(Floats d, const Sigmoids& z, int i) {
  return 1.f + power_of_two(greatest(least(d * z.slope[i] + z.offset[i], splat(24)), splat(-24)));
}

void compatibility(const PairArrays& shared, const Sigmoids& sigmoids, float* rho) {
  constexpr int kAtOnce = 48;
  const PairArrays c = shared;
  const Sigmoids z = sigmoids;
  for (int t = 0; t < c.stride; t += kWidth) {
    const Floats ax = load<Floats>(c.ax + t);
    const Floats ay = load<Floats>(c.ay + t);
    const Floats bx = load<Floats>(c.bx + t);
    const Floats by = load<Floats>(c.by + t);
    const Floats turn = load<Floats>(c.turn + t);
    // In short loops, so that the processor can overlap the long chains of roots and divisions.
    for (int first = 0; first < c.count; first += kAtOnce) {
      const int count = std::min(kAtOnce, c.count - first);
      Floats longer[kAtOnce], stretch[kAtOnce], radial[kAtOnce], product[kAtOnce];
      for (int i = 0, k = first; i < count; ++i, ++k) {
        const Floats ux = c.ax[k] - ax;
        const Floats uy = c.ay[k] - ay;
        const Floats vx = c.bx[k] - bx;
        const Floats vy = c.by[k] - by;
        const Floats in_a = root(ux * ux + uy * uy);
        const Floats in_b = root(vx * vx + vy * vy);
        longer[i] = greatest(in_a, in_b);
        stretch[i] = magnitude(in_a - in_b) / least(longer[i], splat(z.longest));
        radial[i] = ux * vy - uy * vx;
        product[i] = ux * vx + uy * vy;
      }
      // The two radial angles differ by how much more the line turned than the minutia did.
      for (int i = 0; i < count; ++i) radial[i] = wrapped_size(turn - bearing(radial[i], product[i]));
      for (int i = 0; i < count; ++i) product[i] = inverse_sigmoid(stretch[i], z, 0);
      for (int i = 0; i < count; ++i) product[i] *= inverse_sigmoid(wrapped_size(turn - c.turn[first + i]), z, 1);
      for (int i = 0; i < count; ++i) product[i] *= inverse_sigmoid(radial[i], z, 2);
      for (int i = 0; i < count; ++i) {
        const Floats squared = longer[i] * longer[i];
        store(rho + (first + i) * c.stride + t,
              longer[i] > 0 ? squared / (product[i] * (squared + z.near_squared)) : Floats{});
      }
    }
  }
}

void multiply(const float* rho, int count, int stride, const float* in, float* out) {
  for (int t = 0; t < stride; t += kWidth) {
    Floats sums[4] = {};  // four chains hide the latency of addition
    int k = 0;
    for (; k + 4 <= count; k += 4)
#pragma GCC unroll 4
      for (int chain = 0; chain < 4; ++chain)
        sums[chain] += load<Floats>(rho + (k + chain) * stride + t) * in[k + chain];
    for (; k < count; ++k) sums[0] += load<Floats>(rho + k * stride + t) * in[k];
    store(out + t, (sums[0] + sums[1]) + (sums[2] + sums[3]));
  }
}
