#include "../error.h"
#include "../kernels/kernel.h"
#include "../threads.h"
#include "../version.h"
#include "arrays.h"

PYBIND11_MODULE(_core, module) {
  using namespace thenar;
  py::register_local_exception_translator([](std::exception_ptr raised) {
    try {
      if (raised) std::rethrow_exception(raised);
    } catch (const Error& error) {
      py::set_error(py::module_::import("thenar.errors").attr("ThenarError"), error.what());
    }
  });
  module.attr("VERSION") = THENAR_VERSION;
  module.def("available_threads", &available_threads);
  module.def("use_kernel", &use_kernel);
  module.def("active_kernel", [] { return active_kernel().name; });
  module.def("available_kernels", [] {
    std::vector<std::string> names;
    for (const Kernel* kernel : available_kernels()) names.push_back(kernel->name);
    return names;
  });
  bind_templates(module);
  bind_matching(module);
}
