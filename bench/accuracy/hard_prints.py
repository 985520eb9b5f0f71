"""Prints that are hard to read: `python -m bench.accuracy.hard_prints [--part tuning] [MEASURE...]`."""

import argparse
import itertools
import time

import cv2
import numpy as np
from PIL import Image
from scipy.spatial import KDTree

import thenar
from bench.common.discs import grey
from bench.common.real_data import BINARISED_PPI, data_folder, fingers, identity, palm_pair, unmated_marks
from bench.common.templates import read, score
from thenar.synthesis import Palm

RESIDUES = (0.05, 0.1, 0.2)  # of the ink's contrast
PALM_SEEDS = {"tuning": 7100, "held-out": 9400}
TURNS = (0, 20, 45, 70)  # degrees
SAME_PLACES, SAME_WAY = (8, 3), np.radians(30)  # px, loosely and strictly, and radians, within which a minutia repeats


def pairs_of(name, part, most=None):
    """The first two impressions of each finger."""
    groups = [list(group)[:2] for _, group in itertools.groupby(fingers(name, part), identity)]
    return [group for group in groups if len(group) == 2][:most]


def on_platen(image, shape, left, top=0):
    """The light that passes a print, from 0 to 1, with its paper made white."""
    light = np.ones(shape, np.float32)
    piece = (image / np.quantile(image, 0.95)).clip(0, 1)[: shape[0] - top, : shape[1] - left]
    light[top : top + piece.shape[0], left : left + piece.shape[1]] = piece
    return light


def over_residue(image, earlier, strength, overlap, seed):
    """`overlap` is the share of the earlier print's width that lies under the image."""
    left = round(image.shape[1] - overlap * earlier.shape[1])
    shape = max(len(image), len(earlier)), left + earlier.shape[1]
    light = on_platen(image, shape, 0) * (1 - strength * (1 - on_platen(earlier, shape, left)))
    return (250 * light + np.random.default_rng(seed).normal(0, 2, shape)).clip(0, 255).astype(np.uint8)


def with_hollow(image, centre, radius, left):
    """The image with the ink in a disc faded to the share that is `left`."""
    distance = np.hypot(*(np.indices(image.shape)[::-1] - np.reshape(centre, (2, 1, 1))))
    kept = left + (1 - left) * ((distance - radius) / 60).clip(0, 1)
    paper = np.quantile(image, 0.95)
    return (paper - kept * (paper - image)).round().astype(np.uint8)


def trimmed(image):
    """Without the blank columns at its sides."""
    inked = np.flatnonzero(image.std(0) > 0.5 * image.std(0).max())
    return image[:, inked[0] : inked[-1]]


def scaled(image, factor):
    size = [round(side * factor) for side in image.shape[::-1]]
    return np.asarray(Image.fromarray(image).resize(size, Image.LANCZOS))


def strangers_line(scores):
    scores = np.array(scores)
    counts = ", ".join(f"{(scores >= s).sum()} ({len(scores) / 10 ** (s / 10):.1f})" for s in (30, 40, 50, 60))
    return f"of {len(scores)} strangers, those at 30, 40, 50 and 60 (and promised): {counts}; most {scores.max():.0f}"


def share(flags):
    return f"{sum(flags)} of {len(flags)} ({np.mean(flags):.1%})"


def report_pairs(label, templates):
    mates = [score(*pair) >= 60 for pair in templates]
    found = [(number, template) for number, pair in enumerate(templates) for template in pair if template]
    strangers = [score(a, b) for (i, a), (j, b) in itertools.combinations(found, 2) if i != j] or [0]
    readable = [template is not None for pair in templates for template in pair]
    print(f"{label}: read {share(readable)}; mates match {share(mates)}\n  {strangers_line(strangers)}")


def residue_among(label, people, residues):
    """Each of the people, a pair of images, is scanned over each of the residues."""
    mates = [read(second, ppi=500) for _, second in people]
    clean = [score(read(first, ppi=500), mate) >= 60 for (first, _), mate in zip(people, mates, strict=True)]
    print(f"{label}: with no residue, mates match {share(clean)}")
    for overlap, strength in itertools.product((0, 0.5), RESIDUES):
        strangers, matched = [], []
        for earlier in residues:
            scans = [
                read(over_residue(first, earlier, strength, overlap, seed), ppi=500)
                for seed, (first, _) in enumerate(people)
            ]
            strangers += itertools.starmap(score, itertools.combinations(scans, 2))
            matched += [score(scan, mate) >= 60 for scan, mate in zip(scans, mates, strict=True)]
        print(
            f"  {strength:.0%} {'half under' if overlap else 'beside'}: mates match {share(matched)}; "
            f"strangers {share([found >= 60 for found in strangers])}, at most {max(strangers):.0f}"
        )


def residue(part):
    for name, first, step in (("minex", 0, 7), ("minex", 2, 7), ("minex", 4, 7), ("crossmatch", 0, 2)):
        images = [[trimmed(grey(path)) for path in pair] for pair in pairs_of(name, part)[first::step][:11]]
        residue_among(f"real {name} fingers over synthetic residue", images[:8], [one for one, _ in images[8:]])


def palm_residue(part):
    palms = [Palm(PALM_SEEDS[part], index, "left") for index in range(4)]
    people = [[palm.impression(number).image for number in (1, 2)] for palm in palms[1:]]
    residue_among("synthetic palms", people, [palms[0].impression(1).image])


def is_whorl(image):
    """Whether the flow makes two half turns in the sense of a core."""
    gx, gy = (cv2.Scharr(image, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    doubled = cv2.GaussianBlur(np.dstack([gx * gx - gy * gy, 2 * gx * gy]), (0, 0), 6)[12:-12, 12:-12] @ [1, 1j]
    corners = [doubled[:-1, :-1], doubled[:-1, 1:], doubled[1:, 1:], doubled[1:, :-1]]
    winding = sum(np.angle(after * before.conj()) for before, after in itertools.pairwise([*corners, corners[0]]))
    return (winding > np.pi).sum() >= 2


def binarised(part):
    pairs = pairs_of("sd4-binarised", part)
    templates = [[read(path, ppi=BINARISED_PPI) for path in pair] for pair in pairs]
    report_pairs("real binarised fingers", templates)
    whorls = [any(is_whorl(grey(path)) for path in pair) for pair in pairs]
    report_pairs("the whorls among them (model-labelled)", list(itertools.compress(templates, whorls)))


def altered(label, part, alter):
    for name in ("crossmatch", "minex"):
        templates = [[read(alter(grey(path)), ppi=500) for path in pair] for pair in pairs_of(name, part, 80)]
        report_pairs(f"real {name} fingers {label}", templates)


def shrunk(part):
    altered("shrunk to 0.55", part, lambda image: scaled(image, 0.55))


def strip_of(image, width=100):
    ink = image.std(0) ** 2
    middle = round(np.average(np.arange(len(ink)), weights=ink))
    return image[:, middle - width // 2 : middle + width // 2]


def strips(part):
    altered("cut to strips of 100 px", part, strip_of)


def turned(image, degrees):
    """With the matrix that turned it."""
    side = int(np.hypot(*image.shape))
    matrix = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), degrees, 1)
    matrix[:, 2] += (side - np.array(image.shape[::-1])) / 2
    ground = int(np.median(image))
    return cv2.warpAffine(image, matrix, (side, side), flags=cv2.INTER_CUBIC, borderValue=ground), matrix


def turned_minutiae(image, degrees):
    """Places and directions of a mark that is read at a turn, as they lie in the image."""
    image, matrix = turned(image, degrees)
    template = read(image, mark=True, ppi=500)
    found = template.minutiae if template else np.zeros((0, 3))
    back = cv2.invertAffineTransform(matrix)
    return found[:, :2] @ back[:, :2].T + back[:, 2], found[:, 2] - np.radians(degrees)


def repeated(first, second, reach):
    """How many of the first's minutiae the second has too."""
    near = KDTree(second[0]).query_ball_point(first[0], reach)
    ways = zip(near, first[1], strict=True)
    return sum((np.cos(second[1][others] - way) > np.cos(SAME_WAY)).any() for others, way in ways)


def turns(part):
    marks = unmated_marks(part)
    if part != "tuning":
        marks += sorted((data_folder() / "marks" / "real").glob("*_mark.png"))
    shares = []
    for path in marks:
        readings = [turned_minutiae(grey(path), degrees) for degrees in TURNS]
        pairs = list(itertools.permutations(readings, 2))
        same = np.mean([[repeated(a, b, reach) for reach in SAME_PLACES] for a, b in pairs], 0)
        every = np.mean([len(places) for places, _ in readings])
        shares.append(same / max(every, 1))
        print(f"  {path.stem}: {same[0]:.1f} of {every:.1f} minutiae repeat")
    for reach, mean in zip(SAME_PLACES, np.mean(shares, 0), strict=True):
        print(f"real marks at {len(TURNS)} turns: a mean of {mean:.1%} repeat within {reach} px")


def palm_time(_):
    image = grey(palm_pair()[0])
    times = []
    for _ in range(7):
        started = time.process_time()
        thenar.extract(image)
        times.append(time.process_time() - started)
    print(f"the real palm takes {min(times):.3f} CPU seconds")


MEASURES = {each.__name__: each for each in (residue, palm_residue, binarised, shrunk, strips, turns, palm_time)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=MEASURES, help=", ".join(MEASURES))
    parser.add_argument("--part", choices=list(PALM_SEEDS), default="held-out")
    options = parser.parse_args()
    for name in options.measures:
        MEASURES[name](options.part)
