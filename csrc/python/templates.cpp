#include "handles.h"

namespace {

using namespace pybind11::literals;

// A thenar_source that owns its strings.
struct Source : thenar_source {
  std::string extractor_name, changed;

  explicit Source(const thenar_source& source = {})
      : thenar_source(source),
        extractor_name(source.extractor ? source.extractor : ""),
        changed(source.changes ? source.changes : "") {}

  thenar_source borrowed() const {
    thenar_source source = *this;
    source.extractor = extractor_name.c_str();
    source.changes = changed.c_str();
    return source;
  }
};

struct Area : thenar_area {
  Array<bool> cells;
};

// `rows` is (n, 5): x, y, direction, kind and quality.
Template create(const Array<double>& rows, const Array<uint8_t>& blocks, const thenar_pose& pose,
                const Source& source) {
  const auto row = rows.unchecked<2>();
  if (row.shape(1) != 5 || blocks.ndim() != 2) throw py::value_error("wrong shape");
  std::vector<thenar_minutia> minutiae;
  for (py::ssize_t i = 0; i < row.shape(0); ++i)
    minutiae.push_back({row(i, 0), row(i, 1), row(i, 2), static_cast<int>(row(i, 3)), static_cast<int>(row(i, 4))});
  const thenar_source origin = source.borrowed();
  const thenar_mask mask{blocks.data(), static_cast<int32_t>(blocks.shape(1)), static_cast<int32_t>(blocks.shape(0))};
  Template print;
  call(thenar_template_assemble, minutiae.data(), minutiae.size(), &pose, &mask, &origin, &print.raw);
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

thenar_parts parts(const Template& print) { return thenar_private_parts(print, nullptr); }

Area area(const Template& print) {
  const thenar_area a = parts(print).area;
  Array<bool> cells({a.rows, a.columns});
  for (int i = 0; i < a.rows * a.columns; ++i) cells.mutable_data()[i] = a.bits[i >> 3] >> (i & 7) & 1;
  return {a, cells};
}

Array<uint16_t> waves(const Template& print) {
  const thenar_ridges grid = parts(print).ridges;
  Array<uint16_t> codes({grid.rows, grid.columns});
  thenar_private_parts(print, codes.mutable_data());
  return codes;
}

Array<float> outline(const Template& print) {
  const thenar_outline outline = parts(print).outline;
  return Array<float>({outline.count, size_t{2}}, outline.corners);
}

Template with_parts(const Template& print, const Source& source, int wave_cell, Array<uint16_t> waves,
                    const Array<float>& outline, const Template& original) {
  if (waves.ndim() != 2) throw py::value_error("wrong shape");
  const thenar_source origin = source.borrowed();
  const thenar_ridges ridges{wave_cell, static_cast<int>(waves.shape(1)), static_cast<int>(waves.shape(0)),
                             const_cast<uint16_t*>(waves.data())};
  const thenar_outline corners{outline.data(), static_cast<size_t>(outline.size() / 2)};
  Template changed;
  call(thenar_private_with_parts, print, &origin, ridges, corners, original, &changed.raw);
  return changed;
}

Template with_hints(const Template& print, thenar_hints hints) {
  Template hinted;
  call(thenar_template_with_hints, print, hints, &hinted.raw);
  return hinted;
}

// `frames` is (n, 4). Returns the network's inputs, and the codes.
py::tuple codes(const Template& print, const Array<double>& frames) {
  const size_t count = frames.size() / 4;
  Array<uint8_t> inputs({count, size_t{896}});
  Array<uint32_t> words({count, size_t{4}});
  call(thenar_private_codes, print, reinterpret_cast<const double (*)[4]>(frames.data()), count,
       reinterpret_cast<uint8_t (*)[896]>(inputs.mutable_data()),
       reinterpret_cast<uint32_t (*)[4]>(words.mutable_data()));
  return py::make_tuple(inputs, words);
}

py::bytes to_bytes(const Template& print) {
  constexpr size_t kUsuallyEnough = 1 << 16;  // asking for the size would take as long as writing
  std::string bytes(kUsuallyEnough, 0);
  size_t size = 0;
  if (thenar_template_save(print, bytes.data(), bytes.size(), &size) != THENAR_OK) {
    bytes.resize(size);
    check(thenar_template_save(print, bytes.data(), size, &size));
  }
  return {bytes.data(), size};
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

std::vector<thenar_view> record_views(std::string_view bytes) {
  size_t count = 0;
  check(thenar_record_views(bytes.data(), bytes.size(), nullptr, 0, &count));
  std::vector<thenar_view> views(count);
  check(thenar_record_views(bytes.data(), bytes.size(), views.data(), views.size(), &count));
  return views;
}

}  // namespace

void bind_templates(py::module_& module) {
  module.def("record_views", &record_views);
  module.def("position_shows", [](int position, int sought) { return thenar_position_shows(position, sought) != 0; });
  module.def("verdict_of", [](int quality, size_t minutiae) { return int{thenar_verdict_of(quality, minutiae)}; });

  py::class_<thenar_view>(module, "View")
      .def_readonly("position", &thenar_view::position)
      .def_readonly("ppi", &thenar_view::ppi);
  py::class_<thenar_pose>(module, "Pose")
      .def(py::init<int32_t, int32_t, float, float, float, float>(), py::kw_only(), "trust"_a = 0, "hand"_a = 0,
           "rotation"_a = 0, "shift_x"_a = 0, "shift_y"_a = 0, "confidence"_a = 0)
      .def_readonly("trust", &thenar_pose::trust)
      .def_readonly("hand", &thenar_pose::hand)
      .def_readonly("rotation", &thenar_pose::rotation)
      .def_readonly("shift_x", &thenar_pose::shift_x)
      .def_readonly("shift_y", &thenar_pose::shift_y)
      .def_readonly("confidence", &thenar_pose::confidence);
  py::class_<Source>(module, "Source")
      .def(py::init<>())
      .def_readwrite("width", &Source::width)
      .def_readwrite("height", &Source::height)
      .def_readwrite("ppi", &Source::ppi)
      .def_readwrite("position", &Source::position)
      .def_readwrite("quality", &Source::quality)
      .def_readwrite("ppi_source", &Source::ppi_source)
      .def_readwrite("period", &Source::period)
      .def_readwrite("extractor", &Source::extractor_name)
      .def_readwrite("revision", &Source::revision)
      .def_readwrite("changes", &Source::changed)
      .def_readwrite("mark", &Source::mark);
  py::class_<thenar_hints>(module, "Hints")
      .def_readwrite("orientation", &thenar_hints::orientation)
      .def_readwrite("within", &thenar_hints::within);
  py::class_<Area>(module, "Area")
      .def_readonly("left", &Area::left)
      .def_readonly("top", &Area::top)
      .def_readonly("cell", &Area::cell)
      .def_readonly("cells", &Area::cells);

  py::class_<Template>(module, "Template")
      .def(py::init(&create))
      .def("__len__", &count)
      .def("rows", &rows)
      .def("pose", [](const Template& print) { return thenar_template_pose(print); })
      .def("source", [](const Template& print) { return Source(thenar_template_source(print)); })
      .def("hints", [](const Template& print) { return thenar_template_hints(print); })
      .def("with_hints", &with_hints)
      .def("area", &area)
      .def("has_mask", [](const Template& print) { return parts(print).area.is_mask; })
      .def("wave_cell", [](const Template& print) { return parts(print).ridges.cell; })
      .def("waves", &waves)
      .def("outline", &outline)
      .def("codes", &codes)
      .def("memory", [](const Template& print) { return parts(print).memory; })
      .def("with_parts", &with_parts, py::kw_only(), "source"_a, "wave_cell"_a, "waves"_a, "outline"_a, "original"_a)
      .def("to_bytes", &to_bytes)
      .def_static("from_record", &from_record)
      .def_static("from_bytes", &from_bytes);
}
