#include "handles.h"

namespace {

struct Comparison : thenar_result, thenar_fit {
  std::vector<thenar_pair> matched;
};

Matcher create(const std::map<std::string, double>& values, const std::optional<std::string>& calibration,
               const std::string& extraction) {
  std::vector<thenar_setting> settings;
  for (const auto& [name, value] : values) settings.push_back({name.c_str(), value});
  Matcher matcher;
  check(thenar_private_matcher_create(nullptr, settings.data(), settings.size(),
                                      calibration ? calibration->c_str() : nullptr, extraction.c_str(), &matcher.raw));
  return matcher;
}

Comparison compare(const Matcher& matcher, const Template& a, const Template& b, int threads) {
  thread_local std::vector<thenar_pair> pairs(THENAR_MAX_MINUTIAE);
  Comparison result{};
  call(thenar_compare_with_fit, matcher, a, b, threads, &result, pairs.data(), pairs.size(), &result);
  result.matched.assign(pairs.begin(), pairs.begin() + result.pairs);
  return result;
}

thenar_placement place(const Comparison& result, const Template& a, const Template& b) {
  thenar_placement placement;
  check(thenar_place(a, b, result.matched.data(), result.matched.size(), &result, &placement));
  return placement;
}

bool sufficient(const Matcher& matcher, const Template& a, const Template& b, float threshold) {
  int enough = 0;
  call(thenar_sufficient, matcher, a, b, threshold, &enough);
  return enough;
}

Array<float> score_matrix(const Matcher& matcher, const Templates& probes, const Templates& references, int threads) {
  Array<float> scores({probes.size(), references.size()});
  call(thenar_score_matrix, matcher, raw(probes).data(), probes.size(), raw(references).data(), references.size(),
       threads, scores.mutable_data());
  return scores;
}

// `pairs` is (n, 2): indices into `prints`.
Array<thenar_measures> measure(const Matcher& matcher, const Templates& prints, const Array<int32_t>& pairs,
                               int threads) {
  Array<thenar_measures> rows(pairs.size() / 2);
  call(thenar_private_measure, matcher, raw(prints).data(), prints.size(),
       reinterpret_cast<const thenar_pair*>(pairs.data()), pairs.size() / 2, threads, rows.mutable_data());
  return rows;
}

py::tuple cylinders(const Matcher& matcher, const Template& print) {
  size_t count = thenar_template_minutiae(print, nullptr, 0);
  std::vector<int32_t> minutiae(count + 1);
  std::vector<uint64_t> words(5 * count + 1);
  call(thenar_private_cylinders, matcher, print, minutiae.data(), words.data(), &count);
  return py::make_tuple(Array<int32_t>(count, minutiae.data()), Array<uint64_t>({count, size_t{5}}, words.data()));
}

py::dict stages(const Matcher& matcher, const Template& a, const Template& b) {
  py::dict tables;
  const auto take = [](void* context, const char* name, const float* values, size_t rows, size_t columns) {
    (*static_cast<py::dict*>(context))[name] = Array<float>({rows, columns}, values);
  };
  check(thenar_private_stages(matcher, a, b, take, &tables));
  return tables;
}

}  // namespace

void bind_matching(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(thenar_measures, score, statistic, support, ridge_statistic, kind, context);
  module.def("decide", [](double score, double threshold, double review, bool doubtful) {
    return int{thenar_decide(score, threshold, review, doubtful)};
  });
  py::class_<Comparison>(module, "Comparison")
      .def_readonly("score", &Comparison::score)
      .def_readonly("similarity", &Comparison::similarity)
      .def_readonly("scale", &Comparison::scale)
      .def_readonly("mirrored", &Comparison::mirrored)
      .def_readonly("ridges_checked", &Comparison::ridges_checked)
      .def_readonly("skipped", &Comparison::skipped)
      .def_readonly("gate", &Comparison::gate)
      .def("matrix",
           [](const Comparison& c, const Template& a, const Template& b) {
             const thenar_placement placement = place(c, a, b);
             return Array<double>({2, 3}, &placement.matrix[0][0]);
           })
      .def("pairs", [](const Comparison& c) {
        return Array<int32_t>({c.pairs, size_t{2}}, reinterpret_cast<const int32_t*>(c.matched.data()));
      });

  py::class_<Matcher>(module, "Matcher")
      .def(py::init(&create), py::arg("values"), py::arg("calibration"), py::arg("extraction") = "")
      .def("calibrated_for", [](const Matcher& matcher,
                                const Template& print) { return thenar_matcher_calibrated_for(matcher, print) != 0; })
      .def("compare", &compare)
      .def("sufficient", &sufficient)
      .def("score_matrix", &score_matrix)
      .def("measure", &measure)
      .def("cylinders", &cylinders)
      .def("build_cylinders",
           [](const Matcher& matcher, const Template& print) {
             size_t count = 0;
             call(thenar_private_cylinders, matcher, print, nullptr, nullptr, &count);
             return count;
           })
      .def("stages", &stages);
}
