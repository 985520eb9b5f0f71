#include "match/stages.h"

#include "match/proposals.h"

namespace thenar {
namespace {

template <class... Values>
void append(StageTable& table, Values... values) {
  (table.values.push_back(static_cast<float>(values)), ...);
}

StageTable pair_table(const char* name, const std::vector<Pair>& pairs, const InOrder& prints) {
  StageTable table{name, 3, {}};
  for (const Pair& pair : pairs) append(table, prints.restored(pair).a, prints.restored(pair).b, pair.similarity);
  return table;
}

void append_tiles(const RidgeCheck& check, size_t placing, bool swapped, StageTable& table) {
  const Overlay& overlay = check.overlay;
  for (const Tile& tile : check.tiles) {
    const WarpNode& first = overlay.node(tile.column, tile.row);
    const WarpNode& last = overlay.node(tile.column + 1, tile.row + 1);
    Point in_first{overlay.left + (tile.column + 0.5f) * Overlay::kTile,
                   overlay.top + (tile.row + 0.5f) * Overlay::kTile};
    Point in_second{(first.x + last.x) / 2, -(first.y + last.y) / 2};
    if (swapped) std::swap(in_first, in_second);
    append(table, placing, in_first.x, in_first.y, in_second.x, in_second.y, tile.evidence);
    table.values.insert(table.values.end(), tile.inputs.begin(), tile.inputs.end());
  }
}

}  // namespace

std::vector<StageTable> stages_of(const Matcher& matcher, const Template& first, const Template& second) {
  const Parameters& p = matcher.parameters();
  const InOrder prints(first, second);
  Workspace work;
  Comparison result;
  matcher.compare(first, second, 1, work, result);

  StageTable gate{"gate", 2, {}};
  const auto gated = count_gated(*cylinders_of(prints.a(), p), *cylinders_of(prints.b(), p), work.stated.gate);
  append(gate, gated[0], gated[1]);

  if (result.kind == kMark && !result.mirrored)
    propose_pairs(prints.a(), prints.b(), {static_cast<int>(p.mark_pairs)}, p, work);
  StageTable proposals{"proposals", 4, {}};
  for (const auto& [pair, scale] : work.proposals)
    append(proposals, prints.restored(pair).a, prints.restored(pair).b, pair.similarity, prints.restored(scale));

  StageTable placings{"placings", 7, {}};
  StageTable placed{"placed", 4, {}};
  StageTable tiles{"tiles", 6 + kTileInputs, {}};
  for (size_t number = 0; number < work.placings.size(); ++number) {
    const Placing& placing = work.placings[number];
    append(placings, prints.restored(placing.scale), placing.mirrored, placing.evidence, placing.with_ridges,
           placing.form_cost, placing.points, number == result.placing);
    for (const Pair& pair : placing.pairs)
      append(placed, number, prints.restored(pair).a, prints.restored(pair).b, pair.similarity);
    if (placing.with_ridges == kUnchecked) continue;
    weigh_ridges(work.pairing, placing, work.ridge_check);
    append_tiles(work.ridge_check, number, prints.swapped, tiles);
  }
  StageTable pairs{"pairs", 3, {}};
  for (const Pair& pair : result.pairs) append(pairs, pair.a, pair.b, pair.similarity);
  return {gate,
          pair_table("shortlist", work.stated.shortlist, prints),
          pair_table("relaxed", work.stated.relaxed.best, prints),
          proposals,
          placings,
          placed,
          pairs,
          tiles};
}

}  // namespace thenar
