#include "handles.h"

namespace {

const char* error_class(thenar_status status) {
  if (status == THENAR_STALE_INDEX) return "StaleIndexError";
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
  module.attr("VERSION") = thenar_version();
  module.attr("DEFAULT_THRESHOLD") = THENAR_DEFAULT_THRESHOLD;
  module.attr("MAX_MINUTIAE") = THENAR_MAX_MINUTIAE;
  module.attr("MAX_COORDINATE") = THENAR_MAX_COORDINATE;
  module.attr("WAVE_NORMAL_SHIFT") = THENAR_WAVE_NORMAL_SHIFT;
  module.attr("WAVE_PERIOD_SHIFT") = THENAR_WAVE_PERIOD_SHIFT;
  module.attr("WAVE_CLARITY_SHIFT") = THENAR_WAVE_CLARITY_SHIFT;
  module.attr("WAVE_LEAST_PERIOD") = THENAR_WAVE_LEAST_PERIOD;
  module.attr("WAVE_PERIOD_STEP") = THENAR_WAVE_PERIOD_STEP;
  module.attr("WAVE_LEAST_CELL") = THENAR_WAVE_LEAST_CELL;
  module.def("available_threads", &thenar_private_threads);
  module.def("use_kernel", [](const std::string& name) { check(thenar_private_use_kernel(name.c_str())); });
  module.def("active_kernel", [] {
    const char* name = nullptr;
    check(thenar_active_kernel(&name));
    return name;
  });
  module.def("available_kernels", [] {
    std::vector<std::string> names;
    while (const char* name = thenar_private_kernel(names.size())) names.push_back(name);
    return names;
  });
  module.def("parameter_table", [] {
    py::list rows;
    for (thenar_parameter t; (t = thenar_parameter_at(rows.size())).name;)
      rows.append(py::make_tuple(t.name, t.standard, t.paper, t.least, t.greatest, t.meaning));
    return rows;
  });
  bind_templates(module);
  bind_matching(module);
  bind_searching(module);
}
