#include "handles.h"

namespace {

const char* error_class(thenar_status status) {
  if (status == THENAR_FILE_ERROR) return "FileError";
  if (status == THENAR_NO_MEMORY) return "OutOfMemoryError";
  if (thenar_last_cause() == THENAR_UNREADABLE) return "UnreadableError";
  if (thenar_last_cause() == THENAR_OVER_LIMIT) return "LimitError";
  return "ThenarError";
}

}  // namespace

void check(thenar_status status) {
  if (status == THENAR_OK) return;
  const char* type = error_class(status);
  const py::object message = py::bytes(thenar_last_error()).attr("decode")("utf-8", "replace");
  py::set_error(py::module_::import("thenar.base.errors").attr(type), message);
  throw py::error_already_set();
}

PYBIND11_MODULE(_core, module) {
  thenar_private_unpin_thread();
  module.attr("VERSION") = thenar_version();
  module.attr("DEFAULT_THRESHOLD") = THENAR_DEFAULT_THRESHOLD;
  module.attr("REVIEW_THRESHOLD") = THENAR_REVIEW_THRESHOLD;
  module.attr("GOOD_QUALITY") = THENAR_GOOD_QUALITY;
  module.attr("USABLE_QUALITY") = THENAR_USABLE_QUALITY;
  module.attr("USABLE_MINUTIAE") = THENAR_USABLE_MINUTIAE;
  module.attr("MAX_MINUTIAE") = THENAR_MAX_MINUTIAE;
  module.attr("MAX_COORDINATE") = THENAR_MAX_COORDINATE;
  module.attr("WAVE_NORMAL_SHIFT") = THENAR_WAVE_NORMAL_SHIFT;
  module.attr("WAVE_PERIOD_SHIFT") = THENAR_WAVE_PERIOD_SHIFT;
  module.attr("WAVE_CLARITY_SHIFT") = THENAR_WAVE_CLARITY_SHIFT;
  module.attr("WAVE_LEAST_PERIOD") = THENAR_WAVE_LEAST_PERIOD;
  module.attr("WAVE_PERIOD_STEP") = THENAR_WAVE_PERIOD_STEP;
  module.attr("WAVE_LEAST_CELL") = THENAR_WAVE_LEAST_CELL;
  module.attr("INTERDIGITAL_ABOVE") = THENAR_INTERDIGITAL_ABOVE;
  module.attr("THENAR_BEYOND") = THENAR_THENAR_BEYOND;
  module.def("available_threads", &thenar_available_threads);
  module.def("available_memory", &thenar_private_available_memory);
  module.def("use_kernel", [](const std::string& name) { check(thenar_use_kernel(name.c_str())); });
  module.def("active_kernel", [] {
    const char* name = nullptr;
    check(thenar_active_kernel(&name));
    return name;
  });
  module.def("available_kernels", [] {
    std::vector<std::string> names;
    while (const char* name = thenar_kernel_at(names.size())) names.push_back(name);
    return names;
  });
  module.def("make_private", [](const std::string& path) { call(thenar_private_make_private, path.c_str()); });
  module.def("parameter_table", [] {
    using namespace pybind11::literals;
    py::list rows;
    for (thenar_parameter t; (t = thenar_parameter_at(rows.size())).name;)
      rows.append(py::dict("name"_a = t.name, "default"_a = t.standard, "paper"_a = t.paper, "least"_a = t.least,
                           "greatest"_a = t.greatest, "meaning"_a = t.meaning));
    return rows;
  });
  bind_templates(module);
  bind_matching(module);
  bind_searching(module);
}
