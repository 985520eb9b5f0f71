// Work on bytes, in the 16-byte vectors that every processor has.
typedef uint8_t Bytes __attribute__((vector_size(16)));

inline uint64_t byte_bits(Bytes mask) {
  typedef uint64_t Halves __attribute__((vector_size(16)));
  const auto gathered = [](uint64_t half) { return (half & 0x8040201008040201) * 0x0101010101010101 >> 56; };
  return gathered(((Halves)mask)[0]) | gathered(((Halves)mask)[1]) << 8;
}

typedef int32_t Sums __attribute__((vector_size(16)));

// Adds to each sum the four products of its unsigned and signed bytes.
inline Sums add_products(Sums sums, Sums inputs, Sums weights) {
  typedef int16_t Halves __attribute__((vector_size(16)));
  const Halves lower = ((Halves)inputs & 255) * (((Halves)weights & 127) - ((Halves)weights & 128));
  const Halves pairs = lower + ((Halves)inputs >> 8) * ((Halves)weights >> 8);
  return sums + ((Sums)pairs >> 16) + ((Sums)pairs & 32767) - ((Sums)pairs & 32768);
}
