"""Random minutiae and their mates. They come from integer arithmetic, so pinned scores hold everywhere."""

import random

import numpy as np

from thenar import Pose, Template


def scatter(seed, count, side=None):
    rng, side = random.Random(seed), side or int((count * 2500) ** 0.5)
    return np.array([[int(rng.random() * n) for n in (side, side, 628)] for _ in range(count)]).reshape(-1, 3) / (
        1,
        1,
        100,
    )


def mate(points, seed, kept=0.7):
    """Some minutiae lost and the rest jittered, with as many false ones as were lost."""
    rng = random.Random(seed)
    true = [[x + int(rng.random() * 5), y + int(rng.random() * 5), d] for x, y, d in points if rng.random() < kept]
    return np.vstack([np.reshape(true, (-1, 3)), scatter(seed + 1, len(points) - len(true), int(points[:, :2].max()))])


def turned(points, radians):
    moved = (points[:, 0] + 1j * points[:, 1]) * np.exp(-1j * radians)
    return np.column_stack([moved.real, moved.imag, (points[:, 2] + radians) % (2 * np.pi)])


def upper_and_lower(seed, count, posed, overlap=90):
    """Two parts of a left palm, which share a band of so many px."""
    points = scatter(seed, count)
    other = mate(points, seed + 1, kept=0.6)
    middle = points[:, 1].max() // 2
    pose = Pose("left", 0, (-middle, -middle)) if posed else None
    return (
        Template.from_minutiae(points[points[:, 1] < middle + overlap / 2], pose=pose, position=28),
        Template.from_minutiae(other[other[:, 1] > middle - overlap / 2], pose=pose, position=27),
    )


def pair(seed, count, pose=None):
    points = scatter(seed, count)
    return Template.from_minutiae(points, pose=pose), Template.from_minutiae(mate(points, seed + 1000), pose=pose)
