#include "index/index_file.h"

namespace thenar {
namespace {

constexpr int kShelfSlots = 256;
constexpr uint64_t kSummariesAt = kShelfSlots * sizeof(Slot);
constexpr uint64_t kBodiesAt = kSummariesAt + kShelfSlots * sizeof(PackedSummary);

struct alignas(128) Header {
  char magic[40];
  CylinderSettings settings;
  uint64_t summary_size;
  char spare[32];
};

static_assert(sizeof(Header) == 128);

Header header_for(const Parameters& parameters) {
  return {"THENAR INDEX 4 " THENAR_RELEASE, cylinder_settings(parameters), sizeof(PackedSummary), {}};
}

[[noreturn]] void stale(const std::string& cause) {
  throw StaleIndex("the index " + cause + "; build it again from its templates");
}

// Where the next entry goes.
struct Place {
  uint64_t shelf = sizeof(Header);
  uint64_t body = sizeof(Header) + kBodiesAt;
  int slot = 0;

  uint64_t slot_offset() const { return shelf + slot * sizeof(Slot); }
  uint64_t summary_offset() const { return shelf + kSummariesAt + slot * sizeof(PackedSummary); }

  void pass(const Slot& taken) {
    body = taken.body_offset + taken.body_size;
    if (++slot == kShelfSlots) {
      shelf = body;
      body += kBodiesAt;
      slot = 0;
    }
  }
};

void check_header(const File& file, const Parameters& parameters) {
  const Header expected = header_for(parameters);
  Header found;
  file.read(0, &found, sizeof found);
  if (std::memcmp(&found, &expected, sizeof found) != 0)
    stale("is damaged, or was packed by another release or with other parameters");
}

// Visits the slots from `place` on, and returns the first free place.
template <class Visit>
Place walk(const File& file, Place place, Visit visit) {
  std::vector<Slot> slots(kShelfSlots);
  for (uint64_t size = 0;;) {
    // The size is read second, so that it covers whatever a writer has added to these slots.
    if (place.slot == 0) {
      file.read(place.shelf, slots.data(), kSummariesAt);
      size = file.size();
    }
    const Slot& slot = slots[place.slot];
    if (!slot.body_offset && !slot.own_sum) return place;
    if (!slot.sound() || slot.body_offset != place.body || slot.body_size % 64 || place.body + slot.body_size > size)
      stale("is damaged");
    visit(slot, place);
    place.pass(slot);
  }
}

Place last_shelf(const File& file) {
  for (Place place;;) {
    Slot last;
    file.read(place.shelf + kSummariesAt - sizeof last, &last, sizeof last);
    if (!last.sound() || last.body_offset < place.body || last.body_offset > file.size()) return place;
    place.slot = kShelfSlots - 1;
    place.pass(last);
  }
}

}  // namespace

std::vector<Packed> read_index_file(const std::string& path, const Parameters& parameters, Mapping& mapping) {
  const File file(path, File::kRead);
  check_header(file, parameters);
  std::vector<Packed> entries;
  std::vector<uint64_t> summaries;
  const auto keep = [&](const Slot& slot, const Place& place) {
    if (!slot.erased) {
      entries.push_back({slot, nullptr, nullptr, nullptr});
      summaries.push_back(place.summary_offset());
    }
  };
  walk(file, {}, keep);
  mapping = file.map(mapping);
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i].summary = reinterpret_cast<const PackedSummary*>(mapping.bytes.get() + summaries[i]);
    entries[i].body = mapping.bytes.get() + entries[i].slot.body_offset;
    entries[i].storage = mapping.bytes;
  }
  return entries;
}

void append_to_index_file(File& file, const Parameters& parameters, const std::vector<Packed>& entries) {
  const Header header = header_for(parameters);
  if (!file.size()) file.write(0, &header, sizeof header);
  check_header(file, parameters);
  Place place = walk(file, last_shelf(file), [](const Slot&, const Place&) {});
  file.cut_off(place.slot ? place.body : place.shelf);  // drops what a killed writer left
  for (const Packed& entry : entries) {
    Slot slot = entry.slot;
    slot.body_offset = place.body;
    slot.seal();
    file.write(place.body, entry.body, slot.body_size);
    file.write(place.summary_offset(), entry.summary, sizeof(PackedSummary));
    file.write(place.slot_offset(), &slot, sizeof slot);  // last, since it is what readers go by
    place.pass(slot);
  }
}

void erase_from_index_file(File& file, const Parameters& parameters, const std::vector<uint64_t>& ids) {
  check_header(file, parameters);
  std::vector<uint8_t> zeros;
  const auto wipe = [&](uint64_t offset, size_t size) {
    zeros.resize(std::max(zeros.size(), size));
    file.write(offset, zeros.data(), size);
  };
  const Place end = walk(file, {}, [&](const Slot& slot, const Place& place) {
    if (slot.erased || !std::binary_search(ids.begin(), ids.end(), slot.id)) return;
    wipe(slot.body_offset, slot.body_size);
    wipe(place.summary_offset(), sizeof(PackedSummary));
    Slot blank{};
    blank.body_offset = slot.body_offset;
    blank.body_size = slot.body_size;
    blank.erased = 1;
    blank.seal();
    file.write(place.slot_offset(), &blank, sizeof blank);
  });
  if (end.slot) wipe(end.summary_offset(), sizeof(PackedSummary));
  file.cut_off(end.slot ? end.body : end.shelf);
  file.sync();
}

}  // namespace thenar
