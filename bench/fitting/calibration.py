"""The shipped calibrations. `fit` rewrites them in csrc; rebuild, and `check` tests them on prints kept out.

Both also need each earlier extractor's templates of the same prints. Make those with Thenar 0.2.0 and 0.3.0:

    python -m bench.fitting.earlier_templates FOLDER     # under each, with a folder of its own
    python -m bench.fitting.calibration fit FOLDER...     # or fit-paper, for that preset
    python -m bench.fitting.calibration check FOLDER...
"""

import functools
import itertools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import thenar
from bench.accuracy import marks
from bench.accuracy.real_marks import mated_marks, turns_and_scales
from bench.common.discs import grey, middle_disc, palm_discs
from bench.common.even_ridges import even_prints
from bench.common.real_data import (
    BINARISED_PPI,
    FINGER_SETS,
    fingers,
    generated_marks,
    identity,
    palm_pair,
    person,
    unmated_marks,
)
from bench.common.templates import read_all
from bench.common.worn import worn_readings
from bench.fitting.earlier_templates import GROUPS, group_sources, load_earlier
from thenar.cli.output import columns
from thenar.model.template import CURRENT_EXTRACTOR
from thenar.training.calibration import fit_calibration, measure
from thenar.training.measures import CASES, measure_pairs
from thenar.training.strangers import MARK_SHARE, PALM_SIZE, Strangers, conditions

SHIPPED = Path(__file__).parents[2] / "csrc" / "match" / "calibrations"
LEVELS = (20, 30, 40, 50, 60)
FIT_PAIRS = {"default": 30_000, "paper": 2_500}  # the most in each set
CHECK_PAIRS = 12_000
EARLIER_SHARE = 0.25
EVEN_SHARE = 0.1
LEFT_HYPOTHENAR = 36
MINEX_SHARE = 3  # its prints give the most real pairs


def sets_of(part, earlier_folders):
    """Each group's conditions: as extracted now, and with each earlier extractor's on one side."""
    for group in GROUPS:
        owners, sources = zip(*group_sources(group, part), strict=True)
        earlier = [load_earlier(folder, part, group, len(sources)) for folder in earlier_folders]
        readings = [reading for reading in zip(owners, read_all(sources), *earlier, strict=True) if all(reading[1:])]
        owners, *extracted = zip(*readings, strict=True)
        owners = np.unique(owners, return_inverse=True)[1]
        forms = (conditions(group, prints, owners, np.random.default_rng(0)) for prints in extracted)
        for now, *befores in zip(*forms, strict=True):
            yield replace(now, share=now.share * (MINEX_SHARE if now.name == "minex: small prints" else 1))
            if "bare" not in now.name:
                yield from mixed(now, befores)
    yield from read_as_marks(part)
    yield from rolled(part)
    yield from even(part)


def mixed(now, befores):
    """Marks and pieces lie on the left, so for those each side takes its turn at being the earlier."""
    share = EARLIER_SHARE * now.share / len(befores)
    for before in befores:
        name = f"{now.name}, {before.right[0].extractor.revision} mixed"
        yield replace(now, name=name, right=before.right, right_owners=before.right_owners, share=share)
        if now.left[0].mark or "cut" in now.name:
            yield replace(now, name=name, left=before.left, left_owners=before.left_owners, share=share)


def rolled(part):
    """Inked fingers, and the same in black and white. Whorls are common among them."""
    for name, ppi in (("sd4", 500), ("sd4-binarised", BINARISED_PPI)):
        paths = fingers(name, part)
        prints = list(zip(map(identity, paths), read_all(paths, ppi=ppi), strict=True))
        strangers = among(name, prints, prints)
        yield replace(strangers, right=strangers.left)
        marks_ = [print_.as_mark() for print_ in strangers.left]
        yield replace(strangers, name=f"{name}, as marks", left=marks_, share=MARK_SHARE)


def even(part):
    prints = list(enumerate(even_prints(part)))
    strangers = among("synthetic: even ridges", prints, prints, EVEN_SHARE)
    yield strangers
    yield replace(strangers, name=f"{strangers.name}, as marks", left=[one.as_mark() for one in strangers.left])


def among(name, left, right, share=1):
    """From pairs of an owner and a template, or None."""
    left, right = ([pair for pair in side if pair[1]] for side in (left, right))
    (left_owners, left), (right_owners, right) = (zip(*side, strict=True) for side in (left, right))
    return Strangers(name, left, right, np.array(left_owners, str), np.array(right_owners, str), share)


def labelled(paths, images=None, mark=False):
    return list(zip(map(identity, paths), read_all(images or paths, mark), strict=True))


def read_as_marks(part):
    cards = labelled(fingers("minex", part))
    generated, clean = zip(*generated_marks(part), strict=True)
    yield among("generated marks", labelled(generated, mark=True), labelled(clean) + cards, 0.3)
    sources, _ = zip(*marks.impressions("tuning" if part == "tuning" else "kept-out"), strict=True)
    yield among(
        "degraded fingers, as marks", labelled(sources, [marks.mark_of(path)[0] for path in sources], True), cards, 0.4
    )
    yield among("real marks", real_marks(part), labelled(fingers("sd4", part)) + cards, 0.8)
    if part == "tuning":
        readings = worn_readings()
        marks_, prints = (
            [(one.skin, one.template) for one in readings if one.template.mark == mark] for mark in (1, 0)
        )
        yield among("worn marks in palms", marks_, [one for one in prints if len(one[1]) >= PALM_SIZE], 0.3)
        # MINEX shares some people with SD4, so their marks are sought among the other sets.
        others = labelled([path for name in FINGER_SETS for path in fingers(name, part)])
        known = {template for _, template in others}
        own = {skin for skin, template in prints if template in known}
        yield among("worn marks", [one for one in marks_ if one[0] not in own], others, 0.4)


def real_marks(part):
    """At several turns and scales. Those with mates are never fitted on."""
    images = [grey(path) for path in unmated_marks(part)]
    if part != "tuning":
        images += [mark for mark, _ in mated_marks().values()]
    views = [view for image in images for view in turns_and_scales(image)]
    return [("a mark", template) for template in read_all(views, mark=True)]


def fit(earlier_folders, preset="default"):
    sets = list(sets_of("tuning", earlier_folders))
    parameters = thenar.Parameters(preset)
    prints = (template for strangers in sets for template in strangers.prints)
    measures = measure(sets, parameters, FIT_PAIRS[preset])
    text = fit_calibration(measures, parameters, prints).text
    (SHIPPED / f"{preset}-{CURRENT_EXTRACTOR.revision}.inc").write_text(f'R"({text})"\n')
    print(dict(zip(CASES, np.bincount(measures.case).tolist(), strict=False)))


def hard_strangers():
    """Each as a name, the templates, and the pairs of them."""
    paths = fingers("minex", "held-out")
    found = [(path, template) for path, template in zip(paths, read_all(paths), strict=True) if template]
    yield (
        "one person's other fingers",
        [
            (a, b)
            for (one, a), (other, b) in itertools.combinations(found, 2)
            if person(one) == person(other) and identity(one) != identity(other)
        ],
    )
    pair = [grey(path) for path in palm_pair()]
    cut = [disc for size, count in ((250, 200), (300, 60), (400, 40)) for disc in palm_discs(pair, 1, size, count, 2)]
    discs = [
        (centre, disc) for (_, centre), disc in zip(cut, read_all([image for image, _ in cut]), strict=True) if disc
    ]
    apart = [(a, b) for (here, a), (there, b) in itertools.combinations(discs, 2) if np.hypot(*(here - there)) > 420]
    yield "discs from elsewhere on the palm", apart[::3]
    mirrored = read_all([image[:, ::-1] for image in pair])
    yield "discs against the mirrored palm", list(itertools.product([disc for _, disc in discs], mirrored))
    rng = np.random.default_rng(2)
    finger_discs = filter(None, read_all([middle_disc(grey(path), 250, rng) for path in paths]))
    yield "finger discs against the palm", list(itertools.product(finger_discs, read_all(pair)))
    halves = read_all([pair[1][:, :900], pair[1][:, 1140:]])
    yield (
        "discs against the palm's other half",
        [(disc, halves[int(centre[0] < 1020)]) for centre, disc in discs if abs(centre[0] - 1020) > 100],
    )


def check(earlier_folders):
    rng = np.random.default_rng(0)
    table = [("Strangers", "Pairs", *(f"over {level} (due)" for level in LEVELS))]
    totals = {}

    def add(name, total, prints, pairs):
        scores = measure_pairs(prints, pairs, thenar.Parameters()).score
        table.append(row(name, scores))
        totals[total] = np.concatenate([totals.get(total, []), scores])

    for strangers in sets_of("held-out", earlier_folders):
        kind = "marks" if strangers.left[0].mark else "prints"
        origin = "synthetic" if strangers.name.startswith("synthetic") else "real"
        form = next((word for word in ("bare", "mixed") if strangers.name.endswith(word)), "")
        pairs = strangers.pairs(CHECK_PAIRS, rng)
        add(strangers.name, f"{origin} {kind} {form}", strangers.prints, pairs)
        if not form and "tiled" not in strangers.name:
            # Most of these lie upright, so the hint is as right as it can be for a stranger.
            hinted = [*(print_.with_orientation(0) for print_ in strangers.left), *strangers.right]
            add(f"{strangers.name}, hinted", f"{origin} {kind} hinted", hinted, pairs)
        if not form and origin == "real" and "tiled" not in strangers.name:
            add(f"{strangers.name}, lean", f"real {kind} lean", [print_.lean() for print_ in strangers.prints], pairs)
    for name, pairs in hard_strangers():
        prints = list(itertools.chain(*pairs))
        indices = np.arange(len(prints)).reshape(-1, 2)
        add(name, "hard strangers", prints, indices)
        add(f"{name}, lean", "hard strangers, lean", [print_.lean() for print_ in prints], indices)
        if "mirrored" not in name:
            some = 2 * min(len(pairs), 2000)
            as_marks = [print_ if k % 2 else print_.as_mark() for k, print_ in enumerate(prints[:some])]
            add(f"{name}, as marks", "hard strangers, as marks", as_marks, indices[: some // 2])
            hinted = [one.with_orientation(0).with_position(LEFT_HYPOTHENAR) if one.mark else one for one in as_marks]
            add(f"{name}, hinted", "hard strangers, hinted", hinted, indices[: some // 2])
    print("\n".join(columns([*table, *(row(f"ALL {name}", scores) for name, scores in sorted(totals.items()))])))


def row(name, scores):
    cells = (f"{(scores >= level).sum()} ({len(scores) * 10 ** (-level / 10):.3g})" for level in LEVELS)
    return name, f"{len(scores):,}", *cells


if __name__ == "__main__":
    {"fit": fit, "fit-paper": functools.partial(fit, preset="paper"), "check": check}[sys.argv[1]](
        list(map(Path, sys.argv[2:]))
    )
