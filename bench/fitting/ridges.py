"""Fits the network of the ridge check on the tuning prints, and writes it into csrc. Rebuild, and then calibrate.

It learns to tell doubtful mates from the strangers that it likes best, each pair by its best placing. No real mark
that has a mate is among them.
"""

import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

import thenar
from bench.accuracy import marks
from bench.accuracy.real_marks import turns_and_scales
from bench.common.discs import grey, palm_discs
from bench.common.drawn_ridges import drawn_pairs
from bench.common.even_ridges import even_prints
from bench.common.real_data import BINARISED_PPI, fingers, generated_marks, identity, palm_pair, unmated_marks
from bench.common.templates import read_all
from bench.common.worn import worn_readings
from thenar.matching.stages import comparison_tables
from thenar.training.codes.readings import PALM_MINUTIAE
from thenar.training.forms import fragment
from thenar.training.integers import in_integers
from thenar.training.measures import UNCHECKED, unscored_matcher

OUTPUT = Path(__file__).parents[2] / "csrc" / "fitted" / "ridges.bin"
SEED = 1
# These are as in csrc/match/ridge_check.cpp.
INPUTS, HIDDEN, OUTPUT_UNIT, MINUTIA_SHARE = 56, 64, 4096, 0.5
SHARED_INPUTS, SHARED_ENOUGH = [48, 41], 96
MOST_FOR_A_PAIR, PAIRS_TO_ALIGN = 10, 1.5

INPUT_UNIT = 32
NATS_AN_OUTPUT = 0.2  # a placing adds up a hundred tiles, so each must move slowly
LOGIT_A_NAT = 1 / 3  # the statistic's nats overstate the odds by about as much as the minutiae's own do
DOUBTFUL = 110  # nats; mates with more than this from their minutiae need no help
HOPELESS = 4  # a mate's loss grows ever more slowly past this, since its placing may be wrong
STRANGER_WEIGHT = 1000  # against the mates; it is the strangers' far tail that matters
ROUNDS, STEPS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 12, 120, 48, 4e-3, 0.05
EVEN_PAIRS, DRAWN = 600, 150  # in the fingers' groups, so that they are held to the same intercepts
BY_MINUTIAE = thenar.Parameters(ridges_below=0)


class Labelled(NamedTuple):
    owner: object
    template: thenar.Template
    whole: thenar.Template  # the print that it was made from, or itself


def labelled(paths, images=None, mark=False, ppi=500):
    """SD4 and its binarised twin have the same fingers."""
    found = zip(paths, read_all(images or paths, mark, ppi), strict=True)
    return [Labelled(identity(path).replace("-binarised", ""), one, one) for path, one in found if one]


def mates_and_strangers(left, right, most_mates, most_strangers, rng):
    """Some people are in two sets under different names, so clear mates among the strangers are left out."""
    same = np.equal.outer(*(np.array([str(one.owner) for one in side]) for side in (left, right)))
    mates, strangers = (
        [(left[i], right[j]) for i, j in rng.permutation(np.argwhere(chosen))[:most]]
        for chosen, most in ((same, most_mates), (~same, most_strangers))
    )
    strangers = [(a, b) for a, b in strangers if not thenar.compare(a.whole, b.whole, parameters=BY_MINUTIAE)]
    return [[(a.template, b.template) for a, b in pairs if a is not b] for pairs in (mates, strangers)]


def worn_tasks(rng):
    readings = worn_readings()
    views = [view for path in unmated_marks("tuning") for view in turns_and_scales(grey(path))]
    real_views = [Labelled("a mark", view, view) for view in read_all(views, mark=True)]
    for palms, strangers in ((False, 9000), (True, 2500)):
        prints = {k: one for k, one in enumerate(readings) if one.source == k}
        prints = {k: one for k, one in prints.items() if (len(one.template) >= PALM_MINUTIAE) == palms}
        made = [one for one in readings if one.template.mark and one.source in prints]
        mates = []
        for mark in made:
            others = [one.template for k, one in prints.items() if one.skin == mark.skin and k != mark.source]
            mates += [(mark.template, others[k]) for k in rng.permutation(len(others))[:2]]
        known = [Labelled(one.skin, one.template, one.template) for one in prints.values()]
        worn = [Labelled(one.skin, one.template, prints[one.source].template) for one in made]
        _, made_up = mates_and_strangers(worn, known, 0, strangers, rng)
        _, real = mates_and_strangers(real_views, known, 0, strangers // 2, rng)
        yield mates, made_up + real


def finger_tasks(rng):
    fvc = labelled([path for name in ("fvc2002-db1", "fvc2002-db3", "fvc2004-db1") for path in fingers(name, "tuning")])
    inked = labelled(fingers("minex", "tuning") + fingers("sd4", "tuning"))
    binarised = labelled(fingers("sd4-binarised", "tuning"), ppi=BINARISED_PPI)
    even = list(itertools.combinations(even_prints("tuning"), 2))
    even = [even[k] for k in rng.permutation(len(even))[:EVEN_PAIRS]]
    drawn_mates, drawn_strangers = drawn_pairs(DRAWN, rng)
    for prints in (fvc, inked + binarised):
        mates, strangers = mates_and_strangers(prints, prints, 2000, 10_000, rng)
        yield mates + drawn_mates[::4], strangers + even + drawn_strangers
    for sizes, count in (((60, 120), 4000), ((120, 220), 1000)):
        prints = fvc + inked
        chosen = [prints[k] for k in rng.integers(len(prints), size=count)]
        pieces = [one._replace(template=fragment(one.whole, rng.uniform(*sizes), rng).as_mark()) for one in chosen]
        mates = [
            (piece.template, others[rng.integers(len(others))])
            for piece in pieces
            if (others := [one.whole for one in prints if one.owner == piece.owner and one.whole is not piece.whole])
        ]
        yield (
            mates,
            mates_and_strangers(pieces, prints, 0, 2 * count, rng)[1]
            + [(a.as_mark(), b) for a, b in even[: count // 4]],
        )


def mark_tasks(rng):
    generated, clean = zip(*generated_marks("tuning"), strict=True)
    sources, mates = zip(*marks.impressions("tuning"), strict=True)
    degraded = labelled(sources, [marks.mark_of(path)[0] for path in sources], mark=True)
    yield mates_and_strangers(labelled(generated, mark=True) + degraded, labelled(clean + mates), 1000, 3000, rng)


def palm_tasks(rng):
    pair = [grey(path) for path in palm_pair()]
    images, centres = zip(*(disc for size in (250, 300) for disc in palm_discs(pair, 0, size, 150, SEED)), strict=True)
    discs = [(centre, disc) for centre, disc in zip(centres, read_all(images), strict=True) if disc]
    mate, *mirrored = read_all([pair[1], *(image[:, ::-1] for image in pair)])
    apart = [(a, b) for (here, a), (there, b) in itertools.combinations(discs, 2) if np.hypot(*(here - there)) > 420]
    in_mirrored = [(disc, palm) for _, disc in discs for palm in mirrored]
    yield [(disc, mate) for _, disc in discs], in_mirrored + [apart[k] for k in rng.permutation(len(apart))[:1500]]


class Placings(NamedTuple):
    """Every checked placing of some pairs. Their tiles lie end to end."""

    pair: torch.Tensor
    base: torch.Tensor  # nats from the minutiae and the form
    most: torch.Tensor  # nats that its pairs allow, less the form's
    first_tile: torch.Tensor  # with one more, for the end
    tiles: torch.Tensor
    pairs: int  # including those with no placing

    @classmethod
    def of(cls, pairs, doubtful=np.inf, parameters=None):
        matcher = unscored_matcher(parameters or thenar.Parameters())
        owners, bases, limits, counts, tiles = [], [], [], [[0]], []
        for number, (a, b) in enumerate(pairs):
            tables = comparison_tables(matcher, a, b)
            checked = tables["placings"]["with_ridges"] > UNCHECKED
            placings = tables["placings"][checked]
            if len(placings) and placings["evidence"].max() < doubtful:
                owners += [number] * len(placings)
                bases.append(MINUTIA_SHARE * placings["evidence"] - placings["form_cost"])
                paired = np.bincount(tables["placed"]["placing"])[checked]
                limits.append(np.float32(MOST_FOR_A_PAIR * (paired - PAIRS_TO_ALIGN)) - placings["form_cost"])
                counts.append(np.bincount(tables["tiles"]["placing"], minlength=len(checked))[checked])
                tiles.append(tables["tiles"]["inputs"])
        columns = (
            np.array(owners),
            *map(np.concatenate, (bases, limits)),
            np.concatenate(counts).cumsum(),
            np.concatenate(tiles),
        )
        return cls(*map(torch.from_numpy, columns), len(pairs))

    def statistics(self, network, chosen):
        counts = self.first_tile[chosen + 1] - self.first_tile[chosen]
        owners = torch.repeat_interleave(counts)
        tiles = torch.arange(len(owners)) + (self.first_tile[chosen] - counts.cumsum(0) + counts)[owners]
        return torch.minimum(self.base[chosen].index_add(0, owners, network(self.tiles[tiles])), self.most[chosen])

    @torch.no_grad()
    def best(self, network):
        """Each pair's best placing, and its statistic."""
        every = torch.cat([self.statistics(network, some) for some in torch.arange(len(self.base)).split(64)])
        highest = torch.full((self.pairs,), -np.inf).scatter_reduce(0, self.pair, every, "amax")
        chosen = torch.nonzero(every == highest[self.pair])[:, 0]
        return chosen, every[chosen]


class TileNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = nn.Linear(INPUTS, HIDDEN)
        self.output = nn.Linear(HIDDEN, 2)
        nn.init.normal_(self.output.weight, 0, 0.02)
        nn.init.constant_(self.output.bias, 1)

    def forward(self, tiles):
        tiles = tiles.float()
        in_favour, against = NATS_AN_OUTPUT * self.output(self.hidden(tiles / INPUT_UNIT - 1).relu()).relu().T
        return in_favour * (tiles[:, SHARED_INPUTS].sum(1) / SHARED_ENOUGH).clamp(max=1) - against

    def folded(self):
        weights, biases, *output = (values.detach().numpy() for values in self.parameters())
        return [(weights / INPUT_UNIT, biases - weights.sum(1)), [NATS_AN_OUTPUT * part for part in output]]


def group_loss(network, group, picked, intercept):
    """Logistic. Strangers are drawn as often as they count, and weighed back."""
    mates, strangers = group
    best_of_mates, best_of_strangers, chances = picked
    drawn = torch.multinomial(chances, BATCH, replacement=True)
    of_mates = mates.statistics(network, best_of_mates[torch.randint(len(best_of_mates), (BATCH,))])
    of_strangers = strangers.statistics(network, best_of_strangers[drawn])
    missed = HOPELESS * torch.log1p(nn.functional.softplus(-LOGIT_A_NAT * of_mates - intercept) / HOPELESS)
    accepted = nn.functional.softplus(LOGIT_A_NAT * of_strangers + intercept) / (chances[drawn] * strangers.pairs)
    return missed.mean() + STRANGER_WEIGHT * accepted.mean()


def pick(network, group, intercept):
    mates, strangers = group
    chosen, statistics = strangers.best(network)
    chances = torch.sigmoid(LOGIT_A_NAT * statistics + intercept.detach()) ** 0.6
    return mates.best(network)[0], chosen, chances / chances.sum()


def fit(groups):
    """Each group of mates and strangers has its own intercept, which the calibration later takes over."""
    torch.manual_seed(SEED)
    network = TileNetwork()
    intercepts = torch.full((len(groups),), -9.0, requires_grad=True)
    parts = [{"params": network.parameters()}, {"params": [intercepts], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(parts, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [LEARNING_RATE, 10 * LEARNING_RATE], ROUNDS * STEPS, pct_start=0.1, anneal_strategy="linear"
    )
    for _ in range(ROUNDS):
        picked = [pick(network, *both) for both in zip(groups, intercepts, strict=True)]
        for _ in range(STEPS):
            sum(group_loss(network, *each) for each in zip(groups, picked, intercepts, strict=True)).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return network


def tasks():
    rng = np.random.default_rng(SEED)
    return [task for make in (worn_tasks, finger_tasks, mark_tasks, palm_tasks) for task in make(rng)]


def exported(network, groups):
    tiles = torch.cat([placings.tiles[::50] for group in groups for placings in group])
    return in_integers(network.folded(), tiles.numpy().astype(float), OUTPUT_UNIT)


def main():
    groups = [(Placings.of(mates, DOUBTFUL), Placings.of(strangers)) for mates, strangers in tasks()]
    OUTPUT.write_bytes(exported(fit(groups), groups))


if __name__ == "__main__":
    main()
