"""The rotation network (paper, 2.1), run with ONNX Runtime."""

from dataclasses import dataclass

import cv2
import numpy as np

from thenar.base.networks import open_network
from thenar.extraction.registration import view
from thenar.model.pose import Pose
from thenar.model.template import BLOCK

CLASSES = 24
OUTPUTS = ("rotation", "right", "centre", "masks")
FORMAT = "thenar-registration-1"  # names the channels and outputs that a saved network was made for


@dataclass(frozen=True)
class Opinion:
    """What the network makes of a print, over several views of it."""

    rotation: float  # radians
    confidence: float  # Ms, in the least sure view
    spread: float  # radians; how far any view strays from the rest
    right: float  # the chance of a right hand
    centre: np.ndarray  # px
    skin: np.ndarray  # for each block, the chance that it is part of the hand
    palm: np.ndarray  # and of its palm


class Network:
    def __init__(self, content: bytes) -> None:
        self._session = open_network(content, FORMAT, "train the registration again")

    def judge(self, channels: np.ndarray) -> Opinion:
        """Look from three sides, then again from around the upright that those suggest.

        A palm gives the same answer however it is turned. Anything else seldom does.
        """
        rough = self._look(channels, np.radians([0, 120, 240]), view.centroid(channels[..., 2]))
        fine = self._look(channels, rough.rotation + np.radians([-11, -4, 4, 11]), rough.centre)
        spread = max(rough.spread, fine.spread, abs(wrap(rough.rotation - fine.rotation)))
        return Opinion(
            fine.rotation,
            min(rough.confidence, fine.confidence),
            spread,
            fine.right,
            fine.centre,
            fine.skin,
            fine.palm,
        )

    def _look(self, channels: np.ndarray, turns: np.ndarray, middle: np.ndarray) -> Opinion:
        poses = [Pose("unknown", wrap(turn), (-middle[0], -middle[1])) for turn in turns]
        blocks = (np.dstack(np.meshgrid(*map(np.arange, channels.shape[1::-1]))) + 0.5) * BLOCK
        votes, confidences, rights, centres, masks = [], [], [], [], []
        for index, pose in enumerate(poses):
            seen, sign = (
                view.view_from(channels, pose),
                -1 if index % 2 else 1,
            )  # every other view is mirrored
            batch = (seen if sign > 0 else view.mirror(seen)).transpose(2, 0, 1)[None]
            classes, right, centre, mask = (output[0] for output in self._session.run(OUTPUTS, {"channels": batch}))
            rotation, confidence = read_classes(classes)
            votes.append(np.exp(1j * (pose.rotation + sign * rotation)))
            confidences.append(confidence)
            rights.append(0.5 + sign * (right[0] - 0.5))
            centres.append(pose.to_image(centre * (sign, 1) * view.CENTRE_UNIT))
            places = (pose.to_palm(blocks) * (sign, 1) / (view.SIZE * view.CELL) + 0.5) * mask.shape[1] - 0.5
            # Beyond the view there may be fingers, but no palm.
            masks.append(
                cv2.remap(
                    np.dstack(list(mask)),
                    places.astype(np.float32),
                    None,
                    cv2.INTER_LINEAR,
                    borderValue=(1, 0),
                )
            )
        mean = np.mean(votes)
        skin, palm = np.moveaxis(np.mean(masks, 0), -1, 0)
        spread = float(np.abs(np.angle(np.array(votes) * mean.conj())).max())
        return Opinion(
            float(np.angle(mean)),
            min(confidences),
            spread,
            float(np.mean(rights)),
            np.mean(centres, 0),
            skin,
            palm,
        )


def read_classes(chances: np.ndarray) -> tuple[float, float]:
    """The rotation, finer than a class, and Ms: the largest circular sum of three classes."""
    smoothed = chances + np.roll(chances, 1) + np.roll(chances, -1)
    near = smoothed.argmax() + np.arange(-2, 3)
    return float(np.average(near, weights=chances[near % CLASSES]) * 2 * np.pi / CLASSES), float(smoothed.max())


def wrap(angle: float) -> float:
    return float((angle + np.pi) % (2 * np.pi) - np.pi)
