"""The accuracy figures. Usage: python -m bench.accuracy.rates real | synthetic FOLDER"""

import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import thenar
from bench.common.real_data import FINGER_SETS, fingers, identity, palm_pair
from thenar.base.parallel import attempt, in_parallel
from thenar.evaluation.samples import extract_samples
from thenar.evaluation.scoring import Scorer, score_pairs
from thenar.evaluation.summary import percent, summarise_folder
from thenar.extraction.inputs import ReadOptions
from thenar.formats.labels import Sample
from thenar.synthesis import Palm

SEED = 9300
CACHE = Path("build/templates")
PAPER = thenar.Parameters("paper")


def summarised(samples, extracted, parameters):
    scorer = Scorer(parameters)
    scores = score_pairs(samples, extracted, scorer)
    return scores, summarise_folder(scores, scores.trials(), scorer, 60)


def report(label, paths):
    samples = [Sample(path, identity(path)) for path in paths]
    extracted = extract_samples(samples, ReadOptions(), CACHE)
    scores, s = summarised(samples, extracted, thenar.Parameters())
    _, paper = summarised(samples, extracted, PAPER)
    print(
        f"{label}: EER {percent(s['eer'], s['eer_interval'])}, FNMR at zero FMR {s['fnmr_at_zero_fmr']:.2%}, "
        f"at 60: {s['false_non_matches']}/{s['genuine']} missed and {s['false_matches']}/{s['impostor']} false, "
        f"{s['failed']} failed; paper preset {paper['eer']:.2%} / {paper['fnmr_at_zero_fmr']:.2%}",
        flush=True,
    )
    return scores


def quality_counts(scores):
    """Mates and those missed; the same without the worst tenth; prints that match every mate, and their recaptures."""
    templates = [result.template for result in scores.extracted]
    quality = np.array([template.quality if template else 0 for template in templates])
    kept = quality.argsort(kind="stable").argsort() >= len(quality) // 10
    missed = scores.genuine & (scores.matrix < 60)
    both_kept = np.outer(kept, kept)
    faultless = np.flatnonzero(~(missed.any(0) | missed.any(1)) & (quality > 0))
    recaptured = sum(templates[i].verdict == "recapture" for i in faultless)
    counts = scores.genuine, missed, scores.genuine & both_kept, missed & both_kept
    return np.array([*map(np.sum, counts), len(faultless), recaptured])


def real():
    parts = [(name, "all") for name in FINGER_SETS] + [("minex", "tuning"), ("minex", "held-out"), ("sd4", "held-out")]
    counts = [quality_counts(report(f"{name}, {part}", fingers(name, part))) for name, part in parts]
    report("crossmatch, held-out", fingers("crossmatch", "held-out"))
    for label, total in (("The five sets", sum(counts[:5])), ("MINEX and SD4", sum(counts[5:]))):
        print(
            "{}: of {} mates {} are missed; without the worst tenth by quality, of {} {}. "
            "Of {} prints that match all their mates, {} get recapture.".format(label, *total)
        )

    images = [Image.open(path).convert("L") for path in palm_pair()]
    a, b, mirrored = map(thenar.extract, [*images, images[1].transpose(Image.FLIP_LEFT_RIGHT)])
    result, open_gate = thenar.compare(a, b), thenar.Parameters(gates=0)
    print(
        f"Real pair: {len(a)} and {len(b)} minutiae, {len(result.pairs)} pairs, "
        f"score {result.score:.0f}, similarity {result.similarity:.2f}"
    )
    print(
        f"  paper similarity {thenar.compare(a, b, parameters=PAPER).similarity:.2f}; "
        f"mirrored, gates off {thenar.compare(a, mirrored, parameters=open_gate).score:.0f}"
    )
    scores = thenar.score_matrix(real_fragments(images[0]), [b, mirrored])
    print(
        f"Fragments: {(scores[:, 0] >= 60).sum()} of 16 match (least {scores[:, 0].min():.0f}); "
        f"the mirror image scores at most {scores[:, 1].max():.0f}"
    )


def real_fragments(image):
    rng = np.random.default_rng(SEED)
    boxes = [(x - 300, y - 300, x + 300, y + 300) for x in (650, 950, 1250, 1550) for y in (600, 900, 1200, 1500)]
    return [
        thenar.extract(image.crop(box).rotate(rng.uniform(0, 360), Image.BICUBIC, expand=True, fillcolor=255))
        for box in boxes
    ]


def synthetic(folder):
    """Subjects 21 to 80 as THUPALMLAB lays them out, saved as templates, and two latent marks of each palm."""
    folder.mkdir(parents=True, exist_ok=True)

    def make(index):
        palm, stem = Palm(SEED, index), f"{index // 2 + 1}_{'lr'[index % 2]}"
        for number in range(1, 9):
            thenar.extract(palm.impression(number).image).save(folder / f"{stem}_{number}.thenar")
        marks = [palm.impression(number, "latent") for number in (1, 2)]
        return stem, [
            (len(m.minutiae), attempt(lambda m: thenar.extract(m.image, ppi=500, region=m.mask, mark=True), m))
            for m in marks
        ]

    stems, latents = zip(*in_parallel(make, range(40, 160), -1), strict=True)
    subprocess.run(
        [sys.executable, "-m", "thenar", "evaluate", folder, "--protocol", "thupalmlab"],
        check=True,
    )

    scores = report(
        "60 palms x 4", [folder / f"{stem}_{number}.thenar" for stem in stems[:60] for number in range(1, 5)]
    )
    prints = [result.template for result in scores.extracted]
    mates = [(prints[i], prints[j]) for i, j in zip(*np.nonzero(scores.genuine), strict=True)]
    results = [thenar.compare(*pair) for pair in mates]
    print(
        f"  medians: {np.median(list(map(len, prints))):.0f} minutiae, "
        f"{np.median([len(r.pairs) for r in results]):.0f} pairs, "
        f"score {np.median([r.score for r in results]):.0f}, "
        f"similarity {np.median([r.similarity for r in results]):.2f}, "
        f"paper similarity {np.median([thenar.compare(*pair, parameters=PAPER).similarity for pair in mates]):.2f}; "
        f"least mate {scores.matrix[scores.genuine].min():.0f}, "
        f"greatest stranger {scores.matrix[scores.impostor].max():.0f}"
    )

    enrolled, outcomes = [thenar.Template.load(folder / f"{stem}_1.thenar") for stem in stems], []
    for own, marks in enumerate(latents):
        for count, mark in marks:
            row = (
                thenar.score_matrix([mark], enrolled)[0]
                if isinstance(mark, thenar.Template)
                else np.zeros(len(enrolled))
            )
            outcomes.append((count, (row >= row[own]).sum() == 1, row[own] >= 60))
    count, first, matched = np.array(outcomes).T
    for low, high in ((15, 22), (23, 31), (32, 40)):
        chosen = (count >= low) & (count <= high)
        print(
            f"Latent marks of {low} to {high} minutiae ({chosen.sum()}): rank-1 "
            f"{first[chosen].mean():.0%}, match {matched[chosen].mean():.0%}"
        )


if __name__ == "__main__":
    real() if sys.argv[1] == "real" else synthetic(Path(sys.argv[2]))
