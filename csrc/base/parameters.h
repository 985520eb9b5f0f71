#pragma once

#include <string>
#include <vector>

namespace thenar {

struct Parameters {
#define THENAR_PARAMETER(name, standard, paper, least, greatest, meaning) double name = standard;
#include "parameters.def"
#undef THENAR_PARAMETER

  // Both throw for an unknown name, or a value out of range.
  static Parameters preset(const std::string& name);
  void set(const std::string& name, double value);
};

struct ParameterInfo {
  const char* name;
  double Parameters::* field;
  double standard, paper, least, greatest;
  const char* meaning;
};

const std::vector<ParameterInfo>& parameter_table();

}  // namespace thenar
