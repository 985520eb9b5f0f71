// The .thenar file, as docs/templates.md lays it out. Every number is little-endian.
#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "template/template.h"

namespace thenar {
namespace {

constexpr char kMagic[] = "THENAR";
constexpr size_t kMagicSize = 6;
constexpr size_t kReleaseSize = 12;
constexpr size_t kChecksumSize = 4;
constexpr size_t kPreambleSize = kMagicSize + 2 + 4 + kReleaseSize;  // the same in every format version
constexpr uint32_t kFormatVersion = 2;
constexpr char kFirstRelease[kReleaseSize] = "0.3.0";  // the first release that reads this version

constexpr size_t kTagSize = 4;
constexpr char kSourceTag[] = "SRCE";
constexpr char kMinutiaeTag[] = "MINU";
constexpr char kPoseTag[] = "POSE";
constexpr char kMaskTag[] = "MASK";
constexpr char kResolutionTag[] = "RESO";
constexpr char kExtractorTag[] = "EXTR";
constexpr char kMarkTag[] = "MARK";
constexpr char kOrientationTag[] = "ORNT";
constexpr char kRidgesTag[] = "RIDG";
constexpr char kOutlineTag[] = "OUTL";
enum Need : uint8_t { kSafeToSkip, kNeeded };

// Written out because zlib's would be the core's only dependency, which every wheel and static link would carry.
uint32_t crc32(const uint8_t* bytes, size_t size) {
  // Table k holds the remainder of a byte that has k zeros after it, so that eight bytes go at once.
  static const auto tables = [] {
    std::array<std::array<uint32_t, 256>, 8> entries{};
    for (uint32_t i = 0; i < 256; ++i) {
      uint32_t remainder = i;
      for (auto& table : entries) {
        for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1 ? 0xEDB88320u : 0);
        table[i] = remainder;
      }
    }
    return entries;
  }();
  uint32_t crc = ~0u;
  for (; size >= 8; size -= 8, bytes += 8) {
    uint32_t next = 0;
    for (int k = 0; k < 8; ++k) next ^= tables[7 - k][(bytes[k] ^ (k < 4 ? crc >> 8 * k : 0)) & 255];
    crc = next;
  }
  for (size_t i = 0; i < size; ++i) crc = crc >> 8 ^ tables[0][(crc ^ bytes[i]) & 255];
  return ~crc;
}

[[noreturn]] void damaged(const std::string& cause) {
  throw Unreadable("the template is damaged (" + cause + "); restore it or extract it again");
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
  void text(const std::string& value) {
    integer(static_cast<uint32_t>(value.size()), 2);
    bytes += value;
  }
  void section(const char* tag, Need need, const std::string& content) {
    bytes.append(tag, kTagSize);
    integer(need, 1);
    integer(static_cast<uint32_t>(content.size()), 4);
    bytes += content;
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
  std::string characters(size_t size) { return {reinterpret_cast<const char*>(take(size)), size}; }
  std::string text() { return characters(integer(2)); }
  Reader part(size_t size) {
    const uint8_t* first = take(size);
    return {first, first + size};
  }
  void finish() const {
    if (at != end) damaged("its length is wrong");
  }
};

// Up to the first character that is unsafe to print.
std::string printable(const std::string& text) {
  return {text.begin(), std::find_if(text.begin(), text.end(), [](char c) { return c <= ' ' || c > '~'; })};
}

std::string write_source(const Source& source) {
  Writer out;
  out.integer(source.width, 4);
  out.integer(source.height, 4);
  out.real(source.ppi);
  out.integer(source.position, 1);
  out.integer(source.quality, 1);
  return out.bytes;
}

void read_source(Reader& in, Source& source) {
  source.width = in.integer(4);
  source.height = in.integer(4);
  source.ppi = in.real();
  source.position = in.byte();
  source.quality = in.byte();
}

std::string write_resolution(const Source& source) {
  Writer out;
  out.integer(source.ppi_source, 1);
  out.real(source.period);
  return out.bytes;
}

void read_resolution(Reader& in, Source& source) {
  source.ppi_source = PpiSource{in.byte()};
  source.period = in.real();
}

std::string write_orientation(const Source& source) {
  Writer out;
  if (source.orientation)
    for (float degrees : {source.orientation->degrees, source.orientation->within}) out.real(degrees);
  return out.bytes;
}

std::string write_extractor(const Extractor& extractor) {
  Writer out;
  out.text(extractor.name);
  out.integer(extractor.revision, 2);
  out.text(extractor.changes);
  return out.bytes;
}

Extractor read_extractor(Reader& in) { return {in.text(), static_cast<uint16_t>(in.integer(2)), in.text()}; }

std::string write_pose(const Pose& pose) {
  Writer out;
  out.integer(pose.trust, 1);
  out.integer(pose.hand, 1);
  for (float value : {pose.rotation, pose.shift_x, pose.shift_y, pose.confidence}) out.real(value);
  return out.bytes;
}

Pose read_pose(Reader& in) { return {Trust{in.byte()}, Hand{in.byte()}, in.real(), in.real(), in.real(), in.real()}; }

std::string write_mask(const Mask& mask) {
  Writer out;
  out.integer(mask.left, 2);
  out.integer(mask.top, 2);
  out.integer(mask.shift, 1);
  out.integer(mask.columns, 2);
  out.integer(mask.rows, 2);
  return out.bytes.append(mask.bits.begin(), mask.bits.end());
}

Mask read_mask(Reader& in) {
  Mask mask;
  mask.left = in.coordinate();
  mask.top = in.coordinate();
  mask.shift = in.byte();
  mask.columns = in.integer(2);
  mask.rows = in.integer(2);
  if (mask.shift > 15 || std::max(mask.columns, mask.rows) > (2 * kMaxCoordinate >> mask.shift) + 1 ||
      (mask.shift < 4 && mask.columns))
    damaged("its mask is out of range");
  const Reader bits = in.part((static_cast<size_t>(mask.columns) * mask.rows + 7) / 8);
  mask.bits.assign(bits.at, bits.end);
  return mask;
}

std::string write_minutiae(const std::vector<Minutia>& minutiae) {
  Writer out;
  out.integer(static_cast<uint32_t>(minutiae.size()), 2);
  out.bytes.resize(2 + 7 * minutiae.size());  // at once, since a gallery writes millions
  char* at = &out.bytes[2];
  for (const Minutia& m : minutiae) {
    for (int value : {int{m.x}, int{m.y}, int{m.direction_and_kind}}) {
      *at++ = static_cast<char>(value);
      *at++ = static_cast<char>(value >> 8);
    }
    *at++ = static_cast<char>(m.quality);
  }
  return out.bytes;
}

std::vector<Minutia> read_minutiae(Reader& in) {
  std::vector<Minutia> minutiae(in.integer(2));
  for (Minutia& m : minutiae)
    m = {in.coordinate(), in.coordinate(), static_cast<uint16_t>(in.integer(2)), in.byte(), 0};
  return minutiae;
}

std::string write_ridges(const RidgeMap& ridges) {
  Writer out;
  out.integer(ridges.cell(), 1);
  out.integer(static_cast<uint32_t>(ridges.rows().size()), 2);
  for (const RidgeMap::Row& row : ridges.rows()) {
    out.integer(row.first, 2);
    out.integer(row.count, 2);
  }
  const size_t head = out.bytes.size();
  out.bytes.resize(head + 2 * ridges.waves().size());
  char* at = &out.bytes[head];
  for (Wave wave : ridges.waves()) {
    *at++ = static_cast<char>(wave.bits);
    *at++ = static_cast<char>(wave.bits >> 8);
  }
  return out.bytes;
}

Ridges read_ridges(Reader& in) {
  const int cell = in.byte();
  std::vector<RidgeMap::Row> rows(in.integer(2));
  size_t count = 0;
  for (RidgeMap::Row& row : rows) {
    row = {static_cast<uint16_t>(in.integer(2)), static_cast<uint16_t>(in.integer(2))};
    count += row.count;
  }
  const uint8_t* codes = in.take(2 * count);
  std::vector<Wave> waves(count);
  for (size_t i = 0; i < count; ++i) waves[i].bits = static_cast<uint16_t>(codes[2 * i] | codes[2 * i + 1] << 8);
  return std::make_shared<const RidgeMap>(cell, std::move(rows), std::move(waves));
}

std::string write_outline(const std::vector<float>& outline) {
  Writer out;
  out.integer(static_cast<uint32_t>(outline.size() / 2), 1);
  for (float px : outline) out.real(px);
  return out.bytes;
}

std::vector<float> read_outline(Reader& in) {
  std::vector<float> outline(2 * in.byte());
  for (float& px : outline) px = in.real();
  return outline;
}

Template read_format_1(Reader in) {
  Source source;
  read_source(in, source);
  const Extractor extractor = in.byte() ? Extractor::first() : Extractor{};
  const Pose pose = read_pose(in);
  Mask mask = read_mask(in);
  std::vector<Minutia> minutiae = read_minutiae(in);
  in.finish();
  return Template(std::move(minutiae), std::move(mask), pose, source, extractor);
}

Template read_format_2(Reader body) {
  std::vector<Minutia> minutiae;
  Mask mask;
  Pose pose;
  Source source;
  Extractor extractor;
  Ridges ridges;
  Unscored unscored;
  std::set<std::string> known;
  while (body.at != body.end) {
    const uint8_t* start = body.at;
    const std::string tag = body.characters(kTagSize);
    const bool needed = body.byte() != kSafeToSkip;
    Reader in = body.part(body.integer(4));
    if (tag == kSourceTag) {
      read_source(in, source);
    } else if (tag == kResolutionTag) {
      read_resolution(in, source);
    } else if (tag == kExtractorTag) {
      extractor = read_extractor(in);
    } else if (tag == kPoseTag) {
      pose = read_pose(in);
    } else if (tag == kMaskTag) {
      mask = read_mask(in);
    } else if (tag == kMinutiaeTag) {
      minutiae = read_minutiae(in);
    } else if (tag == kMarkTag) {
      source.mark = true;
    } else if (tag == kOrientationTag) {
      source.orientation = Orientation{in.real(), in.real()};
    } else if (tag == kRidgesTag) {
      ridges = read_ridges(in);
    } else if (tag == kOutlineTag) {
      unscored.outline = read_outline(in);
    } else if (needed) {
      throw Unreadable("the template has a section, " + printable(tag) +
                       ", that needs a later Thenar than " THENAR_RELEASE);
    } else {
      unscored.later_sections.append(start, in.end);
      continue;
    }
    in.finish();
    if (!known.insert(tag).second) damaged("a section is there twice");
  }
  if (!known.count(kSourceTag) || !known.count(kMinutiaeTag)) damaged("a section is missing");
  return Template(std::move(minutiae), std::move(mask), pose, source, std::move(extractor), std::move(ridges),
                  std::move(unscored));
}

}  // namespace

std::string to_bytes(const Template& print) {
  const Source& source = print.source();
  Writer body;
  body.section(kSourceTag, kNeeded, write_source(source));
  body.section(kResolutionTag, kSafeToSkip, write_resolution(source));
  body.section(kExtractorTag, kNeeded, write_extractor(print.extractor()));
  body.section(kPoseTag, kNeeded, write_pose(print.pose()));
  if (print.has_mask()) body.section(kMaskTag, kNeeded, write_mask(print.area()));
  body.section(kMinutiaeTag, kNeeded, write_minutiae(print.minutiae()));
  if (source.mark) body.section(kMarkTag, kNeeded, {});
  if (source.orientation) body.section(kOrientationTag, kSafeToSkip, write_orientation(source));
  if (print.has_ridges()) body.section(kRidgesTag, kSafeToSkip, write_ridges(*print.ridges()));
  const Unscored& unscored = print.unscored();
  if (!unscored.outline.empty()) body.section(kOutlineTag, kSafeToSkip, write_outline(unscored.outline));
  body.bytes += unscored.later_sections;

  Writer file{kMagic};
  file.integer(kFormatVersion, 2);
  file.integer(static_cast<uint32_t>(body.bytes.size()), 4);
  file.bytes.append(kFirstRelease, kReleaseSize).append(body.bytes);
  file.integer(crc32(reinterpret_cast<const uint8_t*>(file.bytes.data()), file.bytes.size()), kChecksumSize);
  return file.bytes;
}

Template from_bytes(const uint8_t* bytes, size_t size) {
  if (size < kMagicSize || std::memcmp(bytes, kMagic, kMagicSize) != 0)
    throw Unreadable("this is not a Thenar template; extract one from an image or from minutiae");
  Reader file{bytes + kMagicSize, bytes + size};
  const uint32_t version = file.integer(2);
  const uint32_t body_size = file.integer(4);
  const std::string release = file.characters(kReleaseSize);
  const Reader body = file.part(body_size);
  if (file.integer(kChecksumSize) != crc32(bytes, kPreambleSize + body_size)) damaged("its checksum is wrong");
  try {
    if (version == 1) return read_format_1(body);
    if (version == 2) return read_format_2(body);
  } catch (const Error& error) {  // a field that is out of range is the file's fault here, and not the caller's
    throw Unreadable(error.what());
  }
  throw Unreadable("the template has format version " + std::to_string(version) + ", which needs Thenar " +
                   printable(release) + " or later; this is " THENAR_RELEASE);
}

std::string scored_bytes(const Template& print) {
  return write_source(print.source()) + static_cast<char>(print.generation()) + write_pose(print.pose()) +
         write_mask(print.mask()) + write_minutiae(print.minutiae()) + write_resolution(print.source()) +
         static_cast<char>(print.source().mark) + (print.has_ridges() ? write_ridges(*print.ridges()) : "") +
         write_orientation(print.source());
}

}  // namespace thenar
