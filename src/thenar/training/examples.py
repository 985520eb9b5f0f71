"""Labelled prints for the registration network, and the variations that it is shown."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from thenar.extraction.inputs import ReadOptions
from thenar.extraction.registration import view
from thenar.extraction.registration.network import CLASSES
from thenar.extraction.ridges.analysis import analyse
from thenar.model.pose import Pose
from thenar.model.template import BLOCK
from thenar.synthesis import Palm
from thenar.synthesis.anatomy import as_xy
from thenar.synthesis.noise import Ripple, ramp, smooth_noise
from thenar.synthesis.pressing import Kind

KINDS: tuple[Kind, ...] = ("palm",) * 16 + ("full", "lower", "lower", "upper")
MASK_SIZE = 32
LABEL_SPREAD = np.radians(9)


@dataclass(frozen=True)
class Example:
    channels: np.ndarray  # for each block
    masks: np.ndarray  # for each block: on the hand, and on its palm
    pose: Pose


def synthetic_example(seed: int, index: int) -> Example:
    palm = Palm(seed, index)
    impression = palm.impression(1, KINDS[index // 2 % len(KINDS)], max_rotation=180 if index % 3 == 0 else 25)
    channels = view.block_channels(analyse(impression.image))
    skin = cv2.resize(impression.mask.astype(np.float32), channels.shape[1::-1], interpolation=cv2.INTER_AREA)
    return Example(channels, _masks(skin, impression.pose, palm.anatomy.outline), impression.pose)


def real_example(path: Path, options: ReadOptions) -> Example | None:
    """Real palms come with no labels, so only those that are already registered beyond doubt can serve."""
    print_ = options.read(path)
    pose = print_.template.pose
    if not print_.ridges or not pose or pose.trust != "full":
        return None
    outline = 1050 * np.exp(2j * np.pi * np.arange(40) / 40)
    return Example(
        view.block_channels(print_.ridges), _masks(print_.ridges.mask.astype(np.float32), pose, outline), pose
    )


def _masks(skin: np.ndarray, pose: Pose, outline: np.ndarray) -> np.ndarray:
    corners = pose.to_image(as_xy(1.04 * outline) * (-1 if pose.hand == "right" else 1, 1)) / BLOCK
    return np.dstack([skin, skin * cv2.fillPoly(np.zeros_like(skin), [corners.astype(np.int32)], 1)])


_CELLS = view.cell_centres(8, view.SIZE * view.CELL / 7) @ [1, 1j]
_SPREAD = np.maximum(1 - np.abs(np.linspace(0, 7, view.SIZE)[:, None] - np.arange(8)), 0).astype(np.float32)


def vary(example: Example, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """A view of the example as another person's palm might look, and the four outputs that it should give."""
    rotation = rng.uniform(-np.pi, np.pi) if rng.random() < 0.5 else rng.normal(0, 0.2)
    middle = complex(*rng.normal(0, rng.choice([60, 200]), 2))
    if abs(rotation) > 0.5:  # the first looks are centred on the ridges, and the later ones on the palm
        middle += complex(*example.pose.to_palm(view.centroid(example.channels[..., 2])))
    upright = middle + _CELLS * np.exp(1j * rotation)
    stretch = np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.035, 2))
    places = example.pose.to_image(as_xy(upright + Ripple(rng, 22, 1600, 4)(upright)) * stretch).astype(np.float32)
    places = np.dstack([_SPREAD @ places[..., axis] @ _SPREAD.T for axis in (0, 1)])

    shape = (view.SIZE, view.SIZE)
    twist = rng.uniform(0, 0.16) * smooth_noise(rng, shape, 16)
    seen = view.resample(example.channels, places, example.pose.rotation - rotation + twist)
    masks = cv2.remap(example.masks, places / BLOCK - 0.5, None, cv2.INTER_LINEAR)
    kept = _occlusion(rng, shape)
    gain = kept * (1 - rng.uniform(0, 0.7) * ramp(smooth_noise(rng, shape, 9)))
    grey = float(rng.choice([1, 1, 0.5, 0, -1]))  # grey levels carry over least, and ridges may be light
    seen *= cv2.merge([gain, gain, gain, grey * gain])
    masks = cv2.resize(masks * cv2.merge([kept, kept]), (MASK_SIZE, MASK_SIZE), interpolation=cv2.INTER_AREA)

    centre, right = -middle * np.exp(-1j * rotation) / view.CENTRE_UNIT, example.pose.hand == "right"
    if rng.random() < 0.5:
        seen, masks, rotation, centre, right = (
            view.mirror(seen),
            masks[:, ::-1],
            -rotation,
            -centre.conjugate(),
            not right,
        )
    classes = np.exp((np.cos(np.arange(CLASSES) * 2 * np.pi / CLASSES - rotation) - 1) / LABEL_SPREAD**2)
    return seen, classes / classes.sum(), np.array([right]), np.array([centre.real, centre.imag]), masks


def _occlusion(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    kept = np.ones(shape, np.float32)
    if rng.random() < 0.3:
        kept *= ramp(3 * (smooth_noise(rng, shape, 18) + rng.uniform(0.5, 1.5)))
    if rng.random() < 0.25:
        y, x = np.ogrid[-64:64, -64:64]
        angle = rng.uniform(0, 2 * np.pi)
        kept *= x * np.cos(angle) + y * np.sin(angle) < rng.uniform(0, 30)
    return kept
