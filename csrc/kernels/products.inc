// Products of bytes in 16-byte vectors, which every processor has.
typedef int32_t Sums __attribute__((vector_size(16)));

// Adds to each sum the four products of its unsigned and signed bytes.
inline Sums add_products(Sums sums, Sums inputs, Sums weights) {
  typedef int16_t Halves __attribute__((vector_size(16)));
  const Halves lower = ((Halves)inputs & 255) * (((Halves)weights & 127) - ((Halves)weights & 128));
  const Halves pairs = lower + ((Halves)inputs >> 8) * ((Halves)weights >> 8);
  return sums + ((Sums)pairs >> 16) + ((Sums)pairs & 32767) - ((Sums)pairs & 32768);
}
