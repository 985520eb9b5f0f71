#include "match/calibration.h"

#include <algorithm>
#include <locale>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "match/evidence.h"

namespace thenar {
namespace {

constexpr char kHeading[] = "thenar-calibration";
constexpr int kFormatVersion = 3;
constexpr int kFirstContextSize = 20;  // in format 1, which has one table
constexpr const char* kCaseNames[kCaseCount] = {"prints", "fingers", "piece", "mark"};
constexpr const char* kStageNames[kStageCount] = {"minutiae", "ridges"};
constexpr size_t kRepeatSamples = 32;
constexpr float kLeastRise = 0.02f;  // of the statistic for each point of score; keeps the mapping monotonic

[[noreturn]] void damaged(const std::string& cause) {
  throw Unreadable("the calibration is damaged (" + cause + "); restore it or fit it again");
}

void check(const Table& table) {
  const std::vector<Table::Knot>& knots = table.knots;
  if (knots.size() < 2) damaged("it has fewer than two knots");
  for (size_t k = 0; k < knots.size(); ++k) {
    if (!(knots[k].score >= (k ? knots[k - 1].score + 0.1f : 0) && knots[k].score <= 1000))
      damaged("its scores do not rise");
    for (float weight : knots[k].weights)
      if (!(std::fabs(weight) < 1e4f)) damaged("a weight is out of range");
  }
}

Table& table_named(Calibration& calibration, const std::string& kind, const std::string& stage) {
  for (int c = 0; c < kCaseCount; ++c)
    for (int s = 0; s < kStageCount; ++s)
      if (kind == kCaseNames[c] && stage == kStageNames[s]) return calibration.tables[c][s];
  damaged("a table has an unknown name");
}

// Since format 2, only the first table's statistic is unchanged. The parameters of the other stages go with theirs.
void keep_what_still_holds(Calibration& calibration) {
  const Table first = std::exchange(calibration.tables[kPrints][kByMinutiae], {});
  for (auto& stages : calibration.tables)
    for (Table& table : stages) calibration.outdated |= !std::exchange(table, {}).knots.empty();
  calibration.tables[kPrints][kByMinutiae] = first;
  const auto& all = parameter_table();
  const auto is_first_changed = [](const ParameterInfo& info) { return info.field == &Parameters::small_print; };
  for (auto info = std::find_if(all.begin(), all.end(), is_first_changed); info != all.end(); ++info)
    calibration.parameters.*info->field = info->standard;
}

// Over an even sample of the minutiae, so that a palm costs no more than a finger.
float mean_repeats(const Template& print) {
  const size_t count = std::min(print.minutiae().size(), kRepeatSamples);
  float total = 0;
  for (size_t k = 0; k < count; ++k) total += repeats(print, print.minutiae()[k * print.minutiae().size() / count]);
  return total / std::max<size_t>(count, 1);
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
  const float first = 0.5f * ((a.generation() == 1) + (b.generation() == 1));
  const auto reliability = [](const Template& print) { return std::clamp(mean_repeats(print), 0.4f, 0.95f) - 0.7f; };
  // clang-format off
  return {1, size(a), size(b), size(a) * size(b), palms, palm, rotation, full, crowding(a), crowding(b),
          bend(a), palm * bend(b), palms * bend(b), full * bend(b), rotation * bend(b),
          bare, bare * palm, bare * palms, bare * (palm - palms) * bend(b), bare * (rotation + full),
          first, reliability(a), reliability(b)};
  // clang-format on
}

float Table::score(float statistic, const Context& context) const {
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
  return extractor.name.empty() || extractor.generation() == kExaminer ||
         std::find(extractors.begin(), extractors.end(), extractor) != extractors.end();
}

bool Calibration::fitted_with(const std::string& changes) const {
  const auto same = [&](const Extractor& extractor) { return extractor.changes == changes; };
  return changes.empty() || std::any_of(extractors.begin(), extractors.end(), same);
}

Calibration parse_calibration(const std::string& text) {
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  std::string word;
  int version = 0;
  if (!(in >> word >> version) || word != kHeading)
    throw Unreadable("this is not a Thenar calibration; give the file that fitting one wrote");
  if (version < 1 || version > kFormatVersion)
    throw Unreadable("the calibration has format version " + std::to_string(version) + ", which needs a later Thenar");
  Calibration calibration;
  Table* table = &calibration.tables[kPrints][kByMinutiae];
  while (in >> word && word != "end") {
    if (word == "knot") {
      Table::Knot& knot = table->knots.emplace_back();
      in >> knot.score;
      for (int i = 0; i < (version == 1 ? kFirstContextSize : kContextSize); ++i) in >> knot.weights[i];
    } else if (std::string stage; word == "table" && in >> word >> stage) {
      table = &table_named(calibration, word, stage);
    } else if (word == "extractor") {
      Extractor& extractor = calibration.extractors.emplace_back();
      in >> extractor.name >> extractor.revision >> extractor.changes;
      if (extractor.changes == "-") extractor.changes.clear();
    } else if (double value; word == "parameter" && in >> word >> value) {
      calibration.parameters.set(word, value);
    } else {
      damaged("a line is not a table, a knot, a parameter or an extractor");
    }
  }
  if (!in) damaged("it is cut short, or a number is unreadable");
  if (calibration.extractors.empty()) calibration.extractors.push_back(Extractor::first());
  check(calibration.tables[kPrints][kByMinutiae]);
  for (const auto& stages : calibration.tables)
    for (const Table& fitted : stages)
      if (fitted) check(fitted);
  if (version < kFormatVersion) keep_what_still_holds(calibration);
  return calibration;
}

}  // namespace thenar
