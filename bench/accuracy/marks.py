"""Search synthetic marks, made of real fingers and real clutter.

Usage: python -m bench.accuracy.marks [kept-out|tuning]

This degrader shares nothing with the one that trains the reader. Its severity is fixed: changing it voids the figures.
"""

import argparse
import functools
import itertools
import time
import zlib
from collections import Counter

import cv2
import numpy as np
from PIL import Image

import thenar
from bench.accuracy import cards
from bench.common import real_data
from bench.common.templates import read_kept

SIDE = 800
MATCH = 60
TUNING_FINGERS = 115  # about as many as are kept out, so that rank 1 is as hard to reach
Y, X = np.indices((SIDE, SIDE), np.float32)

HALF_WIDTH = (120, 170)  # px, of the patch that touched; it is a quarter longer than wide
CONTRAST = (0.3, 0.6)  # the share of the light that the darkest ridges take
SCRAPS = (4, 8)  # how many pieces of writing and print, the upper bound left out
LIGHT_ON_DARK = 0.2

# Skin-free parts of the card: image, left, top, right and bottom.
PAPER = [(5, 570, 80, 770, 620), (10, 490, 80, 770, 620), (1, 70, 260, 195, 620), (9, 410, 80, 670, 600)]
WRITING = [
    (11, 50, 80, 415, 620),
    (11, 130, 400, 490, 630),
    (12, 80, 95, 412, 305),
    (13, 90, 85, 392, 298),
    (14, 1130, 0, 1560, 350),
    (14, 10, 40, 270, 300),
    (9, 340, 590, 630, 740),
]
PRINTING = [
    (1, 100, 0, 700, 92),
    (2, 130, 10, 800, 80),
    (6, 20, 5, 700, 80),
    (8, 130, 15, 640, 80),
    (10, 120, 15, 640, 80),
    (11, 60, 15, 770, 62),
    (10, 350, 610, 750, 670),
]


def noise(rng, size):
    """Smooth noise of about unit deviation, with features of that size in px."""
    count = int(SIDE / size) + 2
    return cv2.resize(rng.standard_normal((count, count), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def blur(image, sigma):
    return cv2.GaussianBlur(image, (0, 0), sigma)


def ramp(values):
    return np.clip(values, 0, 1)


def place(image, pivot, target, degrees, scale=1.0, border=cv2.BORDER_CONSTANT):
    """`image` turned about `pivot`, which lands on `target` in the mark's frame."""
    matrix = cv2.getRotationMatrix2D(tuple(map(float, pivot)), degrees, scale)
    matrix[:, 2] += np.subtract(target, pivot)
    return cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=border)


@functools.cache
def scrap(number, left, top, right, bottom):
    """The darkness of a part of the card, from 0 to 1, with any skin left out."""
    window = np.s_[top:bottom, left:right]
    grey = cards.images(cards.CARD)[number][window].astype(np.float32)
    return ramp(1 - grey / np.percentile(grey, 85)) * ~cards.skin(cards.CARD, number)[window]


def ground(rng, centre):
    """The share of light that the surface returns. The first two scraps lie across the mark, the rest anywhere."""
    paper = scrap(*PAPER[rng.integers(len(PAPER))])
    grain = place(paper, (0, 0), rng.uniform(0, SIDE, 2), rng.uniform(0, 360), border=cv2.BORDER_REFLECT)
    light = 1 - ramp(grain * rng.uniform(0.8, 1.8))
    slant = rng.uniform(0, 360)
    for index in range(rng.integers(*SCRAPS)):
        target = centre + rng.uniform(-130, 130, 2) if index < 2 else rng.uniform(50, SIDE - 50, 2)
        if index % 2:
            piece = scrap(*WRITING[rng.integers(len(WRITING))])
            degrees, scale = rng.uniform(0, 360), rng.uniform(0.8, 1.4)
        else:
            rows = [scrap(*PRINTING[row]) for row in rng.integers(len(PRINTING), size=rng.integers(1, 4))]
            width = max(row.shape[1] for row in rows)
            piece = np.vstack([np.pad(row, ((0, 0), (0, width - row.shape[1]))) for row in rows])
            degrees, scale = slant, rng.uniform(0.6, 1.1)
        middle = np.array(piece.shape[::-1]) / 2
        light *= 1 - rng.uniform(0.45, 0.95) * place(piece, middle, target, degrees, scale)
    return light


def touch(rng, finger, centre):
    """Where ridges touched and how hard, each from 0 to 1: a part of the finger, turned and a little stretched."""
    grey = finger.astype(np.float32)
    detail = blur(grey, 5) - blur(grey, 0.8)
    strength = np.sqrt(blur(detail**2, 8))
    skin = blur(np.float32(strength > 0.4 * np.percentile(strength, 90)), 8)
    ridges = ramp(0.45 + 0.55 * detail / (strength + 2))
    middle = np.average(np.argwhere(skin > 0.5), axis=0)[::-1] + rng.uniform(-30, 30, 2)
    placed = place(np.dstack([ridges, skin]), middle, centre, rng.uniform(-90, 90))
    ridges, skin = cv2.split(cv2.remap(placed, X + 2 * noise(rng, 200), Y + 2 * noise(rng, 200), cv2.INTER_LINEAR))

    half_width = rng.uniform(*HALF_WIDTH)
    distance = np.hypot(X - SIDE / 2, (Y - SIDE / 2) / 1.25) / half_width
    patch = place(ramp(5 * (1.1 - distance + 0.1 * noise(rng, 70))), (SIDE / 2, SIDE / 2), centre, rng.uniform(0, 180))
    pressure = ramp(0.8 + 0.22 * noise(rng, 55))
    return ridges, patch * pressure * ramp(2 * skin - 0.6)


def faint(rng, ridges, pressure):
    """A thin, soft film, as fuming leaves."""
    return 1.15 * pressure * blur(ridges, 1.1) * ramp(0.9 + 0.2 * noise(rng, 4))


def dotted(rng, ridges, pressure):
    """Ninhydrin stains the sweat at each pore, so that a ridge is a row of dots."""
    spots = noise(rng, 2.5) + 4 * ridges
    pores = (spots == cv2.dilate(spots, np.ones((5, 5)))) & (ridges > 0.6)
    dots = ramp(15 * blur(pores * rng.uniform(0.5, 1.4, pores.shape).astype(np.float32), 1.6))
    return pressure * (0.85 * dots + 0.25 * ridges)


def powdered(rng, ridges, pressure):
    """Grains cling to the ridges, and fewer to the brushed surface around them."""
    brushed = ramp(0.5 + 0.4 * noise(rng, 170))
    chance = 0.75 * pressure * ridges + 0.1 * brushed
    return 1.2 * blur(np.float32(rng.random(ridges.shape) < chance), 0.8)


DEVELOPMENTS = {"faint": faint, "dotted": dotted, "powdered": powdered}


def smudge(rng, deposit):
    """Drag about a fifth of the deposit sideways."""
    length = 21
    stroke = np.zeros((length, length), np.float32)
    x, y = rng.integers(length, size=2).tolist()
    ends = [(0, y), (length - 1, length - 1 - y)] if x % 2 else [(y, 0), (length - 1 - y, length - 1)]
    cv2.line(stroke, *ends, 1, 2)
    dragged = cv2.filter2D(deposit, -1, stroke / stroke.sum())
    share = ramp(1.5 * (noise(rng, 100) - 0.4))
    return deposit + share * (1.2 * dragged - deposit)


def make_mark(finger, seed):
    """A grey mark, `SIDE` px square at 500 ppi, and the names of its development and its polarity."""
    rng = np.random.default_rng(seed)
    centre = rng.uniform(250, SIDE - 250, 2)
    development = str(rng.choice(list(DEVELOPMENTS)))
    deposit = smudge(rng, DEVELOPMENTS[development](rng, *touch(rng, finger, centre)))
    light = ground(rng, centre) * (1 - rng.uniform(*CONTRAST) * deposit)
    light *= 1 + 0.035 * noise(rng, 250) + 0.015 * noise(rng, 12)
    grey = rng.uniform(150, 225) * blur(light.astype(np.float32), 0.6) + rng.uniform(2, 5) * noise(rng, 1.5)
    polarity = "dark on light"
    if rng.random() < LIGHT_ON_DARK:
        grey, polarity = 245 - grey, "light on dark"
    return np.clip(grey, 0, 255).astype(np.uint8), (development, polarity)


def impressions(part):
    """Two impressions of each finger: one to degrade, and its mate for the gallery."""
    kept_out = part == "kept-out"
    paths = [
        path for name in real_data.FINGER_SETS for path in real_data.fingers(name, "held-out" if kept_out else "tuning")
    ]
    paths += [
        path
        for path in real_data.fingers("minex")
        if (int(path.name[:3]) >= real_data.FIRST_HELD_OUT_PERSON) == kept_out
    ]
    groups = [list(group) for _, group in itertools.groupby(paths, real_data.identity)]
    pairs = [group[:2] for group in groups if len(group) > 1]
    if kept_out:
        return pairs
    return [pairs[index] for index in np.linspace(0, len(pairs) - 1, TUNING_FINGERS, dtype=int)]


def grey_image(path):
    return np.array(Image.open(path).convert("L"))


def mark_of(path):
    return make_mark(grey_image(path), zlib.crc32(real_data.identity(path).encode()))


def search(probes, gallery):
    """The score of each probe (rows) against each print, with 0 where either has no template."""
    rows = [index for index, template in enumerate(probes) if template is not None]
    columns = [index for index, template in enumerate(gallery) if template is not None]
    scores = np.zeros((len(probes), len(gallery)))
    scores[np.ix_(rows, columns)] = thenar.score_matrix(
        [probes[row] for row in rows], [gallery[column] for column in columns], workers=1
    )
    return scores


def report(scores, traits):
    mates = scores.diagonal()
    strangers = np.where(np.eye(len(scores), dtype=bool), 0, scores)
    missed = mates <= strangers.max(axis=1)  # a tie is a miss
    print(f"rank-1 misses: {missed.sum()} of {len(mates)}, {missed.mean():.1%}")
    print(f"mates that reach {MATCH}: {np.mean(mates >= MATCH):.1%}; median score {np.median(mates):.0f}")
    print(f"strangers that reach {MATCH}: {np.sum(strangers >= MATCH)}; highest {strangers.max():.0f}")
    misses = Counter(itertools.chain.from_iterable(itertools.compress(traits, missed)))
    for trait, count in sorted(Counter(itertools.chain.from_iterable(traits)).items()):
        print(f"  {trait}: {misses[trait]} of {count} missed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["kept-out", "tuning"], default="kept-out")
    parser.add_argument("--clean", action="store_true", help="search the fingers undegraded, for the floor")
    options = parser.parse_args()
    sources, mates = zip(*impressions(options.part), strict=True)
    images, traits = zip(*[(grey_image(path), ()) if options.clean else mark_of(path) for path in sources], strict=True)
    started = time.process_time()
    probes = [read_kept(image, not options.clean) for image in images]
    seconds_each = (time.process_time() - started) / len(probes)
    gallery = [read_kept(path) for path in mates]
    print(f"{options.part}: {len(probes)} {'real fingers' if options.clean else 'synthetic marks of real fingers'}")
    print(f"no template: {sum(probe is None for probe in probes)}")
    report(search(probes, gallery), traits)
    print(f"{time.process_time():.0f} CPU seconds; {seconds_each:.2f} to read each probe")


if __name__ == "__main__":
    main()
