"""Real marks at many turns and scales, outlined and with hints; and the parts of the real palm.

Usage: python -m bench.accuracy.real_marks
"""

import itertools

import cv2
import numpy as np

import thenar
from bench.common.discs import grey
from bench.common.real_data import data_folder, palm_pair
from bench.common.templates import read, read_all, score
from thenar.formats.reading import read_records

TRANSACTION = "formats/ansi-nist/type-9-13-9-14-m1.an2"
TURNS_AND_SCALES = [(30 * step + 7 * step % 20, (1, 0.88, 1.14)[step % 3]) for step in range(12)]
OUTLINE_MARGINS = (15, 50, 100)  # px
OUTLINE_CORNERS, OUTLINE_JITTER = 7, 15  # the second in px
LOWER_FROM, UPPER_TO = (760, 790, 800, 830), (1010, 1050, 1090, 1150)  # rows of the first and the second impression


def mated_marks():
    """The image of each mark and of its print. G005 is paired by its file's number alone."""
    folder = data_folder() / "marks" / "real"
    found = {
        name: [grey(folder / f"{name}_{kind}.png") for kind in ("mark", "print")] for name in ("G002", "G005", "G006")
    }
    return found | {"NIST's": [record.pixels() for record in read_records(data_folder() / TRANSACTION)[:2]]}


def turns_and_scales(image):
    views = []
    for degrees, scale in TURNS_AND_SCALES:
        side = int(np.hypot(*image.shape) * scale)
        matrix = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), degrees, scale)
        matrix[:, 2] += (side - np.array(image.shape[::-1])) / 2
        views.append(cv2.warpAffine(image, matrix, (side, side), flags=cv2.INTER_CUBIC, borderValue=np.median(image)))
    return views


def rough_outlines(comparison):
    """Polygons around the paired minutiae, from tight to loose."""
    rng = np.random.default_rng(0)
    points = comparison.points[:, :2] @ [1, 1j]
    middle = points.mean()
    for margin in OUTLINE_MARGINS:
        ways = np.exp(2j * np.pi * (np.arange(OUTLINE_CORNERS) + rng.random()) / OUTLINE_CORNERS)
        reaches = ((points[:, None] - middle) / ways).real.max(0) + margin + rng.uniform(0, OUTLINE_JITTER, len(ways))
        corners = middle + reaches * ways
        yield np.column_stack([corners.real, corners.imag]).clip(0)


def marks():
    gains, losses = [], []
    for name, (image, print_) in mated_marks().items():
        mate = read(print_, ppi=500)
        views = read_all(turns_and_scales(image), mark=True)
        upright = thenar.compare(*read_all([image], mark=True), mate)
        outlined = [read(image, True, ppi=500, region=outline) for outline in rough_outlines(upright)]
        scores = np.array([score(mark, mate) for mark in views + outlined])
        print(f"{name}: least {scores.min():.0f}, median {np.median(scores):.0f};", *scores.round().astype(int))
        for mark, (degrees, _), plain in zip(views, TURNS_AND_SCALES, scores, strict=False):
            if name != "G005":
                gains.append(score(mark.with_orientation(degrees), mate) - plain)
                losses.append(plain - score(mark.with_orientation(degrees - 180), mate))
    print(f"a right orientation gains a median of {np.median(gains):.1f}; a wrong one loses at most {max(losses):.1f}")


def parts():
    first, second = map(grey, palm_pair())
    lower, upper = read_all([first[row:] for row in LOWER_FROM]), read_all([second[:row] for row in UPPER_TO])
    scores = list(itertools.starmap(score, itertools.product(lower, upper)))
    print(f"{len(scores)} pairs of a lower and an upper part of the real palm:", *map(round, sorted(scores)))


if __name__ == "__main__":
    marks()
    parts()
