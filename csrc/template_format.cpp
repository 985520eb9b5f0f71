// The .thenar file, as docs/templates.md lays it out. Every number is little-endian.
#include <array>

#include "error.h"
#include "include/thenar.h"
#include "template.h"

namespace thenar {
namespace {

constexpr char kMagic[] = "THENAR";
constexpr size_t kMagicSize = 6, kReleaseSize = 12, kChecksumSize = 4;
constexpr size_t kPreambleSize = kMagicSize + 2 + 4 + kReleaseSize;  // the same in every format version
constexpr uint32_t kFormatVersion = 1;
constexpr char kFirstRelease[kReleaseSize] = "0.1.0";  // the first release that reads this version

uint32_t crc32(const uint8_t* bytes, size_t size) {
  static const auto table = [] {
    std::array<uint32_t, 256> entries{};
    for (uint32_t i = 0; i < 256; ++i) {
      entries[i] = i;
      for (int bit = 0; bit < 8; ++bit) entries[i] = entries[i] >> 1 ^ (entries[i] & 1 ? 0xEDB88320u : 0);
    }
    return entries;
  }();
  uint32_t crc = ~0u;
  for (size_t i = 0; i < size; ++i) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 255];
  return ~crc;
}

[[noreturn]] void damaged(const std::string& cause) {
  throw Error("the template is damaged (" + cause + "); restore it or extract it again");
}

struct Writer {
  std::string bytes;

  void integer(uint32_t value, int size) {
    for (int i = 0; i < size; ++i) bytes.push_back(static_cast<char>(value >> 8 * i));
  }
  void real(float value) {
    uint32_t bits;
    std::memcpy(&bits, &value, 4);
    integer(bits, 4);
  }
};

struct Reader {
  const uint8_t *at, *end;

  const uint8_t* take(size_t size) {
    if (size > static_cast<size_t>(end - at)) damaged("it is cut short");
    return (at += size) - size;
  }
  uint32_t integer(int size) {
    const uint8_t* bytes = take(size);
    uint32_t value = 0;
    for (int i = 0; i < size; ++i) value |= static_cast<uint32_t>(bytes[i]) << 8 * i;
    return value;
  }
  uint8_t byte() { return *take(1); }
  int16_t coordinate() { return static_cast<int16_t>(integer(2)); }
  float real() {
    const uint32_t bits = integer(4);
    float value;
    std::memcpy(&value, &bits, 4);
    return value;
  }
};

// Checks everything that all format versions share, and returns a reader of the body.
Reader open_body(const uint8_t* bytes, size_t size) {
  if (size < kMagicSize || std::memcmp(bytes, kMagic, kMagicSize) != 0)
    throw Error("this is not a Thenar template; make one with `thenar extract`");
  Reader file{bytes + kMagicSize, bytes + size};
  const uint32_t version = file.integer(2), body_size = file.integer(4);
  const char* release = reinterpret_cast<const char*>(file.take(kReleaseSize));
  const uint8_t* body = file.take(body_size);
  if (file.integer(kChecksumSize) != crc32(bytes, kPreambleSize + body_size)) damaged("its checksum is wrong");
  if (version != kFormatVersion) {
    std::string needed;
    for (size_t i = 0; i < kReleaseSize && release[i] > ' ' && release[i] <= '~'; ++i) needed += release[i];
    throw Error("the template has format version " + std::to_string(version) + ", which needs Thenar " + needed +
                " or later; this is " THENAR_VERSION);
  }
  return {body, body + body_size};
}

Mask read_mask(Reader& in) {
  Mask mask;
  mask.left = in.coordinate(), mask.top = in.coordinate(), mask.shift = in.byte();
  mask.columns = in.integer(2), mask.rows = in.integer(2);
  if (mask.shift > 15 || std::max(mask.columns, mask.rows) > (2 * kMaxCoordinate >> mask.shift) + 1 ||
      (mask.shift < 4 && mask.columns))
    damaged("its mask is out of range");
  const size_t size = (static_cast<size_t>(mask.columns) * mask.rows + 7) / 8;
  const uint8_t* bits = in.take(size);
  mask.bits.assign(bits, bits + size);
  return mask;
}

}  // namespace

std::string to_bytes(const Template& print) {
  Writer body;
  const Source& source = print.source();
  body.integer(source.width, 4), body.integer(source.height, 4), body.real(source.ppi);
  body.integer(source.position, 1), body.integer(source.quality, 1), body.integer(source.extracted, 1);
  const Pose& pose = print.pose();
  body.integer(pose.trust, 1), body.integer(pose.hand, 1);
  for (float value : {pose.rotation, pose.shift_x, pose.shift_y, pose.confidence}) body.real(value);
  const Mask mask = print.has_mask() ? print.area() : Mask{};
  body.integer(mask.left, 2), body.integer(mask.top, 2), body.integer(mask.shift, 1);
  body.integer(mask.columns, 2), body.integer(mask.rows, 2);
  body.bytes.append(mask.bits.begin(), mask.bits.end());
  body.integer(static_cast<uint32_t>(print.minutiae().size()), 2);
  for (const Minutia& m : print.minutiae())
    body.integer(m.x, 2), body.integer(m.y, 2), body.integer(m.direction_and_kind, 2), body.integer(m.quality, 1);

  Writer file{kMagic};
  file.integer(kFormatVersion, 2), file.integer(static_cast<uint32_t>(body.bytes.size()), 4);
  file.bytes.append(kFirstRelease, kReleaseSize).append(body.bytes);
  file.integer(crc32(reinterpret_cast<const uint8_t*>(file.bytes.data()), file.bytes.size()), kChecksumSize);
  return file.bytes;
}

Template from_bytes(const uint8_t* bytes, size_t size) {
  Reader in = open_body(bytes, size);
  const Source source{in.integer(4), in.integer(4), in.real(), in.byte(), in.byte(), in.byte() != 0};
  const Pose pose{Trust{in.byte()}, Hand{in.byte()}, in.real(), in.real(), in.real(), in.real()};
  Mask mask = read_mask(in);
  std::vector<Minutia> minutiae(in.integer(2));
  for (Minutia& m : minutiae)
    m = {in.coordinate(), in.coordinate(), static_cast<uint16_t>(in.integer(2)), in.byte(), 0};
  if (in.at != in.end) damaged("its length is wrong");
  return Template(std::move(minutiae), std::move(mask), pose, source);
}

}  // namespace thenar
