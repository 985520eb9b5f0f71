#include "index/segments.h"

#include <filesystem>

namespace thenar {
namespace {

constexpr int kSegmentSlots = 256;
constexpr uint64_t kStructuresAt = kSegmentSlots * sizeof(Slot);
constexpr uint64_t kBodiesAt = kStructuresAt + kSegmentSlots * sizeof(PackedStructures);

constexpr char kHeader[64] = "THENAR INDEX 9 " THENAR_RELEASE;

[[noreturn]] void stale(const std::string& cause) {
  throw StaleIndex("the index " + cause + "; build it again from its templates");
}

uint64_t slot_offset(const Place& place) { return place.segment + place.slot * sizeof(Slot); }
uint64_t structures_offset(const Place& place) {
  return place.segment + kStructuresAt + place.slot * sizeof(PackedStructures);
}
Place segment_at(uint64_t offset) { return {offset, offset + kBodiesAt, 0}; }
Place first_place() { return segment_at(sizeof kHeader); }
uint64_t end_before(const Place& place) { return place.slot ? place.body : place.segment; }

Place after(const Place& place, const Slot& taken) {
  const uint64_t end = taken.body_offset + taken.body_size;
  return place.slot + 1 == kSegmentSlots ? segment_at(end) : Place{place.segment, end, place.slot + 1};
}

void check_header(const File& file) {
  char found[sizeof kHeader];
  file.read(0, found, sizeof found);
  if (std::memcmp(found, kHeader, sizeof found) != 0) stale("is damaged, or was packed by another release");
}

// Visits the slots from `place` on, until `visit` returns false or they end. Returns the place after the last.
template <class Visit>
Place walk(const File& file, Place place, Visit visit) {
  std::vector<Slot> slots(kSegmentSlots);
  for (uint64_t size = 0;;) {
    // The size is read second, so that it covers whatever a writer has added to these slots.
    if (place.slot == 0 || !size) {
      file.read(place.segment, slots.data(), kStructuresAt);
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

Place last_segment(const File& file) {
  for (Place place = first_place();;) {
    Slot last;
    file.read(place.segment + kStructuresAt - sizeof last, &last, sizeof last);
    if (!last.sound() || last.body_offset < place.body || last.body_offset > file.size()) return place;
    place = segment_at(last.body_offset + last.body_size);
  }
}

void begin_writing(File& file) {
  if (!file.size()) file.write(0, kHeader, sizeof kHeader);
  check_header(file);
}

bool is_sound(const File& file, const Slot& slot, const Place& place) {
  PackedStructures structures;
  std::vector<uint8_t> body(slot.body_size);
  file.read(structures_offset(place), &structures, sizeof structures);
  file.read(slot.body_offset, body.data(), body.size());
  const Packed entry{slot, &structures, body.data(), nullptr};
  return entry.minutiae_are_sound() && (!slot.structures || entry.structures_are_sound());
}

Ids prune(File& file, const Ids& kept, bool verify) {
  begin_writing(file);
  std::vector<uint8_t> zeros;
  const auto wipe = [&](uint64_t offset, size_t size) {
    zeros.resize(std::max(zeros.size(), size));
    file.write(offset, zeros.data(), size);
  };
  Ids held;
  const Place end = walk(file, first_place(), [&](const Slot& slot, const Place& place) {
    if (slot.erased) return true;
    if (holds(kept, slot.id) && (!verify || is_sound(file, slot, place))) {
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

// Others may have the old file mapped, so it is replaced and not cut short.
template <class Work>
auto with_sound_file(const std::string& path, Work work) {
  try {
    File file(path, File::kUpdate);
    return work(file);
  } catch (const StaleIndex&) {
    std::error_code error;
    std::filesystem::remove(std::filesystem::u8path(path), error);
    if (error) throw FileError(path + ": " + error.message());
    File file(path, File::kUpdate);
    return work(file);
  }
}

}  // namespace

void read_segments(const std::string& path, const Ids* wanted, Bookmark& bookmark, Entries& entries) {
  const File file(path, File::kRead);
  check_header(file);
  const bool begun = bookmark.place.segment != 0;
  const Place first = begun ? bookmark.place : first_place();
  if (begun && (file.identity() != bookmark.mapping.identity || file.size() < end_before(first))) stale("was replaced");
  bookmark.place = first;
  bookmark.mapping = file.map(bookmark.mapping);
  size_t left = wanted ? wanted->size() : SIZE_MAX;
  if (!left) return;  // a writer may be busy with the next slot
  std::vector<bool> taken(wanted ? wanted->size() : 0);
  const auto is_first_wanted = [&](uint64_t id) {
    const size_t i = std::lower_bound(wanted->begin(), wanted->end(), id) - wanted->begin();
    if (i == wanted->size() || (*wanted)[i] != id || taken[i]) return false;
    taken[i] = true;
    return true;
  };
  walk(file, first, [&](const Slot& slot, const Place& place) {
    if (slot.erased || (wanted && !is_first_wanted(slot.id))) return true;
    if (slot.body_offset + slot.body_size > bookmark.mapping.capacity) bookmark.mapping = file.map({});
    const auto& bytes = bookmark.mapping.bytes;
    entries.push_back({slot, reinterpret_cast<const PackedStructures*>(bytes.get() + structures_offset(place)),
                       bytes.get() + slot.body_offset, bytes});
    bookmark.place = after(place, slot);
    return --left > 0;
  });
}

void append_to_segments(File& file, const Entries& entries) {
  begin_writing(file);
  Place place = walk(file, last_segment(file), [](const Slot&, const Place&) { return true; });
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

void add_to_segments(const std::string& path, const Entries& entries) {
  with_sound_file(path, [&](File& file) { append_to_segments(file, entries); });
}

Ids keep_in_segments(const std::string& path, const Ids& kept, bool verify) {
  return with_sound_file(path, [&](File& file) { return prune(file, kept, verify); });
}

}  // namespace thenar
