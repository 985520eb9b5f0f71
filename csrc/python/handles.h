// The bindings reach the core only through its C interface, so that a wheel holds one copy of it.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "../interface/private.h"

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T, void (*kFree)(T*)>
struct Handle {
  T* raw = nullptr;

  Handle() = default;
  Handle(Handle&& other) noexcept : raw(std::exchange(other.raw, nullptr)) {}
  ~Handle() { kFree(raw); }
  operator T*() const { return raw; }
};

using Template = Handle<thenar_template, thenar_template_free>;
using Matcher = Handle<thenar_matcher, thenar_matcher_free>;
using Index = Handle<thenar_index, thenar_index_free>;
using Templates = std::vector<const Template*>;

// Raises the failure as a ThenarError.
void check(thenar_status status);

// Calls the core with the GIL released.
template <class... Parameters, class... Arguments>
void call(thenar_status (*function)(Parameters...), Arguments&&... arguments) {
  thenar_status status;
  {
    const py::gil_scoped_release unlocked;
    status = function(arguments...);
  }
  check(status);
}

inline std::vector<const thenar_template*> raw(const Templates& prints) {
  std::vector<const thenar_template*> handles;
  for (const Template* print : prints) handles.push_back(print ? print->raw : nullptr);
  return handles;
}

void bind_templates(py::module_& module);
void bind_matching(py::module_& module);
void bind_searching(py::module_& module);
