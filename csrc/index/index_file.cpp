#include "index/index_file.h"

namespace thenar {
namespace {

constexpr int kShelfSlots = 256;
constexpr uint64_t kStructuresAt = kShelfSlots * sizeof(Slot);
constexpr uint64_t kBodiesAt = kStructuresAt + kShelfSlots * sizeof(PackedStructures);

constexpr char kHeader[64] = "THENAR INDEX 6 " THENAR_RELEASE;

[[noreturn]] void stale(const std::string& cause) {
  throw StaleIndex("the index " + cause + "; build it again from its templates");
}

uint64_t slot_offset(const Place& place) { return place.shelf + place.slot * sizeof(Slot); }
uint64_t structures_offset(const Place& place) {
  return place.shelf + kStructuresAt + place.slot * sizeof(PackedStructures);
}
Place shelf_at(uint64_t offset) { return {offset, offset + kBodiesAt, 0}; }
Place first_place() { return shelf_at(sizeof kHeader); }
uint64_t end_before(const Place& place) { return place.slot ? place.body : place.shelf; }

Place after(const Place& place, const Slot& taken) {
  const uint64_t end = taken.body_offset + taken.body_size;
  return place.slot + 1 == kShelfSlots ? shelf_at(end) : Place{place.shelf, end, place.slot + 1};
}

void check_header(const File& file) {
  char found[sizeof kHeader];
  file.read(0, found, sizeof found);
  if (std::memcmp(found, kHeader, sizeof found) != 0) stale("is damaged, or was packed by another release");
}

// Visits the slots from `place` on, until `visit` returns false or they end. Returns the place after the last.
template <class Visit>
Place walk(const File& file, Place place, Visit visit) {
  std::vector<Slot> slots(kShelfSlots);
  for (uint64_t size = 0;;) {
    // The size is read second, so that it covers whatever a writer has added to these slots.
    if (place.slot == 0 || !size) {
      file.read(place.shelf, slots.data(), kStructuresAt);
      size = file.size();
    }
    const Slot& slot = slots[place.slot];
    if (!slot.body_offset && !slot.own_sum) return place;
    if (!slot.sound() || slot.body_offset != place.body || slot.body_size % 64 || place.body + slot.body_size > size)
      stale("is damaged");
    const bool go_on = visit(slot, place);
    place = after(place, slot);
    if (!go_on) return place;
  }
}

Place last_shelf(const File& file) {
  for (Place place = first_place();;) {
    Slot last;
    file.read(place.shelf + kStructuresAt - sizeof last, &last, sizeof last);
    if (!last.sound() || last.body_offset < place.body || last.body_offset > file.size()) return place;
    place = shelf_at(last.body_offset + last.body_size);
  }
}

bool holds(const Ids& sorted, uint64_t id) { return std::binary_search(sorted.begin(), sorted.end(), id); }

}  // namespace

void read_index_file(const std::string& path, const Ids* wanted, Bookmark& bookmark, Entries& entries) {
  const File file(path, File::kRead);
  check_header(file);
  const bool begun = bookmark.place.shelf != 0;
  const Place first = begun ? bookmark.place : first_place();
  if (begun && (file.identity() != bookmark.mapping.identity || file.size() < end_before(first))) stale("was replaced");
  bookmark.place = first;
  bookmark.mapping = file.map(bookmark.mapping);
  size_t left = wanted ? wanted->size() : SIZE_MAX;
  if (!left) return;  // a writer may be busy with the next slot
  walk(file, first, [&](const Slot& slot, const Place& place) {
    if (slot.erased || (wanted && !holds(*wanted, slot.id))) return true;
    if (slot.body_offset + slot.body_size > bookmark.mapping.capacity) bookmark.mapping = file.map({});
    const auto& bytes = bookmark.mapping.bytes;
    entries.push_back({slot, reinterpret_cast<const PackedStructures*>(bytes.get() + structures_offset(place)),
                       bytes.get() + slot.body_offset, bytes});
    bookmark.place = after(place, slot);
    return --left > 0;
  });
}

void verify_index_file(const std::string& path) {
  const File file(path, File::kRead);
  check_header(file);
  PackedStructures structures;
  std::vector<uint8_t> body;
  walk(file, first_place(), [&](const Slot& slot, const Place& place) {
    if (slot.erased) return true;
    body.resize(slot.body_size);
    file.read(structures_offset(place), &structures, sizeof structures);
    file.read(slot.body_offset, body.data(), body.size());
    Packed{slot, &structures, body.data(), nullptr}.verify();
    return true;
  });
}

void append_to_index_file(File& file, const Entries& entries) {
  if (!file.size()) file.write(0, kHeader, sizeof kHeader);
  check_header(file);
  Place place = walk(file, last_shelf(file), [](const Slot&, const Place&) { return true; });
  file.cut_off(end_before(place));  // drops what a killed writer left
  for (size_t i = 0; i < entries.size(); ++i) {
    const Packed& entry = entries[i];
    Slot slot = entry.slot;
    slot.body_offset = place.body;
    slot.set_checksum();
    file.write(place.body, entry.body, slot.body_size);
    if (slot.structures) file.write(structures_offset(place), entry.structures, sizeof(PackedStructures));
    file.write(slot_offset(place), &slot, sizeof slot);  // last, since it is what readers go by
    place = after(place, slot);
  }
}

Ids prune_index_file(File& file, const Ids& kept) {
  check_header(file);
  std::vector<uint8_t> zeros;
  const auto wipe = [&](uint64_t offset, size_t size) {
    zeros.resize(std::max(zeros.size(), size));
    file.write(offset, zeros.data(), size);
  };
  Ids held;
  const Place end = walk(file, first_place(), [&](const Slot& slot, const Place& place) {
    if (slot.erased) return true;
    if (holds(kept, slot.id)) {
      held.push_back(slot.id);
      return true;
    }
    wipe(slot.body_offset, slot.body_size);
    wipe(structures_offset(place), sizeof(PackedStructures));
    Slot blank{};
    blank.body_offset = slot.body_offset;
    blank.body_size = slot.body_size;
    blank.erased = 1;
    blank.set_checksum();
    file.write(slot_offset(place), &blank, sizeof blank);
    return true;
  });
  if (end.slot) wipe(structures_offset(end), sizeof(PackedStructures));
  file.cut_off(end_before(end));
  file.sync();
  return held;
}

}  // namespace thenar
