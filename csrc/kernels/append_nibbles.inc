// Writes the numbers of the set lanes, four lanes at a time and without a branch.
inline int append_lanes(Ints mask, int first, uint16_t* out) {
  static const uint64_t kSetLanes[16] = {0x0,     0x0,         0x1,         0x10000,        0x2,     0x20000,
                                         0x20001, 0x200010000, 0x3,         0x30000,        0x30001, 0x300010000,
                                         0x30002, 0x300020000, 0x300020001, 0x3000200010000};
  const uint32_t bits = lane_bits(mask);
  int found = 0;
  for (int lane = 0; lane < kWidth; lane += 4) {
    const uint32_t nibble = bits >> lane & 15;
    store(out + found, kSetLanes[nibble] + 0x0001000100010001u * (first + lane));
    found += 0x4332322132212110 >> 4 * nibble & 15;
  }
  return found;
}
