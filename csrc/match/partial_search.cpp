#include "match/partial_search.h"

#include "match/hough.h"

namespace thenar {
namespace {

constexpr float kWeightUnit = 1e5f;  // weights are whole numbers, so that their sum is the same in any order

struct Moments {
  int64_t count = 0;
  int64_t x = 0;
  int64_t y = 0;
  int64_t squares = 0;

  void add(const Minutia& m) { *this = {count + 1, x + m.x, y + m.y, squares + m.x * m.x + m.y * m.y}; }
  int64_t scatter() const { return squares * count - x * x - y * y; }  // the variance, times the count squared
};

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

// Sets the workspace's seeds to at most `count` peaks, highest first. Of equals, the more similar pair comes first.
void vote_for_seeds(const std::vector<Minutia>& a, const std::vector<Minutia>& b, const std::vector<Pair>& pairs,
                    size_t count, const Parameters& p, Workspace& work) {
  work.seeds.clear();
  if (pairs.empty()) return;
  const size_t padded = (pairs.size() + kLanes - 1) / kLanes * kLanes;
  work.places.assign(padded, 0);
  work.weights.resize(padded);
  work.votes.resize(padded);
  work.pairs_so_far.assign(a.size(), 0);

  Moments moments;
  for (const Minutia& m : a) moments.add(m);
  const Point centre{1.f * moments.x / moments.count, -1.f * moments.y / moments.count};
  const float spread = std::sqrt(static_cast<float>(moments.scatter())) / moments.count;  // px, root mean square
  const float least_similarity = pairs.back().similarity;
  for (size_t t = 0; t < pairs.size(); ++t) {
    const Alignment alignment = Alignment::of(a[pairs[t].a], b[pairs[t].b], 1);
    const Point at = alignment.to_b(centre);
    work.places[t] = place::pack(nearest_pixel(at.x) >> 3, nearest_pixel(at.y) >> 3, alignment.angle >> 8);
    // A crowded cylinder is like every other crowded one, so each further pair of the same minutia counts for less.
    const float share = 1 / (1 + static_cast<float>(p.vote_fatigue) * work.pairs_so_far[pairs[t].a]++);
    work.weights[t] = 1 + static_cast<int32_t>(kWeightUnit * share * (pairs[t].similarity - least_similarity));
  }
  int32_t* const votes = work.votes.data();
  Hough hough(work.places.data(), work.weights.data(), static_cast<int>(pairs.size()),
              p.survey_shift + p.survey_stretch * spread, static_cast<uint32_t>(p.survey_turn * 256 / 360), votes);
  while (work.seeds.size() < count) {
    const int peak = static_cast<int>(std::max_element(votes, votes + pairs.size()) - votes);
    if (!votes[peak]) break;
    work.seeds.push_back(pairs[peak]);
    hough.suppress(peak);
  }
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
  Moments in_a;
  Moments in_b;
  for (const Pair& pair : pairs) {
    in_a.add(a.minutiae()[pair.a]);
    in_b.add(b.minutiae()[pair.b]);
  }
  return static_cast<float>(std::sqrt((in_b.scatter() + 1.0) / (in_a.scatter() + 1.0)));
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
  relax(*form.a, *form.b, trial.shortlist, 1, p, work, trial.relaxed);
}

}  // namespace thenar
