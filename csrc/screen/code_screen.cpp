#include "screen/code_screen.h"

#include <tuple>

#include "match/warp.h"
#include "screen/summary.h"

namespace thenar {
namespace {

// How likely each form of a mark is, against the stated one.
constexpr float kMirroredShare = 0.5f;
constexpr float kScaleSpread = 0.13f;  // the logarithm of a scale that is half as likely
constexpr float kFirstRank = 4;        // a minutia's chance of a mate falls as one over its rank, counted from this

constexpr float kSureAsNear = 300;  // px from an edge, that the chance of a mate makes up for

// A probe that covers much of a palm has mates enough among this share of its minutiae.
constexpr float kScannedForLargePiece = 0.7f;
constexpr float kScannedForLarge = 0.4f;

constexpr float kSparseSpacing = 69;  // px between minutiae, which is about 50 on a palm

constexpr int kVoters = 64;
constexpr int kPeaks = 6;  // of which a lone pair is not fitted
constexpr int kFits = 3;
constexpr PrefixScan::Effort kToPropose{PrefixScan::kMostSought, 7, 400};

constexpr float kVoteWorth = 0.012f;  // nats, on top of a fit
constexpr float kMirrorCost = 1.5f;   // nats
constexpr float kLargeCost = 2;       // nats; a palm has more places than a finger that fit by chance
constexpr float kNoPeak = -100;
constexpr Parameters kDefaults;

// The screen has fewer voters than the matcher, and so can ask them to agree more closely.
constexpr Parameters kForVotes = [] {
  Parameters p;
  p.survey_stretch = 0.2;
  p.survey_reach = 400;
  p.votes_kept = 0.6;
  return p;
}();

// How far a place in the palm frame lies from the palm's centre, in the direction of one part.
float distance_towards(Part part, float right, float down) {
  if (part == kUpperPart) return -down;
  if (part == kLowerPart) return down;
  return part == kLeftPart ? -right : right;
}

// The nearest first, though a doubtful minutia counts as farther off.
std::vector<Sought> sought_along_inner_edge(const Template& probe, float scale) {
  const Part part = part_of_palm(probe);
  std::vector<uint16_t> indices = most_reliable(probe, kMaxMinutiae);
  std::vector<float> distances(probe.minutiae().size());
  for (uint16_t i : indices) {
    const Minutia& m = probe.minutiae()[i];
    const auto [right, down] = in_palm(m, probe.pose());
    distances[i] = distance_towards(part, right, down) - kSureAsNear * repeats(probe, m);
  }
  std::stable_sort(indices.begin(), indices.end(), [&](uint16_t a, uint16_t b) { return distances[a] < distances[b]; });
  std::vector<Sought> sought;
  for (size_t i = 0; i < std::min<size_t>(indices.size(), PrefixScan::kMostSought / 2); ++i)
    sought.push_back({indices[i], {scale}});
  return sought;
}

// The likeliest first.
std::vector<Sought> choose_sought(const Template& probe, float scale) {
  const size_t most = is_large(probe) ? PrefixScan::kMostSought : PrefixScan::kMostSought / 2;
  const std::vector<uint16_t> reliable = most_reliable(probe, most);
  std::vector<std::pair<float, Sought>> ranked;
  for (Form form : forms_of(probe, kDefaults)) {
    const float off_scale = maths::log(form.scale) / kScaleSpread;
    const float doubt = (1 + off_scale * off_scale) / (form.mirrored ? kMirroredShare : 1);
    for (size_t rank = 0; rank < reliable.size(); ++rank)
      ranked.push_back({(rank + kFirstRank) * doubt, {reliable[rank], {scale * form.scale, form.mirrored}}});
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Sought> sought;
  for (size_t i = 0; i < std::min(ranked.size(), most); ++i) sought.push_back(ranked[i].second);
  return sought;
}

}  // namespace

bool is_sparse(const Template& print) {
  const size_t count = print.minutiae().size();
  if (count < kLeastLargePiece) return false;
  const float spread = scatter_of(print).spread();
  const float area = 2 * static_cast<float>(maths::kPi) * spread * spread;  // as if it were a disc
  return area > count * kSparseSpacing * kSparseSpacing;
}

CodeScreen::CodeScreen(const Template& probe, float scale, Edge edge)
    : probe_(probe),
      edge_(edge),
      sparse_(is_sparse(probe)),
      sought_(edge == kInnerEdge ? sought_along_inner_edge(probe, scale) : choose_sought(probe, scale)),
      scan_(probe, sought_) {
  const Grid grid(probe.minutiae());
  for (int i = 0; i < std::min<int>(effort_for(0).scan.sought, sought_.size()); ++i)
    neighbourhoods_.emplace_back(probe, grid, sought_[i].index, sought_[i].form);
}

// A small print is quick to scan, and anything less than a palm may overlap only a little of a large probe.
CodeScreen::Effort CodeScreen::effort_for(size_t enrolled) const {
  if (edge_ == kInnerEdge) return {{2 * kScannedAtOnce, 0, 2 * kVoters}, kFits};
  if (edge_ == kAnyEdge || (is_large(probe_) && enrolled < kPalmMinutiae))
    return {{PrefixScan::kMostSought, 0, 2 * kVoters}, kFits};
  if (sparse_ && !probe_.source().mark) return {{PrefixScan::kMostSought / 2, 0, 2 * kVoters}, kFits};
  if (enrolled < kLeastLarge && probe_.source().mark) return {{2 * kScannedAtOnce, 3, kVoters}, kFits};
  if (enrolled < kLeastLarge) return {{kScannedAtOnce, 0, kVoters / 2}, 1};
  if (!probe_.source().mark && probe_.minutiae().size() >= kLeastLargePiece) {
    const float share = is_large(probe_) ? kScannedForLarge : kScannedForLargePiece;
    return {{kScannedAtOnce, 0, kVoters, static_cast<int>(share * enrolled)}, kFits};
  }
  return {{kScannedAtOnce, 0, kVoters}, kFits};
}

float CodeScreen::score(const CodedMinutiae& enrolled, Vote& vote) const {
  PrefixPair pairs[PrefixScan::kMostPairs];
  const Effort effort = effort_for(enrolled.count);
  const int count = scan_.find(enrolled, effort.scan, pairs);
  vote.start(count);
  for (const PrefixPair* pair = pairs; pair != pairs + count; ++pair)
    vote.add({sought_[pair->sought].index, pair->enrolled, 1.f * pair->weight},
             neighbourhoods_[pair->sought].laid_on(enrolled.words[pair->enrolled]));
  vote.count(kForVotes);
  float best = kNoPeak;
  for (int peaks = 0, fits = 0; peaks < kPeaks && fits < effort.fits; ++peaks) {
    const std::optional<Vote::Peak> peak = vote.take_peak();
    if (!peak) break;
    if (vote.voters().size() < 2) continue;
    ++fits;
    const PrefixPair& pair = pairs[peak->index];
    const float evidence = neighbourhoods_[pair.sought].fit(probe_, enrolled, vote.voters());
    best = std::max(best, evidence + kVoteWorth * peak->votes - kMirrorCost * sought_[pair.sought].form.mirrored);
  }
  return best - kLargeCost * (enrolled.count >= static_cast<int>(kLeastLarge));
}

void CodeScreen::propose(const CodedMinutiae& enrolled, Proposals& proposals) const {
  PrefixPair pairs[PrefixScan::kMostPairs];
  const int count = scan_.find(enrolled, kToPropose, pairs);
  for (const PrefixPair* pair = pairs; pair != pairs + count; ++pair) {
    const auto [index, form] = sought_[pair->sought];
    proposals[form.mirrored].push_back({{index, pair->enrolled, 1.f * pair->weight}, 1 / form.scale});
  }
  // A pair that is alike at several scales votes once.
  for (std::vector<Proposal>& some : proposals) {
    const auto key = [](const Proposal& one) {
      return std::tuple{one.pair.a, one.pair.b, -one.pair.similarity, one.scale};
    };
    const auto is_same = [](const Proposal& x, const Proposal& y) {
      return x.pair.a == y.pair.a && x.pair.b == y.pair.b;
    };
    std::sort(some.begin(), some.end(), [&](const Proposal& x, const Proposal& y) { return key(x) < key(y); });
    some.erase(std::unique(some.begin(), some.end(), is_same), some.end());
  }
}

}  // namespace thenar
