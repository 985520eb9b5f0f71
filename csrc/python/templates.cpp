#include "handles.h"

namespace {

using PoseFields = std::tuple<int, int, float, float, float, float>;
using SourceFields =
    std::tuple<uint32_t, uint32_t, float, uint8_t, uint8_t, uint8_t, float, std::string, uint16_t, std::string, bool>;

// `rows` is (n, 5): x, y, direction, kind and quality.
Template create(const Array<double>& rows, const Array<uint8_t>& blocks, PoseFields pose, SourceFields source) {
  const auto row = rows.unchecked<2>();
  if (row.shape(1) != 5 || blocks.ndim() != 2) throw py::value_error("wrong shape");
  std::vector<thenar_minutia> minutiae;
  for (py::ssize_t i = 0; i < row.shape(0); ++i)
    minutiae.push_back({row(i, 0), row(i, 1), row(i, 2), static_cast<int>(row(i, 3)), static_cast<int>(row(i, 4))});
  const auto placed = std::apply([](auto... fields) { return thenar_pose{fields...}; }, pose);
  const auto& [width, height, ppi, position, quality, ppi_source, period, extractor, revision, changes, mark] = source;
  const thenar_source origin{width,    height,          ppi, position, quality, ppi_source, period, extractor.c_str(),
                             revision, changes.c_str(), mark};
  Template print;
  const thenar_mask mask{blocks.data(), static_cast<int32_t>(blocks.shape(1)), static_cast<int32_t>(blocks.shape(0))};
  call(thenar_template_assemble, minutiae.data(), minutiae.size(), &placed, &mask, &origin, &print.raw);
  return print;
}

size_t count(const Template& print) { return thenar_template_minutiae(print, nullptr, 0); }

Array<double> rows(const Template& print) {
  std::vector<thenar_minutia> minutiae(count(print));
  thenar_template_minutiae(print, minutiae.data(), minutiae.size());
  Array<double> table({minutiae.size(), size_t{5}});
  double* out = table.mutable_data();
  for (const thenar_minutia& m : minutiae)
    for (double value : {m.x, m.y, m.direction, 1. * m.kind, 1. * m.quality}) *out++ = value;
  return table;
}

py::tuple area(const Template& print) {
  const thenar_area a = thenar_private_area(print);
  Array<bool> cells({a.rows, a.columns});
  for (int i = 0; i < a.rows * a.columns; ++i) cells.mutable_data()[i] = a.bits[i >> 3] >> (i & 7) & 1;
  return py::make_tuple(a.left, a.top, a.cell, cells);
}

Array<float> outline(const Template& print) {
  const thenar_area a = thenar_private_area(print);
  return Array<float>({a.corners, size_t{2}}, a.outline);
}

Template with_parts(const Template& print, int cell, const Array<uint16_t>& waves, const Array<float>& outline,
                    const Template& original) {
  if (waves.ndim() != 2) throw py::value_error("wrong shape");
  const thenar_grid grid{cell, static_cast<int>(waves.shape(1)), static_cast<int>(waves.shape(0))};
  Template changed;
  call(thenar_private_with_parts, print, grid, waves.data(), outline.data(), outline.size() / 2, original,
       &changed.raw);
  return changed;
}

Template with_waves(const Template& print, int cell, const Array<uint16_t>& waves) {
  return with_parts(print, cell, waves, outline(print), print);
}

py::tuple waves(const Template& print) {
  const thenar_grid grid = thenar_private_waves(print, nullptr);
  Array<uint16_t> codes({grid.rows, grid.columns});
  thenar_private_waves(print, codes.mutable_data());
  return py::make_tuple(grid.cell, codes);
}

template <auto kWrite>
py::bytes written(const Template& print) {
  size_t size = 0;
  check(kWrite(print, nullptr, 0, &size));
  std::string bytes(size, 0);
  check(kWrite(print, bytes.data(), size, &size));
  return bytes;
}

Template from_bytes(std::string_view bytes) {
  Template print;
  call(thenar_template_load, bytes.data(), bytes.size(), &print.raw);
  return print;
}

Template from_record(std::string_view bytes, size_t view, double ppi) {
  Template print;
  call(thenar_template_from_record, bytes.data(), bytes.size(), view, ppi, &print.raw);
  return print;
}

py::list record_views(std::string_view bytes) {
  size_t count = 0;
  check(thenar_record_views(bytes.data(), bytes.size(), nullptr, 0, &count));
  std::vector<thenar_view> views(count);
  check(thenar_record_views(bytes.data(), bytes.size(), views.data(), views.size(), &count));
  py::list rows;
  for (const thenar_view& view : views) rows.append(py::make_tuple(view.position, view.ppi));
  return rows;
}

}  // namespace

void bind_templates(py::module_& module) {
  module.def("record_views", &record_views);
  py::class_<Template>(module, "Template")
      .def(py::init(&create))
      .def("__len__", &count)
      .def("rows", &rows)
      .def("area", &area)
      .def("waves", &waves)
      .def("outline", &outline)
      .def("with_waves", &with_waves)
      .def("with_parts", &with_parts)
      .def("has_mask", [](const Template& print) { return thenar_private_area(print).is_mask; })
      .def("memory", [](const Template& print) { return thenar_private_memory(print); })
      .def("pose",
           [](const Template& print) {
             const thenar_pose p = thenar_template_pose(print);
             return PoseFields{p.trust, p.hand, p.rotation, p.shift_x, p.shift_y, p.confidence};
           })
      .def("source",
           [](const Template& print) {
             const thenar_source s = thenar_template_source(print);
             return SourceFields{s.width,  s.height,    s.ppi,      s.position, s.quality, s.ppi_source,
                                 s.period, s.extractor, s.revision, s.changes,  s.mark};
           })
      .def("to_bytes", &written<thenar_template_save>)
      .def("content", &written<thenar_private_content>)
      .def_static("from_record", &from_record)
      .def_static("from_bytes", &from_bytes);
}
