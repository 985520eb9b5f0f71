#include "../template.h"
#include "arrays.h"

using namespace thenar;

namespace {

using PoseFields = std::tuple<uint8_t, uint8_t, float, float, float, float>;
using SourceFields = std::tuple<uint32_t, uint32_t, float, uint8_t, uint8_t, bool>;

// `rows` is (n, 5): x, y, direction, kind and quality.
std::shared_ptr<Template> make_template(const Array<double>& rows, const Array<uint8_t>& blocks, PoseFields pose, SourceFields source) {
  const auto row = rows.unchecked<2>();
  if (row.shape(1) != 5 || blocks.ndim() != 2) throw py::value_error("wrong shape");
  const py::gil_scoped_release unlocked;
  std::vector<Minutia> minutiae(row.shape(0));
  for (py::ssize_t i = 0; i < row.shape(0); ++i)
    minutiae[i] = make_minutia(row(i, 0), row(i, 1), row(i, 2), static_cast<int>(row(i, 3)), static_cast<int>(row(i, 4)));
  Mask mask = mask_from_blocks(blocks.data(), static_cast<int>(blocks.shape(1)), static_cast<int>(blocks.shape(0)), minutiae.size());
  const auto [trust, hand, rotation, x, y, confidence] = pose;
  const auto [width, height, ppi, position, quality, extracted] = source;
  return std::make_shared<Template>(std::move(minutiae), std::move(mask), Pose{Trust{trust}, Hand{hand}, rotation, x, y, confidence},
                                    Source{width, height, ppi, position, quality, extracted});
}

Array<double> minutia_rows(const Template& print) {
  Array<double> rows({print.minutiae().size(), size_t{5}});
  double* out = rows.mutable_data();
  for (const Minutia& m : print.minutiae())
    for (double value : {1. * m.x, 1. * m.y, m.direction() * (2 * maths::kPi / 65536), 1. * m.kind(), 1. * m.quality}) *out++ = value;
  return rows;
}

py::tuple area_cells(const Template& print) {
  const Mask& area = print.area();
  Array<bool> cells({area.rows, area.columns});
  for (int i = 0; i < area.rows * area.columns; ++i) cells.mutable_data()[i] = area.bits[i >> 3] >> (i & 7) & 1;
  return py::make_tuple(area.left, area.top, 1 << area.shift, cells);
}

}  // namespace

void bind_templates(py::module_& module) {
  module.attr("MAX_MINUTIAE") = kMaxMinutiae;
  module.attr("MAX_COORDINATE") = kMaxCoordinate;
  py::class_<Template, std::shared_ptr<Template>>(module, "Template")
      .def(py::init(&make_template))
      .def("__len__", [](const Template& print) { return print.minutiae().size(); })
      .def("rows", &minutia_rows)
      .def("area", &area_cells)
      .def("has_mask", &Template::has_mask)
      .def("memory", &Template::memory)
      .def("pose", [](const Template& print) {
        const Pose& p = print.pose();
        return PoseFields{p.trust, p.hand, p.rotation, p.shift_x, p.shift_y, p.confidence};
      })
      .def("source", [](const Template& print) {
        const Source& s = print.source();
        return SourceFields{s.width, s.height, s.ppi, s.position, s.quality, s.extracted};
      })
      .def("to_bytes", [](const Template& print) { return py::bytes(to_bytes(print)); })
      .def_static("from_bytes", [](std::string_view bytes) {
        return from_bytes(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
      });
}
