#include "match/partial_search.h"

#include "match/growth.h"
#include "match/refinement.h"
#include "match/voting.h"

namespace thenar {
namespace {

// The two prints with the mark among them rescaled or mirrored.
struct Form {
  const Template *a, *b;
  std::shared_ptr<const Template> changed;
  bool mirrored;
};

struct Hypothesis {
  float growth;
  size_t form;
  Pair seed;
};

// The stated form comes first, so that a clear mate needs no other.
std::vector<Form> list_forms(const Template& a, const Template& b, bool as_mark, const Parameters& p, Workspace& work) {
  std::vector<Form> forms{{&a, &b, nullptr, false}};
  if (!as_mark) return forms;
  const bool change_a = a.source().mark;
  const auto add = [&](double scale, bool mirrored) {
    auto changed = work.rescaled_prints.get(change_a ? a : b, static_cast<float>(mirrored ? -scale : scale), p);
    if (changed) forms.push_back({change_a ? changed.get() : &a, change_a ? &b : changed.get(), changed, mirrored});
  };
  for (bool mirrored : {false, true}) {
    if (mirrored) add(1, mirrored);
    double scale = 1;
    for (int step = 0; step < p.mark_steps; ++step) {
      scale *= p.mark_step;
      add(scale, mirrored);
      add(1 / scale, mirrored);
    }
  }
  return forms;
}

void find_shortlist(const Form& form, Trial& trial, double count, const Parameters& p, int threads, Workspace& work) {
  const auto in_a = cylinders_of(*form.a, p);
  const auto in_b = cylinders_of(*form.b, p);
  shortlist(*in_a, *in_b, trial.gate, p.normalise, static_cast<int>(count), threads, work.shortlist, trial.shortlist);
}

// Grows one form's seeds, and returns the best growth.
float grow_seeds(const Form& form, size_t number, const Parameters& p, Workspace& work,
                 std::vector<Hypothesis>& hypotheses) {
  work.pairing.prepare(*form.a, *form.b, p);
  float best = 0;
  for (size_t s = 0; s < work.seeds.size() && best < p.beyond_doubt; ++s) {
    const float growth = grow(work.seeds[s], 1, work);
    best = std::max(best, growth);
    if (work.pairing.pairs().size() >= kFewestPlaced) hypotheses.push_back({growth, number, work.seeds[s]});
  }
  return best;
}

// How much farther apart the paired minutiae lie in `b` than in `a`.
float measured_scale(const Template& a, const Template& b, const std::vector<Pair>& pairs) {
  const auto spread = [&](const Template& print, uint16_t Pair::* side) {
    int64_t x = 0;
    int64_t y = 0;
    int64_t squares = 0;
    for (const Pair& pair : pairs) {
      const Minutia& m = print.minutiae()[pair.*side];
      x += m.x;
      y += m.y;
      squares += m.x * m.x + m.y * m.y;
    }
    return static_cast<double>(squares * static_cast<int64_t>(pairs.size()) - x * x - y * y) + 1;
  };
  return static_cast<float>(std::sqrt(spread(b, &Pair::b) / spread(a, &Pair::a)));
}

bool holds(const Placing& placing, Pair seed) {
  const auto same = [&](const Pair& pair) { return pair.a == seed.a && pair.b == seed.b; };
  return std::any_of(placing.pairs.begin(), placing.pairs.end(), same);
}

}  // namespace

void search_partial(Trial& trial, bool as_mark, const Parameters& p, int threads, Workspace& work) {
  const std::vector<Form> forms = list_forms(*trial.a, *trial.b, as_mark, p, work);
  const size_t seeds = static_cast<size_t>(as_mark ? p.mark_seeds : p.survey_seeds);
  std::vector<Hypothesis> hypotheses;
  hypotheses.reserve(seeds * forms.size());
  float best = 0;
  for (size_t number = 0; number < forms.size() && best < p.beyond_doubt; ++number) {
    const Form& form = forms[number];
    find_shortlist(form, trial, p.survey_pairs, p, threads, work);
    vote_for_seeds(form.a->minutiae(), form.b->minutiae(), trial.shortlist, seeds, p, work);
    best = std::max(best, grow_seeds(form, number, p, work, hypotheses));
  }

  std::stable_sort(hypotheses.begin(), hypotheses.end(),
                   [](const Hypothesis& x, const Hypothesis& y) { return x.growth > y.growth; });
  Pairing& pairing = work.pairing;
  std::vector<Placing>& placings = work.placings;
  size_t best_form = 0;
  for (const Hypothesis& hypothesis : hypotheses) {
    if (placings.size() >= p.survey_reviews || hypothesis.growth < best - p.survey_margin) break;
    const Form& form = forms[hypothesis.form];
    const auto explains = [&](const Placing& known) {
      return known.mirrored == form.mirrored && holds(known, hypothesis.seed);
    };
    if (std::any_of(placings.begin(), placings.end(), explains)) continue;
    pairing.prepare(*form.a, *form.b, p);
    grow(hypothesis.seed, 1, work);
    const float evidence = hypothesis.growth < p.beyond_doubt ? refine(work) : hypothesis.growth;
    if (pairing.pairs().size() < kFewestPlaced) continue;
    const auto weaker = [&](const Placing& known) { return known.statistic < evidence; };
    const auto place = std::find_if(placings.begin(), placings.end(), weaker);
    if (place == placings.begin()) best_form = hypothesis.form;
    const float scale = as_mark ? measured_scale(*trial.a, *trial.b, pairing.pairs()) : 1;
    placings.insert(place, {evidence, scale, form.mirrored, pairing.pairs()});
  }

  const Form& form = forms[best_form];
  find_shortlist(form, trial, p.n_r, p, threads, work);
  relax(form.a->minutiae(), form.b->minutiae(), trial.shortlist, 1, p, work, trial.relaxed);
}

}  // namespace thenar
