#pragma once

#include <string>
#include <vector>

namespace thenar {

struct Parameters {
#define THENAR_PARAMETER(name, standard, paper, least, greatest, meaning) double name = standard;
#include "parameters.def"
#undef THENAR_PARAMETER

  // With no seeds to grow, a comparison ends at relaxation, and every stage that Thenar adds is off.
  bool is_paper_matcher() const { return seeds == 0; }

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
