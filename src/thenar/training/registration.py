"""Fitting the rotation network and the reference field."""

import functools
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from thenar.base.errors import naming, require
from thenar.base.files import write_private
from thenar.base.parallel import Progress, attempt, in_parallel, silent
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.registration import hough, view
from thenar.extraction.registration.registrar import NETWORK_FILE, REFERENCE_FILE
from thenar.training.examples import Example, real_example, synthetic_example, vary

BATCH = 32


def train_registration(
    folder: Path,
    real: Sequence[Path],
    options: ReadOptions,
    palms: int,
    steps: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> list[Path]:
    """Write the two files into `folder`, and return the real prints that could not be used."""
    for module in ("torch", "onnx", "onnxscript"):
        require(module, "train")
    from thenar.training.model import fit, to_onnx

    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    read = functools.partial(attempt, functools.partial(real_example, options=options))
    found = list(progress(in_parallel(read, real, workers), "Reading real palms", len(real)))
    made = in_parallel(functools.partial(synthetic_example, seed), range(palms), workers)
    examples = [*progress(made, "Making palms", palms), *(e for e in found if isinstance(e, Example))]

    network = fit(progress(batches(examples, steps, seed), "Training", steps), steps, seed)
    np.save(field := io.BytesIO(), mean_left_palm(examples))
    write_private(folder / REFERENCE_FILE, field.getvalue())
    write_private(folder / NETWORK_FILE, to_onnx(network))
    return [path for path, example in zip(real, found, strict=True) if not isinstance(example, Example)]


def batches(examples: Sequence[Example], steps: int, seed: int) -> Iterator[list[np.ndarray]]:
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        varied = [vary(examples[index], rng) for index in rng.integers(len(examples), size=BATCH)]
        yield [np.array(column, np.float32) for column in zip(*varied, strict=True)]


def mean_left_palm(examples: Sequence[Example]) -> np.ndarray:
    """Every example is laid down by its pose, so a new reference shares the frame of stored templates."""
    total = np.zeros((hough.SIZE, hough.SIZE, 3), np.float32)
    for example in examples:
        laid = view.view_from(example.channels * example.masks[..., 1:], example.pose, hough.SIZE, hough.CELL)[..., :3]
        total += view.mirror(laid) if example.pose.hand == "right" else laid
    return total / len(examples)
