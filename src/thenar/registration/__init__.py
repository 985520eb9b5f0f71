"""From ridges to a pose. A wrong pose loses a true match without a sign, so every doubt widens the gate."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from thenar.errors import ThenarError, naming
from thenar.files import PathLike
from thenar.pose import Pose
from thenar.positions import allows_pose
from thenar.registration import hough, view
from thenar.registration.network import Network, Opinion, wrap
from thenar.ridges import Ridges
from thenar.template import BLOCK

SHIPPED = Path(__file__).parent / "fitted"
NETWORK_FILE, REFERENCE_FILE = "network.onnx", "reference.npy"

MIN_CONFIDENCE = 0.35  # Ms (paper)
MIN_Q1 = 0.25  # of a 2040 x 2040 scan, whatever the size of this image; small hands fall short of the paper's 0.3
MIN_Q2 = 0.5  # (paper)
MIN_MARGIN = 0.08  # of q2 over the other hand's: a mirrored palm can pass 0.5 too
MIN_ROTATION_Q2 = 0.4  # below it the flow does not bear out even the rotation
MIN_BREADTH = 270  # px; the standard deviation across the palm, which a writer's palm lacks
MAX_SPREAD = np.radians(12)
MIN_HAND_CHANCE = 0.9
# The flow circles the thumb, so turning about the thumb hardly changes the vote. The network sees creases
# and outline too, and these costs keep the vote near it.
TURN_COST, SHIFT_COST = 20.0, 1e-5
SKIN_MARGIN = 4  # blocks


@dataclass(frozen=True)
class Registration:
    pose: Pose | None
    skin: np.ndarray | None = None  # blocks that are on or near the hand; known only with a full pose


class Registrar:
    def __init__(self, folder: Path) -> None:
        with naming(folder / NETWORK_FILE):
            self.network = Network(folder / NETWORK_FILE)
        with naming(folder / REFERENCE_FILE):
            try:
                field = np.load(folder / REFERENCE_FILE).reshape(hough.SIZE, hough.SIZE, 3)
            except (ValueError, EOFError):
                raise ThenarError("the reference is damaged; run `thenar train registration` again") from None
        self.reference = hough.Reference(field)

    def register(self, ridges: Ridges, position: int = 0) -> Registration:
        channels = view.block_channels(ridges)
        opinion = self.network.judge(channels)
        palm = ridges.mask & (opinion.palm > 0.5)
        if opinion.confidence <= MIN_CONFIDENCE or opinion.spread > MAX_SPREAD or is_small(palm):
            return Registration(None)
        start = Pose("unknown", opinion.rotation, (-float(opinion.centre[0]), -float(opinion.centre[1])), "rotation")
        loser, winner = sorted(self.reference.vote(channels * palm[..., None], start), key=lambda votes: votes.q2)
        if winner.q2 < MIN_ROTATION_Q2 or not allows_pose(position, winner.hand):
            return Registration(None)
        pose = winner.best(TURN_COST, SHIFT_COST)
        if not _beyond_doubt(pose, opinion, winner.q2 - loser.q2):
            return Registration(replace(start, confidence=pose.confidence))
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * SKIN_MARGIN + 1,) * 2)
        return Registration(pose, cv2.dilate((opinion.skin > 0.3).view(np.uint8), disc).view(bool))


def register_ridges(ridges: Ridges, position: int = 0, folder: PathLike | None = None) -> Registration:
    if is_small(ridges.mask) or not allows_pose(position, "unknown"):
        return Registration(None)
    folder = Path(folder or SHIPPED)
    with naming(folder / NETWORK_FILE):
        written = (folder / NETWORK_FILE).stat().st_mtime_ns
    return _load(folder.resolve(), written).register(ridges, position)


def is_small(mask: np.ndarray) -> bool:
    if mask.sum() * BLOCK**2 < MIN_Q1 * 2040**2:
        return True
    return bool(BLOCK * np.sqrt(np.linalg.eigvalsh(np.cov(np.nonzero(mask)))[0].clip(0)) < MIN_BREADTH)


def _beyond_doubt(pose: Pose, opinion: Opinion, margin: float) -> bool:
    chance = opinion.right if pose.hand == "right" else 1 - opinion.right
    agreed = abs(wrap(pose.rotation - opinion.rotation)) < MAX_SPREAD / 2
    return pose.confidence > MIN_Q2 and margin > MIN_MARGIN and chance > MIN_HAND_CHANCE and agreed


@functools.lru_cache(maxsize=4)
def _load(folder: Path, written: int) -> Registrar:
    return Registrar(folder)
