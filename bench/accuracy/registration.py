"""Accuracy of registration, and what gating loses. Usage: python -m bench.accuracy.registration [SEED]"""

import itertools
import os
import sys
from collections import Counter

import numpy as np
from PIL import Image

import thenar
from bench.common.real_data import palm_pair
from thenar.base.parallel import attempt, in_parallel
from thenar.extraction.registration.network import wrap
from thenar.synthesis import Palm

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 9100
OPEN = thenar.Parameters(gates=0)


def trust(template):
    return template.pose.trust if template.pose else "none"


def errors(pose, truth):
    return abs(np.degrees(wrap(pose.rotation - truth.rotation))), np.hypot(*np.subtract(pose.shift, truth.shift))


def report_losses(label, pairs):
    matching = [(a, b) for a, b in pairs if thenar.compare(a, b, parameters=OPEN).match]
    lost = sum(not thenar.compare(a, b).match for a, b in matching)
    print(f"{label}: {len(matching)} of {len(pairs)} pairs match with the gates open, and gating loses {lost}")


def extract_each(images):
    return [result for image in images if isinstance(result := attempt(thenar.extract, image), thenar.Template)]


def halves(image):
    height, width = np.floor_divide(image.shape, 2)
    return [image[:height], image[height:], image[:, :width], image[:, width:]]


def one_palm(index):
    """Five impressions at any rotation; and for every sixth palm, other captures and crops too."""
    palm = Palm(SEED, index)
    impressions = [palm.impression(number, max_rotation=180) for number in range(5)]
    whole = [(thenar.extract(impression.image), impression.pose) for impression in impressions]
    if index % 6 != index // 6 % 2:
        return whole, [], []
    others = {kind: palm.impression(9, kind) for kind in ("full", "upper", "lower", "writer")}
    full = others["full"].image
    corners = [
        full[rows, columns] for rows in (np.s_[:1900], np.s_[-1900:]) for columns in (np.s_[:1500], np.s_[-1500:])
    ]
    captures = [(kind, thenar.extract(other.image), other.pose) for kind, other in others.items()]
    return whole, captures, extract_each([*halves(impressions[0].image), *corners])


def synthetic():
    palms = list(in_parallel(one_palm, range(100), -1))
    whole = [pair for impressions, _, _ in palms for pair in impressions]
    full = [(template.pose, truth) for template, truth in whole if trust(template) == "full"]
    degrees, px = np.array([errors(*pair) for pair in full]).T
    print(f"Synthetic, {len(whole)} impressions: {dict(Counter(trust(template) for template, _ in whole))}")
    print(
        f"  wrong hand {sum(pose.hand != truth.hand for pose, truth in full)}; "
        f"within 5° and 100 px {np.mean((degrees < 5) & (px < 100)):.1%}"
    )
    print(
        f"  median {np.median(degrees):.1f}° and {np.median(px):.0f} px; "
        f"worst {degrees.max():.1f}° and {px.max():.0f} px"
    )
    for kind in ("full", "upper", "lower", "writer"):
        found = [(template, truth) for _, captures, _ in palms for name, template, truth in captures if name == kind]
        worst = np.max([errors(t.pose, truth) for t, truth in found if t.pose] or [(0, 0)], 0)
        wrong = sum(trust(t) == "full" and t.pose.hand != truth.hand for t, truth in found)
        print(
            f"  {kind}: {dict(Counter(trust(t) for t, _ in found))}; "
            f"wrong hand {wrong}; worst {worst[0]:.1f}° and {worst[1]:.0f} px"
        )
    groups = [[t for t, _ in whole] + [t for _, t, _ in captures] + crops for whole, captures, crops in palms]
    report_losses("Synthetic", [pair for group in groups for pair in itertools.combinations(group, 2)])


def real():
    images = [Image.open(path).convert("L") for path in palm_pair()]

    def turned(job):
        image = images[job[0]].rotate(job[1], Image.BICUBIC, expand=True, fillcolor=255)
        return thenar.extract(image), thenar.register(image.transpose(Image.FLIP_LEFT_RIGHT))

    results = list(in_parallel(turned, list(itertools.product((0, 1), range(0, 360, 15))), -1))
    print(f"Real, 48 turns: {dict(Counter((trust(t), t.pose and t.pose.hand) for t, _ in results))}")
    print(f"  mirrored: {dict(Counter(pose and (pose.trust, pose.hand) for _, pose in results))}")
    sides, disagreements = [[t for t, _ in results[:24]], [t for t, _ in results[24:]]], []
    for a, b in itertools.product(*([t for t in side if t.pose] for side in sides)):
        pairs = thenar.compare(a, b, parameters=OPEN).pairs
        p, q = (t.pose.to_palm(t.minutiae[paired, :2]) @ [1, 1j] for t, paired in zip((a, b), pairs.T, strict=True))
        disagreements.append(
            (abs(np.angle((p - p.mean()) @ (q - q.mean()).conj(), deg=True)), abs(p.mean() - q.mean()))
        )
    print("  poses and matched minutiae disagree by at most {:.1f}° and {:.0f} px".format(*np.max(disagreements, 0)))
    for side, image in zip(sides, map(np.asarray, images), strict=True):
        cuts = [
            image[top : top + size, left : left + size]
            for size in (1200, 1500, 1750)
            for top in (0, 2040 - size)
            for left in (0, 2040 - size)
        ]
        side += extract_each([*halves(image), *cuts, image[700:], image[:1400], image[:, 700:], image[:, :1400]])
    report_losses("Real turns and crops", list(itertools.product(*sides)))


if __name__ == "__main__":
    if "THENAR_DATA" in os.environ:
        real()
    synthetic()
