#include "interface/boundary.h"
#include "template/minutiae_record.h"
#include "template/positions.h"

using namespace thenar;

static_assert(int{kAssumedPpi} == THENAR_PPI_ASSUMED && int{kFullPose} == THENAR_FULL_POSE);

namespace {

constexpr float kAnyWay = 180;  // degrees either way

Pose pose_of(const thenar_pose* pose) {
  if (!pose || !pose->trust) return {};
  const auto code = [](int32_t value) { return static_cast<uint8_t>(value < 0 || value > 255 ? 255 : value); };
  return {Trust{code(pose->trust)}, Hand{code(pose->hand)}, pose->rotation, pose->shift_x, pose->shift_y,
          pose->confidence};
}

Mask mask_of(const thenar_mask* mask, size_t minutiae) {
  if (!mask) return {};
  if (std::min(mask->columns, mask->rows) < 0) throw Error("the mask's size is negative");
  if (std::max(mask->columns, mask->rows) > THENAR_MAX_MASK_BLOCKS)
    throw OverLimit("the mask is over the limit of " + std::to_string(THENAR_MAX_MASK_BLOCKS) + " blocks a side");
  return mask_from_blocks(given(mask->blocks, mask->columns * mask->rows), mask->columns, mask->rows, minutiae);
}

Source source_of(const thenar_source* s) {
  if (!s) return {};
  return {s->width, s->height, s->ppi, s->position, s->quality, PpiSource{s->ppi_source}, s->period, s->mark != 0};
}

Extractor extractor_of(const thenar_source* s) {
  if (!s) return {};
  return {s->extractor ? s->extractor : "", s->revision, s->changes ? s->changes : ""};
}

}  // namespace

std::vector<const Template*> thenar::templates_of(const thenar_template* const* prints, size_t count) {
  given(prints, count);
  std::vector<const Template*> templates(count);
  for (size_t i = 0; i < count; ++i) templates[i] = given(prints[i]);
  return templates;
}

thenar_status thenar_template_assemble(const thenar_minutia* minutiae, size_t count, const thenar_pose* pose,
                                       const thenar_mask* mask, const thenar_source* source, thenar_template** print) {
  return guarded([&] {
    *given(print) = nullptr;
    check_count(count);
    std::vector<Minutia> kept;
    for (const thenar_minutia* m = given(minutiae, count); m != minutiae + count; ++m)
      kept.push_back(make_minutia(m->x, m->y, m->direction, m->kind, m->quality));
    *print = new thenar_template(
        {std::move(kept), mask_of(mask, count), pose_of(pose), source_of(source), extractor_of(source)});
  });
}

thenar_status thenar_template_create(const thenar_minutia* minutiae, size_t count, const thenar_pose* pose,
                                     thenar_template** print) {
  return thenar_template_assemble(minutiae, count, pose, nullptr, nullptr, print);
}

thenar_status thenar_record_views(const void* bytes, size_t size, thenar_view* views, size_t capacity, size_t* count) {
  return guarded([&] {
    *given(count) = 0;
    given(views, capacity != 0);
    const std::vector<RecordView> found = read_record(static_cast<const uint8_t*>(given(bytes, size)), size);
    for (size_t i = 0; i < std::min(capacity, found.size()); ++i) views[i] = {found[i].position, found[i].ppi()};
    *count = found.size();
  });
}

thenar_status thenar_template_from_record(const void* bytes, size_t size, size_t view, double ppi,
                                          thenar_template** print) {
  return guarded([&] {
    *given(print) = nullptr;
    const std::vector<RecordView> views = read_record(static_cast<const uint8_t*>(given(bytes, size)), size);
    if (view >= views.size()) throw Error("the record has no view " + std::to_string(view) + ", counting from 0");
    *print = new thenar_template(views[view].to_template(ppi));
  });
}

thenar_status thenar_template_load(const void* bytes, size_t size, thenar_template** print) {
  return guarded([&] {
    *given(print) = nullptr;
    *print = new thenar_template(from_bytes(static_cast<const uint8_t*>(given(bytes, size)), size));
  });
}

thenar_status thenar_template_save(const thenar_template* print, void* buffer, size_t capacity, size_t* size) {
  return guarded([&] {
    const std::string bytes = to_bytes(*given(print));
    *given(size) = bytes.size();
    if (!buffer) return;
    if (capacity < bytes.size())
      throw Error("the buffer is too small; " + std::to_string(bytes.size()) + " bytes are needed");
    std::memcpy(buffer, bytes.data(), bytes.size());
  });
}

size_t thenar_template_minutiae(const thenar_template* print, thenar_minutia* minutiae, size_t capacity) {
  if (!print) return 0;
  for (size_t i = 0; minutiae && i < std::min(capacity, print->minutiae().size()); ++i) {
    const Minutia& m = print->minutiae()[i];
    minutiae[i] = {1. * m.x, 1. * m.y, m.direction() * (2 * maths::kPi / 65536), m.kind(), m.quality};
  }
  return print->minutiae().size();
}

thenar_pose thenar_template_pose(const thenar_template* print) {
  const Pose p = print ? print->pose() : Pose{};
  return {p.trust, p.hand, p.rotation, p.shift_x, p.shift_y, p.confidence};
}

void thenar_template_free(thenar_template* print) { delete print; }

thenar_source thenar_template_source(const thenar_template* print) {
  if (!print) return {};
  const Source& s = print->source();
  const Extractor& by = print->extractor();
  return {s.width,  s.height,        s.ppi,       s.position,         s.quality, s.ppi_source,
          s.period, by.name.c_str(), by.revision, by.changes.c_str(), s.mark};
}

thenar_hints thenar_template_hints(const thenar_template* print) {
  const Source source = print ? print->source() : Source{};
  const Orientation orientation = source.orientation.value_or(Orientation{0, kAnyWay});
  return {orientation.degrees, orientation.within, source.position};
}

thenar_status thenar_template_with_hints(const thenar_template* print, thenar_hints hints, thenar_template** hinted) {
  return guarded([&] {
    *given(hinted) = nullptr;
    Source source = given(print)->source();
    source.position = hints.position;
    source.orientation = Orientation{hints.orientation, hints.within};
    if (hints.within == kAnyWay) source.orientation.reset();
    *hinted = new thenar_template({print->minutiae(), print->mask(), print->pose(), source, print->extractor(),
                                   print->ridges(), print->unscored()});
  });
}

int thenar_position_shows(int position, int sought) { return (skin_shown(position) & skin_named(sought)) != 0; }

thenar_verdict thenar_verdict_of(int quality, size_t minutiae) { return verdict_of(quality, minutiae); }

thenar_parts thenar_private_parts(const thenar_template* print, uint16_t* waves) {
  const Mask& mask = print->area();
  const std::vector<float>& outline = print->unscored().outline;
  thenar_parts parts{};
  parts.area = {mask.left, mask.top, 1 << mask.shift, mask.columns, mask.rows, mask.bits.data(), print->has_mask()};
  parts.outline = {outline.data(), outline.size() / 2};
  parts.memory = print->memory();
  if (const Ridges ridges = print->ridges()) {
    parts.ridges = {ridges->cell(), ridges->columns(), static_cast<int>(ridges->rows().size()), waves};
    for (int row = 0; waves && row < parts.ridges.rows; ++row)
      for (int column = 0; column < parts.ridges.columns; ++column) *waves++ = ridges->at(column, row).bits;
  }
  return parts;
}

thenar_status thenar_private_with_parts(const thenar_template* print, const thenar_source* source, thenar_ridges grid,
                                        thenar_outline outline, const thenar_template* original,
                                        thenar_template** changed) {
  return guarded([&] {
    Ridges ridges;
    if (grid.cell)
      ridges = std::make_shared<const RidgeMap>(RidgeMap::from_grid(grid.cell, grid.waves, grid.columns, grid.rows));
    const Unscored unscored{{outline.corners, outline.corners + 2 * outline.count},
                            original->unscored().later_sections};
    Source hinted = source_of(source);
    hinted.orientation = original->source().orientation;
    *changed = new thenar_template(
        {print->minutiae(), print->mask(), print->pose(), hinted, extractor_of(source), ridges, unscored});
  });
}
