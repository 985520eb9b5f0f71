#include "descriptors/codes.h"
#include "descriptors/cylinders.h"
#include "interface/boundary.h"
#include "match/stages.h"
#include "search/placement.h"

using namespace thenar;

static_assert(sizeof thenar_measures::context == sizeof(Context));

const Matcher& thenar::matcher_or_default(const thenar_matcher* matcher) {
  static const Matcher standard{Parameters{}};
  return matcher ? *matcher : standard;
}

thenar_status thenar_private_matcher_create(const char* preset, const thenar_setting* settings, size_t count,
                                            const char* calibration, const char* extraction, thenar_matcher** matcher) {
  return guarded([&] {
    *given(matcher) = nullptr;
    given(settings, count);
    Parameters parameters = Parameters::preset(preset ? preset : "default");
    for (size_t i = 0; i < count; ++i) parameters.set(given(settings[i].name), settings[i].value);
    const Calibration own = calibration ? parse_calibration(calibration) : Calibration{};
    *matcher = new thenar_matcher(parameters, calibration ? &own : nullptr, given(extraction));
  });
}

thenar_status thenar_matcher_create(const char* preset, const thenar_setting* settings, size_t count,
                                    const char* calibration, thenar_matcher** matcher) {
  return thenar_private_matcher_create(preset, settings, count, calibration, "", matcher);
}

int thenar_matcher_calibrated_for(const thenar_matcher* matcher, const thenar_template* print) {
  bool calibrated = false;
  guarded([&] { calibrated = matcher_or_default(matcher).calibrations().fit(*given(print)); });
  return calibrated;
}

void thenar_matcher_free(thenar_matcher* matcher) { delete matcher; }

thenar_status thenar_compare(const thenar_matcher* matcher, const thenar_template* a, const thenar_template* b,
                             int threads, thenar_result* result, thenar_pair* pairs, size_t capacity) {
  thenar_fit fit;
  return thenar_compare_with_fit(matcher, a, b, threads, result, pairs, capacity, &fit);
}

thenar_status thenar_compare_with_fit(const thenar_matcher* matcher, const thenar_template* a, const thenar_template* b,
                                      int threads, thenar_result* result, thenar_pair* pairs, size_t capacity,
                                      thenar_fit* fit) {
  return guarded([&] {
    given(result);
    given(pairs, capacity != 0);
    given(fit);
    thread_local Comparison c;
    matcher_or_default(matcher).compare(*given(a), *given(b), thread_count(threads), c);
    *result = {c.score, c.similarity, c.gate, c.skipped, c.pairs.size()};
    *fit = {c.scale, c.mirrored, c.checked()};
    for (size_t i = 0; i < std::min(capacity, c.pairs.size()); ++i) pairs[i] = {c.pairs[i].a, c.pairs[i].b};
  });
}

thenar_status thenar_place(const thenar_template* a, const thenar_template* b, const thenar_pair* pairs, size_t count,
                           const thenar_fit* fit, thenar_placement* placement) {
  return guarded([&] {
    std::vector<Pair> checked(count);
    for (size_t i = 0; i < count; ++i) {
      const auto [in_a, in_b] = given(pairs, count)[i];
      if (std::min(in_a, in_b) < 0 || static_cast<size_t>(in_a) >= given(a)->minutiae().size() ||
          static_cast<size_t>(in_b) >= given(b)->minutiae().size())
        throw Error("a pair names a minutia that is not there");
      checked[i].a = static_cast<uint16_t>(in_a);
      checked[i].b = static_cast<uint16_t>(in_b);
    }
    *given(placement) = place_on(*given(a), *given(b), checked, given(fit)->mirrored, fit->scale);
  });
}

thenar_decision thenar_decide(double score, double threshold, double review, int doubtful) {
  return decide(score, threshold, review, doubtful);
}

thenar_status thenar_sufficient(const thenar_matcher* matcher, const thenar_template* a, const thenar_template* b,
                                float threshold, int* sufficient) {
  return guarded([&] {
    given(sufficient);
    if (std::isnan(threshold)) throw Error("the threshold is not a number");
    *sufficient = matcher_or_default(matcher).sufficient(*given(a), *given(b), threshold);
  });
}

thenar_status thenar_score_matrix(const thenar_matcher* matcher, const thenar_template* const* probes,
                                  size_t probe_count, const thenar_template* const* references, size_t reference_count,
                                  int threads, float* scores) {
  return guarded([&] {
    matcher_or_default(matcher).score_matrix(templates_of(probes, probe_count),
                                             templates_of(references, reference_count), thread_count(threads),
                                             given(scores, probe_count * reference_count));
  });
}

thenar_status thenar_private_measure(const thenar_matcher* matcher, const thenar_template* const* prints,
                                     size_t print_count, const thenar_pair* pairs, size_t count, int threads,
                                     thenar_measures* measures) {
  return guarded([&] {
    const std::vector<const Template*> templates = templates_of(prints, print_count);
    const auto pick = [&](int64_t i) {
      const Template* a = &templates.at(pairs[i].a)->distinct();
      const Template* b = &templates.at(pairs[i].b)->distinct();
      return b->precedes(*a) ? std::pair{b, a} : std::pair{a, b};
    };
    matcher->compare_each(count, threads, pick, [&](int64_t i, const Comparison& c) {
      const Context context = describe(*pick(i).first, *pick(i).second, c.gate);
      thenar_measures& out = measures[i];
      out = {c.score, c.statistic, c.support, c.ridge_statistic, c.kind, {}};
      std::copy(context.begin(), context.end(), out.context);
    });
  });
}

thenar_status thenar_private_cylinders(const thenar_matcher* matcher, const thenar_template* print, int32_t* minutiae,
                                       uint64_t* words, size_t* count) {
  return guarded([&] {
    *count = minutiae ? 0 : build_cylinders(*print, matcher->parameters()).count;
    if (!minutiae) return;
    for (const Cylinder& cylinder : encode_cylinders(*print, matcher->parameters())) {
      minutiae[(*count)++] = cylinder.minutia;
      words = std::copy(cylinder.layers.begin(), cylinder.layers.end(), words);
    }
  });
}

thenar_status thenar_private_codes(const thenar_template* print, const double (*given_frames)[4], size_t count,
                                   uint8_t (*inputs)[kCodeInputs], uint32_t (*codes)[kCodeWords]) {
  return guarded([&] {
    const Surroundings surroundings(*print);
    std::vector<Frame> frames;
    for (size_t i = 0; i < count; ++i) {
      const auto [x, y, direction, scale] = given_frames[i];
      frames.push_back({static_cast<float>(x), static_cast<float>(y), maths::to_angle(direction),
                        static_cast<float>(std::fabs(scale)), scale < 0});
      surroundings.describe(frames.back(), inputs[i]);
    }
    for (const Code& code : encode(surroundings, frames)) std::copy_n(code.words, kCodeWords, *codes++);
  });
}

thenar_status thenar_private_stages(const thenar_matcher* matcher, const thenar_template* a, const thenar_template* b,
                                    void (*take)(void*, const char*, const float*, size_t, size_t), void* context) {
  return guarded([&] {
    for (const StageTable& table : stages_of(*matcher, *a, *b))
      take(context, table.name, table.values.data(), table.values.size() / table.columns, table.columns);
  });
}
