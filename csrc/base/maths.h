// Elementary functions from IEEE arithmetic alone: libm rounds differently from one platform to the next,
// and scores must not.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace thenar::maths {

constexpr double kPi = 3.141592653589793;
constexpr double kLn2 = 0.6931471805599453;

inline double exp(double x) {
  if (x < -700) return 0;
  const double k = std::floor(x / kLn2 + 0.5);
  const double r = x - k * kLn2;
  double sum = 1;
  for (int n = 13; n > 0; --n) sum = 1 + sum * r / n;
  return std::ldexp(sum, static_cast<int>(k));
}

// Good to about 1e-5, for x > 0.
inline float log(float x) {
  uint32_t bits;
  std::memcpy(&bits, &x, 4);
  const int32_t exponent = static_cast<int32_t>(bits - 0x3F3504F3u) >> 23;  // leaves a mantissa around 1
  bits -= static_cast<uint32_t>(exponent) << 23;
  std::memcpy(&x, &bits, 4);
  const float z = (x - 1) / (x + 1);
  const float z2 = z * z;
  return exponent * static_cast<float>(kLn2) + z * (2 + z2 * (2.f / 3 + z2 * 0.4f));
}

inline float decibels(float ratio) { return 4.3429448f * log(ratio); }

// The standard normal distribution function.
inline double normal_mass(double x) {
  if (std::fabs(x) > 7) return x > 0;
  double term = x;
  double sum = x;
  for (int n = 3; std::fabs(term) > 1e-12; n += 2) sum += term *= x * x / n;
  return 0.5 + sum * exp(-x * x / 2) / std::sqrt(2 * kPi);
}

// Angles are 16-bit fractions of a turn, so that their differences wrap by themselves.
using Angle = uint16_t;
constexpr float kRadiansPerStep = static_cast<float>(2 * kPi / 65536);

inline Angle to_angle(double radians) {
  const double turns = radians / (2 * kPi);
  return static_cast<Angle>(static_cast<int32_t>((turns - std::floor(turns)) * 65536 + 0.5));
}

inline int steps_in(double degrees) { return static_cast<int>(degrees * 65536 / 360); }

inline int16_t difference(Angle a, Angle b) { return static_cast<int16_t>(a - b); }

struct Rotation {
  float cos, sin;
};

inline Rotation rotation(Angle angle) {
  const int quadrant = ((angle + 8192) >> 14) & 3;
  const float x = difference(angle, static_cast<Angle>(quadrant << 14)) * kRadiansPerStep;
  const float x2 = x * x;
  const float s = x * (1 - x2 * (1.f / 6 - x2 * (1.f / 120 - x2 * (1.f / 5040))));
  const float c = 1 - x2 * (0.5f - x2 * (1.f / 24 - x2 * (1.f / 720 - x2 * (1.f / 40320))));
  const Rotation turned[] = {{c, s}, {-s, c}, {-c, -s}, {s, -c}};
  return turned[quadrant];
}

}  // namespace thenar::maths
