#include "match/calibration.h"

#include <algorithm>
#include <locale>
#include <sstream>

#include "base/error.h"

namespace thenar {
namespace {

constexpr char kHeading[] = "thenar-calibration";
constexpr int kFormatVersion = 1;
constexpr float kLeastRise = 0.02f;  // of the statistic for each point of score; keeps the mapping monotonic

[[noreturn]] void damaged(const std::string& cause) {
  throw Unreadable("the calibration is damaged (" + cause + "); restore it or fit it again");
}

}  // namespace

Context describe(const Template& a, const Template& b, Trust gate) {
  // Each term is held to the range that calibrations are fitted on, so that an odd print gets no odd score.
  const auto size = [](const Template& print) {
    return maths::log(std::clamp<size_t>(print.minutiae().size(), 15, 2000) / 100.f);
  };
  const auto bend = [](const Template& print) { return std::clamp((print.texture().bend - 12) / 10, -0.8f, 1.2f); };
  const auto crowding = [](const Template& print) { return std::clamp(print.texture().crowding, 0.4f, 3.f) - 1.2f; };
  const float palm = palm_likeness(b);
  const float rotation = gate == kRotationOnly;
  const float full = gate == kFullPose;
  const float bare = 0.5f * (!a.has_mask() + !b.has_mask());
  const float palms = palm_likeness(a);
  // clang-format off
  return {1, size(a), size(b), size(a) * size(b), palms, palm, rotation, full, crowding(a), crowding(b),
          bend(a), palm * bend(b), palms * bend(b), full * bend(b), rotation * bend(b),
          bare, bare * palm, bare * palms, bare * (palm - palms) * bend(b), bare * (rotation + full)};
  // clang-format on
}

float Calibration::score(float statistic, const Context& context) const {
  float from = 0;
  float from_score = 0;
  for (size_t k = 0;; ++k) {
    float to = 0;
    for (int i = 0; i < kContextSize; ++i) to += knots[k].weights[i] * context[i];
    if (k) to = std::max(to, from + kLeastRise * (knots[k].score - from_score));
    if (k && (statistic <= to || k + 1 == knots.size()))
      return std::max(from_score + (knots[k].score - from_score) * (statistic - from) / (to - from), 0.f);
    from = to;
    from_score = knots[k].score;
  }
}

bool Calibration::fitted_for(const Parameters& other) const {
  // Gates are part of the context, so turning them off leaves a calibration good.
  return std::all_of(parameter_table().begin(), parameter_table().end(), [&](const ParameterInfo& info) {
    return info.field == &Parameters::gates ||
           static_cast<float>(parameters.*info.field) == static_cast<float>(other.*info.field);
  });
}

bool Calibration::fitted_on(const Extractor& extractor) const {
  return extractor.name.empty() || std::find(extractors.begin(), extractors.end(), extractor) != extractors.end();
}

bool Calibration::fitted_with(const std::string& changes) const {
  const auto same = [&](const Extractor& extractor) { return extractor.changes == changes; };
  return changes.empty() || std::any_of(extractors.begin(), extractors.end(), same);
}

void Calibration::check() const {
  if (knots.size() < 2) damaged("it has fewer than two knots");
  for (size_t k = 0; k < knots.size(); ++k) {
    if (!(knots[k].score >= (k ? knots[k - 1].score + 0.1f : 0) && knots[k].score <= 1000))
      damaged("its scores do not rise");
    for (float weight : knots[k].weights)
      if (!(std::fabs(weight) < 1e4f)) damaged("a weight is out of range");
  }
}

Calibration parse_calibration(const std::string& text) {
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  std::string word;
  int version = 0;
  if (!(in >> word >> version) || word != kHeading)
    throw Unreadable("this is not a Thenar calibration; give the file that fitting one wrote");
  if (version != kFormatVersion)
    throw Unreadable("the calibration has format version " + std::to_string(version) + ", which needs a later Thenar");
  Calibration calibration;
  while (in >> word && word != "end") {
    if (word == "knot") {
      Calibration::Knot& knot = calibration.knots.emplace_back();
      in >> knot.score;
      for (float& weight : knot.weights) in >> weight;
    } else if (word == "extractor") {
      Extractor& extractor = calibration.extractors.emplace_back();
      in >> extractor.name >> extractor.revision >> extractor.changes;
      if (extractor.changes == "-") extractor.changes.clear();
    } else if (double value; word == "parameter" && in >> word >> value) {
      calibration.parameters.set(word, value);
    } else {
      damaged("a line is not a knot, a parameter or an extractor");
    }
  }
  if (!in) damaged("it is cut short, or a number is unreadable");
  if (calibration.extractors.empty()) calibration.extractors.push_back(Extractor::first());
  calibration.check();
  return calibration;
}

}  // namespace thenar
