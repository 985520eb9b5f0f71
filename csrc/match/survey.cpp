#include "match/survey.h"

#include "descriptors/cylinders.h"
#include "match/growth.h"
#include "match/rescaling.h"
#include "match/review.h"
#include "match/shortlist.h"
#include "match/voting.h"

namespace thenar {
namespace {

// The two prints with the mark among them rescaled or mirrored.
struct Form {
  const Template *a, *b;
  std::shared_ptr<const Template> changed;
  bool mirrored;
};

struct Lead {
  float growth;
  size_t form;
  Pair seed;
};

// The stated form comes first, so that a sure mate needs no other.
void list_forms(const Template& a, const Template& b, bool as_mark, const Parameters& p, std::vector<Form>& forms) {
  forms.assign(1, {&a, &b, nullptr, false});
  if (!as_mark) return;
  const bool change_a = a.source().mark;
  const auto add = [&](double scale, bool mirrored) {
    auto changed = rescaled(change_a ? a : b, static_cast<float>(mirrored ? -scale : scale), p);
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
}

void find_shortlist(const Form& form, Gate gate, double count, const Parameters& p, int threads,
                    std::vector<Pair>& pairs) {
  const auto in_a = cylinders_of(*form.a, p);
  const auto in_b = cylinders_of(*form.b, p);
  shortlist(*in_a, *in_b, gate, p.normalise, static_cast<int>(count), threads, pairs);
}

// Grows one form's seeds, and returns the best growth.
float follow_seeds(const Form& form, size_t number, const std::vector<Pair>& seeds, const Parameters& p,
                   std::vector<Lead>& leads) {
  thread_local Pairing pairing;
  pairing.prepare(*form.a, *form.b, p);
  float best = 0;
  for (size_t s = 0; s < seeds.size() && best < p.beyond_doubt; ++s) {
    const float growth = grow(pairing, seeds[s], 1);
    best = std::max(best, growth);
    if (pairing.pairs().size() >= kFewestPlaced) leads.push_back({growth, number, seeds[s]});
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

void survey(const Template& a, const Template& b, Gate gate, bool as_mark, const Parameters& p, int threads,
            Relaxed& relaxed, std::vector<Placing>& placings) {
  thread_local std::vector<Form> forms;
  thread_local std::vector<Lead> leads;
  thread_local std::vector<Pair> pairs;
  thread_local std::vector<Pair> seeds;
  list_forms(a, b, as_mark, p, forms);
  leads.clear();
  float best = 0;
  for (size_t number = 0; number < forms.size() && best < p.beyond_doubt; ++number) {
    const Form& form = forms[number];
    find_shortlist(form, gate, p.survey_pairs, p, threads, pairs);
    elect(form.a->minutiae(), form.b->minutiae(), pairs, static_cast<size_t>(as_mark ? p.mark_seeds : p.survey_seeds),
          p, seeds);
    best = std::max(best, follow_seeds(form, number, seeds, p, leads));
  }

  std::stable_sort(leads.begin(), leads.end(), [](const Lead& x, const Lead& y) { return x.growth > y.growth; });
  thread_local Pairing pairing;
  size_t best_form = 0;
  placings.clear();
  for (const Lead& lead : leads) {
    if (placings.size() >= p.survey_reviews || lead.growth < best - p.survey_margin) break;
    const Form& form = forms[lead.form];
    const auto explains = [&](const Placing& known) {
      return known.mirrored == form.mirrored && holds(known, lead.seed);
    };
    if (std::any_of(placings.begin(), placings.end(), explains)) continue;
    pairing.prepare(*form.a, *form.b, p);
    grow(pairing, lead.seed, 1);
    const float evidence = lead.growth < p.beyond_doubt ? review(pairing) : lead.growth;
    if (pairing.pairs().size() < kFewestPlaced) continue;
    const auto weaker = [&](const Placing& known) { return known.statistic < evidence; };
    const auto place = std::find_if(placings.begin(), placings.end(), weaker);
    if (place == placings.begin()) best_form = lead.form;
    const float scale = as_mark ? measured_scale(a, b, pairing.pairs()) : 1;
    placings.insert(place, {evidence, scale, form.mirrored, pairing.pairs()});
  }

  const Form& form = forms[best_form];
  find_shortlist(form, gate, p.n_r, p, threads, pairs);
  relax(form.a->minutiae(), form.b->minutiae(), pairs, 1, p, relaxed);
  forms.clear();
}

}  // namespace thenar
