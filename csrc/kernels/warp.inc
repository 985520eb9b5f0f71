// Moving least squares: at each point, the affine map that best fits the anchors around it. Rotation is
// fitted freely, and strain is held back by the skin's stiffness.
void warp(const Anchors& shared, const Elasticity& skin, int points, Warp& out) {
  const Anchors anchors = shared;
  const float scale = skin.scale_squared;
  for (int lane = 0; lane < points; lane += kWidth) {
    const Floats px = load<Floats>(out.x + lane);
    const Floats py = load<Floats>(out.y + lane);
    Floats total = splat(1e-12f);
    Floats gap = splat(1e9f);
    Floats x = {};
    Floats y = {};
    Floats u = {};
    Floats v = {};
    Floats turn = {};
    Floats xx = {};
    Floats xy = {};
    Floats yy = {};
    Floats ux = {};
    Floats uy = {};
    Floats vx = {};
    Floats vy = {};
    // In two loops, each of whose sums fit the registers.
    constexpr int kAtOnce = 32;
    for (int first = 0; first < anchors.count; first += kAtOnce) {
      const int count = std::min(kAtOnce, anchors.count - first);
      Floats weights[kAtOnce], right[kAtOnce], up[kAtOnce];
      for (int k = 0; k < count; ++k) {
        right[k] = anchors.x[first + k] - px;
        up[k] = anchors.y[first + k] - py;
        const Floats square = right[k] * right[k] + up[k] * up[k];
        const Floats others = square > 0 ? square : splat(1e10f);
        const Floats fade = scale / (scale + others);
        weights[k] = fade * fade;
        gap = least(gap, others);
        total += weights[k];
        turn += weights[k] * anchors.turn[first + k];
      }
      for (int k = 0; k < count; ++k) {
        const Floats w = weights[k];
        const Floats wx = w * right[k];
        const Floats wy = w * up[k];
        const float du = anchors.dx[first + k];
        const float dv = anchors.dy[first + k];
        x += wx;
        y += wy;
        u += w * du;
        v += w * dv;
        xx += wx * right[k];
        xy += wx * up[k];
        yy += wy * up[k];
        ux += wx * du;
        uy += wy * du;
        vx += wx * dv;
        vy += wy * dv;
      }
    }
    const Floats mean_x = x / total;
    const Floats mean_y = y / total;
    xx -= x * mean_x;
    xy -= x * mean_y;
    yy -= y * mean_y;
    ux -= u * mean_x;
    uy -= u * mean_y;
    vx -= v * mean_x;
    vy -= v * mean_y;

    const Floats sin = (vx - uy + skin.lever * turn) / (xx + yy + skin.lever * total);
    const Floats cos_less_one = -0.5f * sin * sin;
    ux -= cos_less_one * xx - sin * xy;
    uy -= cos_less_one * xy - sin * yy;
    vx -= sin * xx + cos_less_one * xy;
    vy -= sin * xy + cos_less_one * yy;
    xx += skin.stiffness;
    yy += skin.stiffness;
    const Floats inverse = 1.f / (xx * yy - xy * xy);
    const Floats a = (ux * yy - uy * xy) * inverse;
    const Floats b = (uy * xx - ux * xy) * inverse;
    const Floats c = (vx * yy - vy * xy) * inverse;
    const Floats d = (vy * xx - vx * xy) * inverse;

    store(out.dx + lane, u / total - (cos_less_one + a) * mean_x - (b - sin) * mean_y);
    store(out.dy + lane, v / total - (sin + c) * mean_x - (cos_less_one + d) * mean_y);
    store(out.turn + lane, 0.5f * (sin + turn / total));
    store(out.strain + lane, a * a + d * d + 0.5f * (b + c) * (b + c));
    store(out.gap_squared + lane, gap);
  }
}

void close_gaps(const Anchors& shared, const float* x, const float* y, int count, float* gaps) {
  const Anchors anchors = shared;
  constexpr int kVectors = kLanes / kWidth;  // which share each anchor's loads
  for (int point = 0; point < count; point += kLanes) {
    Floats px[kVectors], py[kVectors], gap[kVectors];
    Ints open = {};
    for (int v = 0; v < kVectors; ++v) {
      px[v] = load<Floats>(x + point + v * kWidth);
      py[v] = load<Floats>(y + point + v * kWidth);
      gap[v] = load<Floats>(gaps + point + v * kWidth);
      open |= gap[v] > 0;
    }
    if (!lane_bits(open)) continue;
    for (int i = 0; i < anchors.count; ++i)
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) {
        const Floats dx = anchors.x[i] - px[v];
        const Floats dy = anchors.y[i] - py[v];
        gap[v] = least(dx * dx + dy * dy, gap[v]);
      }
    for (int v = 0; v < kVectors; ++v) store(gaps + point + v * kWidth, gap[v]);
  }
}
