"""Prints with the answers that the reader should give.

A synthetic palm knows its true ridges. Impressions of real skin teach each other: each is read, laid over
its mates, and corrected by what they agree on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree

from thenar.extraction.ridges.band import CELL, blur, halve, ridge_band
from thenar.extraction.ridges.fields import blur_field, gradient_field, unit
from thenar.matching.comparison import compare
from thenar.model.template import BLOCK, Template
from thenar.synthesis import Palm

MOST_MATES = 4
SURE_SCORE = 70
REACH, FLOW_REACH = 110, 300  # px from a paired minutia, within which the warp is good for ridges, and for their flow
AGREEMENT_WEIGHT = 0.6  # of a mate that was read alike, however little the images bear the readings out
OWN_WEIGHT = 1.5  # against each mate's 1
UNKNOWN = 0.5  # in place of a label for skin


@dataclass(frozen=True)
class Draft:
    """One reading of a real print. All but the image are at half resolution."""

    image: np.ndarray
    template: Template
    pattern: np.ndarray
    mask: np.ndarray


@dataclass(frozen=True)
class Lesson:
    image: np.ndarray  # 500 ppi
    answers: np.ndarray  # half resolution, as bytes: the pattern, how far it is trusted, and skin
    centres: np.ndarray  # x and y in px of the blocks with trusted ridges
    period: float  # px


def even(pattern: np.ndarray) -> np.ndarray:
    """The pattern with every ridge at a height of about 1."""
    return (pattern / np.sqrt(2 * blur(pattern * pattern, 3) + 1e-3)).clip(-1.25, 1.25)


def correlation(a: np.ndarray, b: np.ndarray, sigma: float) -> np.ndarray:
    return blur(a * b, sigma) / np.sqrt(blur(a * a, sigma) * blur(b * b, sigma) + 1e-4)


def synthetic_lesson(seed: int, index: int) -> Lesson:
    impression = Palm(seed, index).impression(1)
    touching = halve(impression.mask.view(np.uint8))
    # The platen has ghosts of other prints on it, so the rest is not known to be free of skin.
    return _lesson(impression.image, even(halve(impression.pattern)), touching, np.maximum(touching, UNKNOWN))


def real_lessons(drafts: Sequence[Draft]) -> list[Lesson]:
    """From impressions of the same skin."""
    bands = [ridge_band(halve(draft.image))[0] for draft in drafts]
    patterns = [even(draft.pattern) for draft in drafts]
    # A reading counts as far as the image bears it out.
    weights = [
        ((correlation(pattern, band, 3.5) - 0.4) / 0.4).clip(0, 1) ** 2 * draft.mask
        for pattern, band, draft in zip(patterns, bands, drafts, strict=True)
    ]
    lessons = []
    for own, draft in enumerate(drafts):
        weight = OWN_WEIGHT * weights[own] + np.float32(0.02)
        total = weight * patterns[own]
        mates = _best_mates(drafts, own)
        dissent = np.zeros_like(weight)
        for mate, pairs in mates:
            places, distance = _warp(draft, drafts[mate].template, pairs)
            places = _refined(places, bands[own] * draft.mask, patterns[mate] * weights[mate])
            laid = cv2.remap(patterns[mate], places, None, cv2.INTER_CUBIC)
            aligned = ((correlation(laid, bands[own], 9) - 0.2) / 0.25).clip(0, 1)
            shared = draft.mask * cv2.remap(drafts[mate].mask.view(np.uint8), places, None, cv2.INTER_NEAREST)
            alike = shared * ((correlation(laid, patterns[own], 6) - 0.6) / 0.25).clip(0, 1)
            borne_out = aligned * cv2.remap(weights[mate], places, None, cv2.INTER_LINEAR)
            share = (distance < REACH) * np.maximum(borne_out, AGREEMENT_WEIGHT * alike)
            dissent += (distance < FLOW_REACH) * shared * _crossing(laid, patterns[own]) / len(mates)
            total += share * laid
            weight += share
        fused = total / weight
        unanimity = ((np.sqrt(2 * blur(fused * fused, 3)) - 0.5) / 0.35).clip(0, 1)
        trust = unanimity * blur(weight, 2).clip(0, 1) * (1 - 1.5 * blur(dissent, 4)).clip(0, 1)
        nearby = cv2.dilate(draft.mask.astype(np.float32), np.ones((3 * CELL, 3 * CELL), np.uint8))
        skin = np.where(blur(trust, 4) > 0.55, 1, UNKNOWN * nearby)
        lessons.append(_lesson(draft.image, even(fused), trust * _one_flow(even(fused)), skin))
    return [lesson for lesson in lessons if len(lesson.centres)]


def _lesson(image: np.ndarray, pattern: np.ndarray, trust: np.ndarray, skin: np.ndarray) -> Lesson:
    answers = np.dstack([128 + 100 * pattern, 255 * trust, 255 * skin]).round().astype(np.uint8)
    centres = (np.argwhere(trust[CELL // 2 :: CELL, CELL // 2 :: CELL] > 0.5)[:, ::-1] + 0.5) * BLOCK
    kept = (trust * pattern * blur(pattern, 1)).sum() / ((trust * pattern * pattern).sum() + 1e-6)
    return Lesson(image, answers, centres.astype(np.float32), float(4 * np.pi / np.sqrt(-2 * np.log(max(kept, 0.05)))))


def _one_flow(pattern: np.ndarray) -> np.ndarray:
    """Falls from 1 to 0 where readings that disagree have left a mesh."""
    gx, gy = (cv2.Scharr(pattern, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    coherence = np.hypot(blur(gx * gx - gy * gy, 2), blur(2 * gx * gy, 2)) / (blur(gx * gx + gy * gy, 2) + 1)
    return ((blur(coherence, 6) - 0.72) / 0.12).clip(0, 1)


def _crossing(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Rises to 1 where two patterns run across each other, as when one of them has followed creases."""
    flow_a, flow_b = (unit(blur_field(gradient_field(pattern), 1.5)) for pattern in (a, b))
    return cv2.resize((1 - 2 * (flow_a * flow_b.conj()).real).clip(0, 1), a.shape[::-1])


def _best_mates(drafts: Sequence[Draft], own: int) -> list[tuple[int, np.ndarray]]:
    results = {mate: compare(drafts[own].template, drafts[mate].template) for mate in range(len(drafts)) if mate != own}
    best = sorted(results, key=lambda mate: -results[mate].score)[:MOST_MATES]
    return [(mate, results[mate].pairs) for mate in best if results[mate].score >= SURE_SCORE]


def _warp(draft: Draft, mate: Template, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each half-resolution pixel lies in the mate, and how many px it is from a paired minutia."""
    here = draft.template.minutiae[pairs[:, 0], :2]
    there = mate.minutiae[pairs[:, 1], :2]
    rows, columns = draft.pattern.shape
    grid = (np.indices((rows // CELL, columns // CELL))[::-1].transpose(1, 2, 0) + 0.5) * BLOCK - 0.5
    points = grid.reshape(-1, 2)
    shifts = RBFInterpolator(here, there - here, smoothing=3e3)(points).reshape(grid.shape)
    distance = KDTree(here).query(points)[0].reshape(grid.shape[:2])
    pixels = np.indices((rows, columns), np.float32)[::-1].transpose(1, 2, 0)
    places = pixels + cv2.resize(shifts.astype(np.float32) / 2, (columns, rows))
    return places, cv2.resize(distance.astype(np.float32), (columns, rows))


def _refined(places: np.ndarray, band: np.ndarray, mate: np.ndarray) -> np.ndarray:
    """Slides the mate across its ridges until they fall on the band's, in the manner of Lucas and Kanade."""

    def smooth(values: np.ndarray, sigma: float) -> np.ndarray:
        coarse = cv2.resize(values, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return cv2.resize(blur(coarse, sigma / 4), band.shape[::-1])

    slopes = np.dstack([cv2.Scharr(mate, cv2.CV_32F, *order, scale=1 / 32) for order in ((1, 0), (0, 1))])
    for sigma in (16, 12, 10, 8, 8):
        slope = cv2.remap(slopes, places, None, cv2.INTER_CUBIC)
        pull = smooth(slope * band[..., None], sigma)
        places = places + pull / (smooth((slope * slope).sum(2), sigma) + 0.05)[..., None]
    return places
