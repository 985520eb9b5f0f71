#include "base/parameters.h"

#include "base/error.h"

namespace thenar {

const std::vector<ParameterInfo>& parameter_table() {
  static const std::vector<ParameterInfo> table = {
#define THENAR_PARAMETER(name, standard, paper, least, greatest, meaning) \
  {#name, &Parameters::name, standard, paper, least, greatest, meaning},
#include "parameters.def"
#undef THENAR_PARAMETER
  };
  return table;
}

Parameters Parameters::preset(const std::string& name) {
  if (name != "default" && name != "paper")
    throw Error("there is no preset named " + name + "; choose default or paper");
  Parameters parameters;
  for (const ParameterInfo& info : parameter_table())
    parameters.*info.field = name == "paper" ? info.paper : info.standard;
  return parameters;
}

void Parameters::set(const std::string& name, double value) {
  for (const ParameterInfo& info : parameter_table()) {
    if (name != info.name) continue;
    if (!(value >= info.least && value <= info.greatest)) throw Error("parameter " + name + " is out of range");
    this->*info.field = value;
    return;
  }
  throw Error("there is no parameter named " + name);
}

}  // namespace thenar
