#include "interface/boundary.h"

using namespace thenar;

std::vector<const Template*> thenar::templates_of(const thenar_template* const* prints, size_t count) {
  given(prints, count);
  std::vector<const Template*> templates(count);
  for (size_t i = 0; i < count; ++i) templates[i] = given(prints[i]);
  return templates;
}

thenar_status thenar_private_template_create(const thenar_minutia* minutiae, size_t count, const thenar_pose* pose,
                                             const thenar_source* s, const uint8_t* blocks, int columns, int rows,
                                             thenar_template** print) {
  return guarded([&] {
    *given(print) = nullptr;
    check_count(count);
    std::vector<Minutia> kept;
    for (const thenar_minutia* m = given(minutiae, count); m != minutiae + count; ++m)
      kept.push_back(make_minutia(m->x, m->y, m->direction, m->kind, m->quality));
    const auto code = [](int32_t value) { return static_cast<uint8_t>(value < 0 || value > 255 ? 255 : value); };
    const Pose placed =
        pose && pose->trust
            ? Pose{Trust{code(pose->trust)}, Hand{code(pose->hand)}, pose->rotation, pose->shift_x, pose->shift_y,
                   pose->confidence}
            : Pose{};
    Source source;
    Extractor extractor;
    if (s) {
      source = {s->width, s->height, s->ppi, s->position, s->quality, PpiSource{s->ppi_source}, s->period};
      extractor = {s->extractor, s->revision, s->changes};
    }
    Mask mask = mask_from_blocks(blocks, columns, rows, count);
    *print = new thenar_template({std::move(kept), std::move(mask), placed, source, std::move(extractor)});
  });
}

thenar_status thenar_template_create(const thenar_minutia* minutiae, size_t count, const thenar_pose* pose,
                                     thenar_template** print) {
  return thenar_private_template_create(minutiae, count, pose, nullptr, nullptr, 0, 0, print);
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
    if (buffer && capacity < bytes.size())
      throw Error("the buffer is too small; " + std::to_string(bytes.size()) + " bytes are needed");
    if (buffer) std::memcpy(buffer, bytes.data(), bytes.size());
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

thenar_source thenar_private_source(const thenar_template* print) {
  const Source& s = print->source();
  const Extractor& by = print->extractor();
  return {s.width,      s.height, s.ppi,           s.position,  s.quality,
          s.ppi_source, s.period, by.name.c_str(), by.revision, by.changes.c_str()};
}

thenar_area thenar_private_area(const thenar_template* print) {
  const Mask& m = print->area();
  return {m.left, m.top, 1 << m.shift, m.columns, m.rows, m.bits.data(), print->has_mask()};
}

size_t thenar_private_memory(const thenar_template* print) { return print->memory(); }
