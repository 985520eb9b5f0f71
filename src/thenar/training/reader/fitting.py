"""Teaching the ridge reader, in rounds. Each round's lessons are read with the help of the last round's reader."""

import functools
import io
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from thenar.base.files import write_private
from thenar.base.parallel import Progress, in_parallel, silent
from thenar.extraction.ridges.network import Network
from thenar.training.reader.drafts import ThoroughNetwork, bare_ground, draft
from thenar.training.reader.export import from_onnx, to_onnx
from thenar.training.reader.lessons import Lesson, real_lessons, synthetic_lesson
from thenar.training.reader.losses import disagreement, reading_loss
from thenar.training.reader.model import RidgeReader
from thenar.training.reader.wear import Wear
from thenar.training.reader.workshop import Workshop

BATCH, TWINS = 24, 5  # exercises, and how many of them repeat another from a different side
# Whether a twin is flipped left to right, flipped top to bottom, and transposed.
SIDES = ((0, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1))
RESTOCK_EVERY = 2  # steps
ROUND_ENDS = (0.25, 0.55, 1.0)  # shares of the steps
LEARNING_RATE, WEIGHT_DECAY, MOST_GRADIENT = 1.2e-3, 0.03, 1.0
WARM_UP, COOL_DOWN = 200, 0.6  # steps, and the share of them at the end
AVERAGING = 0.995  # the reader that is kept is a running mean of the one that learns
CHECKPOINT_EVERY = 500  # steps
FINGER_SHARE, PALM_SHARE, SYNTHETIC_SHARE = 0.66, 0.17, 0.17  # of the exercises
PALM_SIDE = 1200  # px

Impressions = Sequence[np.ndarray]  # of the same skin, at 500 ppi


@dataclass(frozen=True)
class Course:
    """All that decides what a run teaches."""

    skins: Sequence[Impressions]
    grounds: Sequence[np.ndarray]  # real surfaces at 500 ppi, which may have marks on them
    start: bytes | None  # the file of a reader to teach further
    palms: int
    steps: int
    seed: int


def fit_reader(course: Course, checkpoint: Path, workers: int = -1, progress: Progress = silent) -> bytes:
    """The network's file. A run carries on from its `checkpoint`, if that exists."""
    pupil = Pupil(course)
    if checkpoint.exists():
        pupil.load(checkpoint)
    made = in_parallel(functools.partial(synthetic_lesson, course.seed), range(course.palms), workers)
    synthetic = list(progress(made, "Making palms", course.palms))
    for number, share in enumerate(ROUND_ENDS):
        end = round(share * course.steps)
        if pupil.step >= end:
            continue
        helper = ThoroughNetwork(pupil.to_onnx()) if number or course.start else None
        groups = [*_real_groups(course.skins, helper, workers, progress), (SYNTHETIC_SHARE, synthetic)]
        grounds = [bare_ground(image, helper) for image in course.grounds] if helper else []
        wear = Wear(np.random.default_rng([course.seed, pupil.step]), grounds)
        workshop = Workshop([group for group in groups if group[1]], wear)
        for _ in progress(range(pupil.step, end), f"Round {number + 1}", end - pupil.step):
            pupil.learn(workshop)
            if pupil.step % CHECKPOINT_EVERY == 0:
                pupil.save(checkpoint)
    return pupil.to_onnx()


def _real_groups(
    skins: Sequence[Impressions], helper: Network | None, workers: int, progress: Progress
) -> list[tuple[float, list[Lesson]]]:
    """The filters alone follow a palm's creases, so real palms wait until the reader can help."""

    def lessons_of(images: Impressions) -> list[Lesson]:
        drafts = [draft(image, helper) for image in images if helper or not _is_palm(image)]
        return real_lessons([found for found in drafts if found])

    lessons = list(itertools.chain(*progress(in_parallel(lessons_of, skins, workers), "Reading prints", len(skins))))
    return [
        (FINGER_SHARE, [lesson for lesson in lessons if not _is_palm(lesson.image)]),
        (PALM_SHARE, [lesson for lesson in lessons if _is_palm(lesson.image)]),
    ]


def _is_palm(image: np.ndarray) -> bool:
    return min(image.shape) >= PALM_SIDE


def _seen_from(batch: torch.Tensor, side: tuple[int, int, int]) -> torch.Tensor:
    across, down, transposed = side
    flipped = batch.flip([3] * across + [2] * down)
    return flipped.mT if transposed else flipped


class Pupil:
    """The network with its optimisers."""

    def __init__(self, course: Course) -> None:
        torch.manual_seed(course.seed)
        self.step = 0
        self._steps = course.steps
        self._network = from_onnx(course.start) if course.start else RidgeReader()
        self._mean = AveragedModel(self._network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING))
        weights = [values for values in self._network.parameters() if values.ndim == 2]
        biases = [values for values in self._network.parameters() if values.ndim == 1]
        self._optimisers = [
            torch.optim.Muon(weights, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(biases, weight_decay=0),
        ]
        self._parts = [self._network, self._mean, *self._optimisers]

    def learn(self, workshop: Workshop) -> None:
        if self.step % RESTOCK_EVERY == 0:
            workshop.wear.restock()
        exercises = [workshop.exercise() for _ in range(BATCH - TWINS)]
        side = SIDES[1 + self.step % (len(SIDES) - 1)]
        views, answers = (torch.from_numpy(np.stack(column)) for column in zip(*exercises, strict=True))
        views, answers = (torch.cat([part, _seen_from(part[:TWINS], side)]) for part in (views, answers))
        views = views.contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16):
            pattern, maps = (part.float().contiguous() for part in self._network(views))
        firsts = _seen_from(pattern[:TWINS], side), _seen_from(maps[:TWINS], side)
        (
            reading_loss(pattern, maps, answers).sum() + disagreement(firsts, (pattern[-TWINS:], maps[-TWINS:]))
        ).backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), MOST_GRADIENT)
        share = min((self.step + 1) / WARM_UP, 1, (1 - self.step / self._steps) / COOL_DOWN)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * share
            optimiser.step()
            optimiser.zero_grad()
        self._mean.update_parameters(self._network)
        self.step += 1

    def to_onnx(self) -> bytes:
        return to_onnx(self._mean.module)

    def save(self, path: Path) -> None:
        content = io.BytesIO()
        torch.save([self.step, *(part.state_dict() for part in self._parts)], content)
        write_private(path, content.getvalue())

    def load(self, path: Path) -> None:
        self.step, *states = torch.load(path, weights_only=True)
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(state)
