"""Writing a synthetic data set."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thenar.base.errors import ThenarError, naming
from thenar.base.files import write_private
from thenar.base.messages import setting
from thenar.base.parallel import Progress, in_parallel, silent
from thenar.formats.images import encode_png
from thenar.synthesis.impression import Impression
from thenar.synthesis.palm import MAX_ROTATION, Palm
from thenar.synthesis.pressing import Kind
from thenar.synthesis.sketch import Sketch

MARK = ".synthetic"  # a folder with this file holds nothing that cannot be made again


@dataclass(frozen=True)
class Plan:
    palms: int
    impressions: int
    seed: int
    kind: Kind = "palm"
    max_rotation: float = MAX_ROTATION
    first_subject: int = 1
    minutiae_only: bool = False

    def names(self, index: int) -> list[str]:
        return [f"{index // 2 + 1}_{'lr'[index % 2]}_{number + 1}" for number in range(self.impressions)]


def write_folder(folder: Path, plan: Plan, workers: int = -1, progress: Progress = silent) -> int:
    if plan.minutiae_only and plan.kind != "palm":
        raise ThenarError("minutiae alone are made only for whole palms; leave out " + setting("kind", plan.kind))
    indices = range(2 * plan.first_subject - 2, 2 * plan.first_subject - 2 + plan.palms)
    _claim(folder)

    def write_images(index: int) -> None:
        palm = Palm(plan.seed, index)
        for number, name in enumerate(plan.names(index), 1):
            impression = palm.impression(number, plan.kind, plan.max_rotation)
            write_private(folder / f"{name}.png", encode_png(impression.image), durable=False)
            write_private(folder / "truth" / f"{name}.npz", _encode_truth(impression), durable=False)

    def write_templates(index: int) -> None:
        sketch = Sketch(plan.seed, index)
        for number, name in enumerate(plan.names(index), 1):
            template = sketch.template(number, plan.max_rotation)
            write_private(folder / f"{name}.thenar", template.to_bytes(), durable=False)

    if not plan.minutiae_only:
        (folder / "truth").mkdir(exist_ok=True)
    job = write_templates if plan.minutiae_only else write_images
    return plan.impressions * sum(1 for _ in progress(in_parallel(job, indices, workers), "Making palms", plan.palms))


def _claim(folder: Path) -> None:
    """Real data sets use the same file names, and must never be written over."""
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MARK).exists() and any(folder.glob("*_[lr]_*")):
            raise ThenarError("it holds prints that Thenar did not synthesise; choose another folder")
        (folder / MARK).touch()


def _encode_truth(impression: Impression) -> bytes:
    buffer, pose = io.BytesIO(), impression.pose
    np.savez_compressed(
        buffer,
        minutiae=impression.minutiae,
        mask=impression.mask,
        hand=pose.hand,
        rotation=pose.rotation,
        shift=pose.shift,
    )
    return buffer.getvalue()
