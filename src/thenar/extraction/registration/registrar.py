"""From ridges to a pose. A wrong pose loses a true match without a sign, so every doubt widens the gate."""

import functools
import hashlib
import io
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from thenar.base.errors import UnreadableError, naming
from thenar.base.files import PathLike
from thenar.extraction.registration import hough, view
from thenar.extraction.registration.network import Network, Opinion, wrap
from thenar.extraction.ridges.analysis import Ridges
from thenar.model.pose import Pose
from thenar.model.positions import allows_pose
from thenar.model.template import BLOCK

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


@dataclass(frozen=True)
class RegistrationFiles:
    """A folder with its contents. It stands for the folder on a machine that cannot see it."""

    folder: Path
    network: bytes = field(repr=False)
    reference: bytes = field(repr=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        contents = []
        for name in (NETWORK_FILE, REFERENCE_FILE):
            with naming(folder / name):
                contents.append((folder / name).read_bytes())
        return cls(folder, *contents)

    def digest(self) -> str:
        return hashlib.sha256(self.network + self.reference).hexdigest()

    def __fspath__(self) -> str:
        return str(self.folder)


class Registrar:
    def __init__(self, files: RegistrationFiles) -> None:
        with naming(files.folder / NETWORK_FILE):
            self.network = Network(files.network)
        with naming(files.folder / REFERENCE_FILE):
            try:
                mean_palm = np.load(io.BytesIO(files.reference)).reshape(hough.SIZE, hough.SIZE, 3)
            except (ValueError, EOFError):
                raise UnreadableError("the reference is damaged; train the registration again") from None
        self.reference = hough.Reference(mean_palm)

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
    return load_registrar(folder).register(ridges, position)


def is_small(mask: np.ndarray) -> bool:
    if mask.sum() * BLOCK**2 < MIN_Q1 * 2040**2:
        return True
    return bool(BLOCK * np.sqrt(np.linalg.eigvalsh(np.cov(np.nonzero(mask)))[0].clip(0)) < MIN_BREADTH)


def _beyond_doubt(pose: Pose, opinion: Opinion, margin: float) -> bool:
    chance = opinion.right if pose.hand == "right" else 1 - opinion.right
    agreed = abs(wrap(pose.rotation - opinion.rotation)) < MAX_SPREAD / 2
    return pose.confidence > MIN_Q2 and margin > MIN_MARGIN and chance > MIN_HAND_CHANCE and agreed


def load_registrar(folder: PathLike | None = None) -> Registrar:
    if isinstance(folder, RegistrationFiles):
        return _registrar(folder)
    folder = Path(folder or SHIPPED)
    with naming(folder / NETWORK_FILE):
        written = (folder / NETWORK_FILE).stat().st_mtime_ns
    return _registrar(_read(folder.resolve(), written))


@functools.lru_cache(maxsize=4)
def _read(folder: Path, written: int) -> RegistrationFiles:
    return RegistrationFiles.read(folder)


_registrar = functools.lru_cache(maxsize=4)(Registrar)
