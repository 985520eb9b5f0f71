"""Teaching the ridge reader, in rounds. Each round's lessons are read with the help of the last round's reader."""

import functools
import io
import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from thenar.base.files import write_private
from thenar.base.parallel import Progress, in_parallel, silent
from thenar.extraction.ridges.network import Network
from thenar.training.reader.drafts import draft
from thenar.training.reader.export import to_onnx
from thenar.training.reader.lessons import Lesson, real_lessons, synthetic_lesson
from thenar.training.reader.losses import reading_loss
from thenar.training.reader.model import RidgeReader
from thenar.training.reader.wear import Workshop

BATCH = 24
ROUND_ENDS = (0.25, 0.45, 1.0)  # shares of the steps
LEARNING_RATE, WEIGHT_DECAY, MOST_GRADIENT = 1.5e-3, 0.03, 1.0
WARM_UP, COOL_DOWN = 200, 0.31  # steps, and the share of them at the end
AVERAGING = 0.995  # the reader that is kept is a running mean of the one that learns
CHECKPOINT_EVERY = 500  # steps
FINGER_SHARE, PALM_SHARE, SYNTHETIC_SHARE = 0.66, 0.16, 0.18  # of the exercises
PALM_SIDE = 1200  # px

Impressions = Sequence[np.ndarray]  # of the same skin, at 500 ppi


def fit_reader(
    skins: Sequence[Impressions],
    palms: int,
    steps: int,
    seed: int,
    checkpoint: Path,
    workers: int = -1,
    progress: Progress = silent,
) -> bytes:
    """The network's file. A run carries on from its `checkpoint`, if that exists."""
    pupil = Pupil(seed, steps)
    if checkpoint.exists():
        pupil.load(checkpoint)
    made = in_parallel(functools.partial(synthetic_lesson, seed), range(palms), workers)
    synthetic = list(progress(made, "Making palms", palms))
    for number, share in enumerate(ROUND_ENDS):
        end = round(share * steps)
        if pupil.step >= end:
            continue
        helper = Network(pupil.to_onnx()) if number else None
        groups = [*_real_groups(skins, helper, workers, progress), (SYNTHETIC_SHARE, synthetic)]
        workshop = Workshop([group for group in groups if group[1]], np.random.default_rng([seed, pupil.step]))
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


class Pupil:
    """The network with its optimisers."""

    def __init__(self, seed: int, steps: int) -> None:
        torch.manual_seed(seed)
        self.step = 0
        self._steps = steps
        self._network = RidgeReader()
        self._mean = AveragedModel(self._network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING))
        weights = [values for values in self._network.parameters() if values.ndim == 2]
        biases = [values for values in self._network.parameters() if values.ndim == 1]
        self._optimisers = [
            torch.optim.Muon(weights, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(biases, weight_decay=0),
        ]
        self._parts = [self._network, self._mean, *self._optimisers]

    def learn(self, workshop: Workshop) -> None:
        workshop.restock()
        exercises = [workshop.exercise() for _ in range(BATCH)]
        views, answers = (torch.from_numpy(np.stack(column)) for column in zip(*exercises, strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            pattern, maps = self._network(views.contiguous(memory_format=torch.channels_last))
        reading_loss(pattern.float().contiguous(), maps.float().contiguous(), answers).sum().backward()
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
