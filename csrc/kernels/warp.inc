// Moving least squares: at each point, the affine map that best fits the anchors around it. Rotation is
// fitted freely, and strain is held back by the skin's stiffness.
void warp(const Anchors& shared, const Skin& skin, Warp& out) {
  const Anchors anchors = shared;
  const float scale = skin.scale_squared;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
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
    for (int i = 0; i < anchors.count; ++i) {
      const Floats ex = anchors.x[i] - px;
      const Floats ey = anchors.y[i] - py;
      const Floats square = ex * ex + ey * ey;
      const Floats others = square > 0 ? square : splat(1e10f);
      const Floats fade = scale / (scale + others);
      const Floats w = fade * fade;
      const Floats wx = w * ex;
      const Floats wy = w * ey;
      const float du = anchors.dx[i];
      const float dv = anchors.dy[i];
      gap = least(gap, others);
      total += w;
      x += wx;
      y += wy;
      u += w * du;
      v += w * dv;
      turn += w * anchors.turn[i];
      xx += wx * ex;
      xy += wx * ey;
      yy += wy * ey;
      ux += wx * du;
      uy += wy * du;
      vx += wx * dv;
      vy += wy * dv;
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
  for (int point = 0; point < count; point += kWidth) {
    const Floats px = load<Floats>(x + point);
    const Floats py = load<Floats>(y + point);
    Floats gap = load<Floats>(gaps + point);
    for (int i = 0; i < anchors.count; ++i) {
      const Floats dx = anchors.x[i] - px;
      const Floats dy = anchors.y[i] - py;
      gap = least(dx * dx + dy * dy, gap);
    }
    store(gaps + point, gap);
  }
}
