#include "../matcher.h"
#include "../shortlist.h"
#include "arrays.h"

using namespace thenar;

namespace {

using Templates = std::vector<const Template*>;
using Unlocked = py::call_guard<py::gil_scoped_release>;

Parameters make_parameters(const std::map<std::string, double>& values) {
  Parameters parameters;
  for (const auto& [name, value] : values) parameters.set(name, value);
  return parameters;
}

Array<int> pair_rows(const Comparison& result) {
  Array<int> rows({result.pairs.size(), size_t{2}});
  int* out = rows.mutable_data();
  for (const Pair& pair : result.pairs) *out++ = pair.a, *out++ = pair.b;
  return rows;
}

Array<float> score_matrix(const Matcher& matcher, const Templates& probes, const Templates& references, int threads) {
  Array<float> scores({probes.size(), references.size()});
  float* out = scores.mutable_data();
  {
    const py::gil_scoped_release unlocked;
    matcher.score_matrix(probes, references, threads, out);
  }
  return scores;
}

// One row for each row of `pairs`: score, similarity, statistic, support, and then the context.
Array<float> measure(const Matcher& matcher, const Templates& prints, const Array<int>& pairs, int threads) {
  constexpr py::ssize_t kWidth = 4 + kContextSize;
  const auto pair = pairs.unchecked<2>();
  Array<float> rows({pair.shape(0), kWidth});
  float* out = rows.mutable_data();
  const auto pick = [&](int64_t i) {
    const Template *a = prints.at(pair(i, 0)), *b = prints.at(pair(i, 1));
    return b->precedes(*a) ? std::pair{b, a} : std::pair{a, b};
  };
  {
    const py::gil_scoped_release unlocked;
    matcher.compare_each(pair.shape(0), threads, pick, [&](int64_t i, const Comparison& c) {
      const Context context = describe(*pick(i).first, *pick(i).second, c.gate);
      const float values[] = {c.score, c.similarity, c.statistic, c.support};
      std::copy(context.begin(), context.end(), std::copy_n(values, 4, out + i * kWidth));
    });
  }
  return rows;
}

py::tuple cylinder_words(const Matcher& matcher, const Template& print) {
  const std::vector<Cylinder> cylinders = encode_cylinders(print, matcher.parameters());
  Array<int> minutiae(cylinders.size());
  Array<uint64_t> words({cylinders.size(), size_t{kLayers}});
  for (size_t i = 0; i < cylinders.size(); ++i) {
    minutiae.mutable_at(i) = cylinders[i].minutia;
    std::copy_n(cylinders[i].layers.data(), kLayers, words.mutable_data(i));
  }
  return py::make_tuple(minutiae, words);
}

Calibration make_calibration(const std::map<std::string, double>& values, const std::vector<std::pair<float, Context>>& knots) {
  Calibration calibration{make_parameters(values), {}};
  for (const auto& [score, weights] : knots) calibration.knots.push_back({score, weights});
  calibration.check();
  return calibration;
}

}  // namespace

void bind_matching(py::module_& module) {
  module.attr("DEFAULT_THRESHOLD") = kDefaultThreshold;
  module.def("parameter_table", [] {
    py::list rows;
    for (const ParameterInfo& p : parameter_table()) rows.append(py::make_tuple(p.name, p.standard, p.paper, p.least, p.greatest, p.meaning));
    return rows;
  });

  py::class_<Calibration>(module, "Calibration")
      .def(py::init(&make_calibration))
      .def_static("parse", &parse_calibration)
      .def("text", &to_text)
      .def("score", &Calibration::score);

  py::class_<Comparison>(module, "Comparison")
      .def_readonly("score", &Comparison::score)
      .def_readonly("similarity", &Comparison::similarity)
      .def_readonly("skipped", &Comparison::skipped)
      .def_property_readonly("gate", [](const Comparison& c) { return int{c.gate}; })
      .def("pairs", &pair_rows);

  py::class_<Matcher>(module, "Matcher")
      .def(py::init([](const std::map<std::string, double>& values, const Calibration* calibration) {
        return Matcher(make_parameters(values), calibration);
      }))
      .def("calibrated", &Matcher::calibrated)
      .def("compare", [](const Matcher& matcher, const Template& a, const Template& b, int threads) {
        Comparison result;
        matcher.compare(a, b, threads, result);
        return result;
      }, Unlocked())
      .def("sufficient", &Matcher::sufficient, Unlocked())
      .def("score_matrix", &score_matrix)
      .def("measure", &measure)
      .def("cylinders", &cylinder_words)
      .def("build_cylinders", [](const Matcher& matcher, const Template& print) {
        return build_cylinders(print, matcher.parameters()).count;
      }, Unlocked())
      .def("count_gated", [](const Matcher& matcher, const Template& a, const Template& b) {
        const Parameters& p = matcher.parameters();
        return count_gated(*a.cylinders(p), *b.cylinders(p), choose_gate(a.pose(), b.pose(), p));
      });
}
