#include "template/minutiae_record.h"

namespace thenar {
namespace {

constexpr int kIsoSteps = 256;
constexpr int kAnsiSteps = 180;
constexpr uint32_t kCoordinateBits = 0x3FFF;
constexpr uint32_t kMostIso2011Views = 352;
constexpr double kLeastPpi = 50;
constexpr double kMostPpi = 10000;

[[noreturn]] void cut_short() {
  throw Unreadable("the minutiae record is cut short or its length is wrong; copy it again");
}

// Every number in these records is big-endian.
struct Cursor {
  const uint8_t* bytes;
  size_t size;
  size_t at = 0;

  const uint8_t* take(size_t count) {
    if (at > size || count > size - at) cut_short();
    at += count;
    return bytes + at - count;
  }
  void skip(size_t count) { take(count); }
  uint32_t number(int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; ++i) value = value << 8 | *take(1);
    return value;
  }
  uint32_t number_at(size_t offset, int count) const { return Cursor{bytes, size, offset}.number(count); }
};

void read_size(Cursor& in, RecordView& view) {
  view.width = in.number(2);
  view.height = in.number(2);
}

void read_resolution(Cursor& in, RecordView& view) {
  view.across = in.number(2);
  view.down = in.number(2);
}

void read_minutiae(Cursor& in, RecordView& view) {
  view.count = in.number(1);
  view.minutiae = in.take(view.count * view.minutia_size);
}

// Before each view but the first. The last view's extension goes unread, since writers disagree on its length.
void skip_extension(Cursor& in) { in.skip(in.number(2)); }

struct FirstEdition {
  Cursor body;  // from the capture equipment on
  int steps;
};

// ISO 2005 and ANSI 2004 start alike, and differ in which reading of the length fits.
FirstEdition tell_apart(const Cursor& record) {
  constexpr size_t kRestOfHeader = 12;
  const auto fits = [&](uint32_t length, size_t start) {
    return start + kRestOfHeader <= length && length <= record.size;
  };
  const uint32_t ansi = record.number_at(8, 2);
  const uint32_t iso = record.number_at(8, 4);
  const uint32_t long_ansi = record.number_at(10, 4);
  if (fits(ansi, 14)) return {{record.bytes, ansi, 14}, kAnsiSteps};
  if (ansi >= 14 + kRestOfHeader) cut_short();  // no ISO record is long enough to start so
  if (fits(iso, 12)) return {{record.bytes, iso, 12}, kIsoSteps};
  if (fits(long_ansi, 18)) return {{record.bytes, long_ansi, 18}, kAnsiSteps};
  cut_short();
}

std::vector<RecordView> read_first_edition(const Cursor& record) {
  auto [in, steps] = tell_apart(record);
  RecordView shared;
  shared.steps = steps;
  in.skip(2);  // capture equipment
  read_size(in, shared);
  read_resolution(in, shared);
  std::vector<RecordView> views(in.number(1), shared);
  in.skip(1);  // reserved
  for (RecordView& view : views) {
    if (&view != &views.front()) skip_extension(in);
    view.position = in.number(1);
    in.skip(2);  // view number, impression type and quality
    read_minutiae(in, view);
  }
  return views;
}

std::vector<RecordView> read_ansi_2009(Cursor in) {
  in.skip(19);  // up to the number of views
  std::vector<RecordView> views(in.number(1));
  in.skip(1);  // reserved
  for (RecordView& view : views) {
    if (&view != &views.front()) skip_extension(in);
    view.steps = kAnsiSteps;
    view.position = in.number(1);
    in.skip(7);  // view number, impression type, and quality with its algorithm
    read_size(in, view);
    read_resolution(in, view);
    read_minutiae(in, view);
  }
  return views;
}

// It shares its version with ANSI 2009, but has a chain of lengths that adds up to the whole.
bool is_iso_2011(Cursor in) {
  in.skip(8);
  const uint32_t length = in.number(4);
  const uint32_t count = in.number(2);
  const uint32_t certified = in.number(1);
  if (length > in.size) cut_short();
  if (certified > 1 || count > kMostIso2011Views) return false;
  uint64_t end = in.at;
  for (uint32_t i = 0; i < count; ++i) {
    if (end + 4 > in.size) return false;
    end += in.number_at(end, 4);
  }
  return end == length;
}

std::vector<RecordView> read_iso_2011(Cursor record) {
  record.skip(12);
  std::vector<RecordView> views(record.number(2));
  const bool certified = record.number(1);
  for (RecordView& view : views) {
    const uint32_t length = record.number_at(record.at, 4);
    Cursor in{record.take(length), length};
    in.skip(18);                               // length, date and device
    in.skip(5 * in.number(1));                 // quality blocks
    if (certified) in.skip(3 * in.number(1));  // certification blocks
    view.steps = kIsoSteps;
    view.position = in.number(1);
    in.skip(1);  // representation number
    read_resolution(in, view);
    in.skip(1);  // impression type
    read_size(in, view);
    view.minutia_size = in.number(1) >> 4;
    if (view.minutia_size != 5 && view.minutia_size != 6)
      throw Unreadable("the minutiae record is damaged: its minutiae are neither five nor six bytes long");
    read_minutiae(in, view);
  }
  return views;
}

// Whole pixels a centimetre cannot say 500 or 1000 ppi exactly. Some writers put pixels an inch here: no scanner has
// 1,270 ppi, but 1000 could mean units of 10 micrometres, and the figures around 500 could mean either.
double metric_ppi(uint32_t per_centimetre) {
  if (per_centimetre == 500) return 500;
  const double ppi = 2.54 * per_centimetre;
  const bool ambiguous = per_centimetre == 1000 || (per_centimetre >= 480 && per_centimetre <= 700);
  if (ambiguous || ppi < kLeastPpi || ppi > kMostPpi) return 0;
  const double nearest = 500 * std::round(ppi / 500);
  return std::fabs(ppi - nearest) < 0.006 * ppi ? nearest : ppi;
}

}  // namespace

double RecordView::ppi() const { return metric_ppi(across); }

Template RecordView::to_template(double given_ppi) const {
  if (!given_ppi && !ppi()) throw Error("the record states no resolution, or an ambiguous one; give it");
  const double scanned_at = given_ppi ? given_ppi : ppi();
  if (!(scanned_at >= kLeastPpi && scanned_at <= kMostPpi)) throw Error("a resolution must be from 50 to 10,000 ppi");
  const double stretch = ppi() && metric_ppi(down) ? ppi() / metric_ppi(down) : 1;  // makes the pixels square
  const auto at_500_ppi = [&](double px) { return (px + 0.5) * 500 / scanned_at - 0.5; };

  std::vector<Minutia> kept;
  Cursor in{minutiae, count * minutia_size};
  while (in.at < in.size) {
    const uint32_t kind_and_x = in.number(2);
    const double x = at_500_ppi(kind_and_x & kCoordinateBits);
    const double y = at_500_ppi((in.number(2) & kCoordinateBits) * stretch);
    const double direction = in.number(1) * 2 * maths::kPi / steps;
    const int kind = (kind_and_x >> 14) % 3;                  // 3 is reserved
    const int quality = minutia_size > 5 ? in.number(1) : 0;  // 254 and 255 mean not reported
    kept.push_back(make_minutia(x, y, direction, kind, quality <= 100 ? quality : 0));
  }
  Source source;
  source.width = width;
  source.height = static_cast<uint32_t>(std::nearbyint(height * stretch));
  source.ppi = static_cast<float>(scanned_at);
  source.position = position;
  source.ppi_source = given_ppi ? kGivenPpi : kDeclaredPpi;
  return Template(std::move(kept), {}, {}, source, {});
}

std::vector<RecordView> read_record(const uint8_t* bytes, size_t size) {
  if (size < 4 || std::memcmp(bytes, "FMR", 4) != 0)
    throw Unreadable("this is not an ISO 19794-2 or ANSI 378 minutiae record");
  const Cursor record{bytes, size};
  std::string version(bytes + 4, bytes + std::min<size_t>(size, 7));
  if (version == " 20" || version == "020") return read_first_edition(record);  // ANSI's own example has "020"
  if (version == "030" && is_iso_2011(record)) return read_iso_2011(record);
  if (version == "030" || version == "035") return read_ansi_2009(record);
  std::replace_if(version.begin(), version.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  throw Unreadable("minutiae records of version '" + version + "' are not read; export ISO 2005 or 2011");
}

}  // namespace thenar
