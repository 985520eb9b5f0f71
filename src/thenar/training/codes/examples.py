"""Pairs of the network's inputs that show the same skin, drawn afresh for each epoch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from thenar.model.minutiae import Minutiae
from thenar.model.template import Template
from thenar.training.codes.overlaps import Overlap
from thenar.training.forms import bare, fragment

KNOWN_PRINTS = 2  # for each reading
ZOOM = 0.13  # the spread of the logarithm of a scale that both sides share
MISJUDGED_SCALE = 0.09  # and the most by which it differs between them
MISSED_SHARE = 0.2  # of the minutiae that a reading lacks, those whose place is learned all the same
BETWEEN_SHARE = 0.35  # points between the minutiae, for each minutia; they give far more skin to learn from
BETWEEN_SPREAD = 25  # px
JITTER = 2.5, 2.5, 0.1  # px, px and radians
LEAN_SHARE, BARE_SHARE, CUT_SHARE, SPOILT_SHARE = 0.08, 0.07, 0.35, 0.5
CUT_RADII = 100, 260  # px
MOST_SPOILT = 0.35  # of the minutiae, that are dropped, and again that are added


def draw_examples(
    readings: Sequence[tuple[Template, list[Overlap]]], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The inputs for the readings, and in the same order for the known prints."""
    drawn = [
        _examples_of(reading, overlaps[chosen], rng)
        for reading, overlaps in readings
        for chosen in rng.permutation(len(overlaps))[:KNOWN_PRINTS].tolist()
    ]
    of_readings, of_known = zip(*drawn, strict=True)
    return np.concatenate(of_readings), np.concatenate(of_known)


def _examples_of(reading: Template, overlap: Overlap, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    count = len(overlap.found)
    kept = overlap.found | (rng.random(count) < MISSED_SHARE)
    between = rng.random(count) < BETWEEN_SHARE
    offsets = rng.normal(0, BETWEEN_SPREAD, (between.sum(), 2)) @ [1, 1j]
    in_known = np.vstack([overlap.in_known[kept], _moved(overlap.in_known[between], offsets)])
    in_reading = np.vstack([overlap.in_reading[kept], _moved(overlap.in_reading[between], overlap.scale * offsets)])
    guessed = np.append(~overlap.found[kept], np.ones(between.sum(), bool))
    in_reading[guessed] += rng.normal(0, JITTER, (guessed.sum(), 3))

    if not reading.mark and rng.random() < CUT_SHARE:
        reading = fragment(reading, rng.uniform(*CUT_RADII), rng)
    inside = reading.covers(in_reading[:, :2]) & overlap.known.covers(in_known[:, :2])
    if not reading.mark and rng.random() < SPOILT_SHARE:
        reading = _spoilt(reading, rng)
    scales = np.exp(rng.normal(0, ZOOM, inside.sum()).clip(-2 * ZOOM, 2 * ZOOM)) * rng.choice([-1, 1], inside.sum())
    misjudged = overlap.scale * np.exp(rng.uniform(-MISJUDGED_SCALE, MISJUDGED_SCALE, inside.sum()))
    return (
        _in_some_form(reading, rng).core.codes(np.column_stack([in_reading[inside], scales * misjudged]))[0],
        _in_some_form(overlap.known, rng).core.codes(np.column_stack([in_known[inside], scales]))[0],
    )


def _moved(points: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each offset is along its point's direction and across it, as a complex number."""
    turned = offsets * np.exp(1j * points[:, 2])
    return points + np.column_stack([turned.real, -turned.imag, np.zeros(len(points))])


def _spoilt(template: Template, rng: np.random.Generator) -> Template:
    """With minutiae lost, and false ones that lie along the flow."""
    own = template.columns
    lost, false = rng.random((2, len(own))) < rng.uniform(0, MOST_SPOILT, (2, 1))
    added = own[false].moved_to(own.xy[false] + rng.normal(0, BETWEEN_SPREAD, (false.sum(), 2)))
    added = replace(
        added, direction=added.direction + np.pi * rng.integers(2, size=len(added)), quality=added.quality / 2
    )
    return template.with_minutiae(Minutiae.concatenate([own[~lost], added[added.quality >= 1]]))


def _in_some_form(template: Template, rng: np.random.Generator) -> Template:
    chance = rng.random()
    if chance < BARE_SHARE:
        return bare(template)
    return template.lean() if chance < BARE_SHARE + LEAN_SHARE else template
