// Vectors of kWidth lanes. The loops never add floats across lanes, so the width cannot change a result.

typedef float Floats __attribute__((vector_size(4 * kWidth)));
typedef int32_t Ints __attribute__((vector_size(4 * kWidth)));
typedef uint32_t Words __attribute__((vector_size(4 * kWidth)));

template <class Vector>
inline Vector load(const void* from) {
  Vector v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}

template <class Vector>
inline void store(void* to, Vector v) {
  __builtin_memcpy(to, &v, sizeof v);
}

inline Floats splat(float value) { return value - Floats{}; }
inline Floats to_floats(Ints v) { return __builtin_convertvector(v, Floats); }
inline Ints truncate(Floats v) { return __builtin_convertvector(v, Ints); }
inline Floats magnitude(Floats v) { return (Floats)((Words)v & 0x7FFFFFFF); }

inline Ints lane_numbers() {
  static const int32_t numbers[kLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<Ints>(numbers);
}
