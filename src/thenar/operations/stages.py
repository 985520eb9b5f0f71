"""What does each stage of extraction make of this print?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from thenar.base.errors import ThenarError
from thenar.base.files import PathLike
from thenar.base.messages import setting
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.options import reads_one
from thenar.extraction.prints import Print
from thenar.formats.reading import Source
from thenar.model.template import BLOCK, Template
from thenar.pictures.figures import Picture
from thenar.pictures.stages import plot_stages


@dataclass(frozen=True, eq=False, repr=False)
class Stages(Mapping[str, np.ndarray]):
    """Each stage's array, as an attribute and by its name, in order. A notebook shows a picture of them all.

    All but `minutiae` have one value for each pixel of `image`, so they lie on it and on each other.
    """

    image: np.ndarray  # grey, at 500 ppi
    band: np.ndarray  # what lies near the ridge frequency, at even contrast; ridges are positive
    skin: np.ndarray  # the chance that skin touched here
    flow: np.ndarray  # the ridges' orientation: radians from 0 to pi, counter-clockwise as seen
    confidence: np.ndarray  # from 0 to 1: how well the pattern is expected to follow the true ridges
    pattern: np.ndarray  # as the ridge reader gives it: from 1 on a ridge to -1 in a valley
    mask: np.ndarray  # true where minutiae are looked for
    period: np.ndarray  # px from one ridge to the next; 0 outside the mask
    enhanced: np.ndarray  # the clean pattern; ridges are positive, and it is 0 outside the mask
    skeleton: np.ndarray  # true along the middle of each of its ridges
    minutiae: np.ndarray  # shaped (n, 3): x, y and direction
    ridges: np.ndarray  # as the template keeps them; all 0 for a lean one
    template: Template

    @classmethod
    def of(cls, print_: Print) -> Self:
        import cv2

        from thenar.extraction.minutiae.finding import skeleton_of
        from thenar.extraction.ridges.band import FINE
        from thenar.extraction.ridges.fields import as_field, as_pairs

        made = print_.extraction
        assert made
        reading, waves = made.ridges.reading, made.template.waves
        height, width = made.image.shape

        def enlarged(values: np.ndarray, step: int, smoothing: int = cv2.INTER_LINEAR) -> np.ndarray:
            whole = cv2.resize(values.astype(np.float32), None, fx=step, fy=step, interpolation=smoothing)
            return whole[:height, :width]

        mask = enlarged(made.ridges.mask, BLOCK, cv2.INTER_NEAREST) > 0
        return cls(
            image=made.image,
            band=enlarged(made.ridges.band, 2, cv2.INTER_CUBIC),
            skin=enlarged(reading.skin, FINE),
            flow=np.angle(as_field(enlarged(as_pairs(reading.flow), FINE))) / 2 % np.pi,
            confidence=enlarged(reading.confidence, FINE),
            pattern=enlarged(reading.pattern, 2, cv2.INTER_CUBIC).clip(-1, 1),
            mask=mask,
            period=enlarged(made.ridges.period, BLOCK, cv2.INTER_NEAREST) * mask,
            enhanced=enlarged(made.pattern.heights, 2, cv2.INTER_CUBIC) * mask,
            skeleton=(skeleton_of(made.pattern)[:height, :width] > 0) & mask,
            minutiae=made.template.minutiae,
            ridges=_fitted(waves.heights() if waves else np.zeros((0, 0)), made.image.shape),
            template=made.template,
        )

    def picture(self, *names: str) -> Picture:
        """Of the named stages, or of all. It shows in a notebook, and has `save`."""
        if unknown := [name for name in names if name not in self]:
            raise ThenarError(f"there is no stage named {unknown[0]!r}; choose from {', '.join(self)}")
        return Picture(plot_stages(self, self.template, names or tuple(self)))

    def save(self, path: PathLike) -> None:
        """Save the picture of every stage, as .png, .jpg, .svg or .pdf."""
        self.picture().save(path)

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in list(self):
            raise KeyError(name)
        return getattr(self, name)

    def __iter__(self) -> Iterator[str]:
        return (field.name for field in fields(self) if field.name != "template")

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<Stages: {', '.join(self)}>"


@reads_one(ReadOptions, afresh=True)
def stages(source: Source, number: int | None = None, *, options: ReadOptions) -> Stages:
    """Extract one print, and keep what each stage made. The options are those of `extract`.

    Only an image has stages, so minutiae that come with it are passed over.

    Examples
    --------
    >>> made = thenar.stages("left-1.png")
    >>> made.confidence.shape == made.image.shape
    True
    >>> made.picture("image", "confidence").save("confidence.png")
    """
    print_ = options.read(source, number)
    if not print_.extraction:
        remedy = "leave out " + setting("afresh", False) if print_.source else "give the image that they came from"
        raise ThenarError(f"{print_.name}: its minutiae are ready made, so it has no stages; " + remedy)
    return Stages.of(print_)


def _fitted(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Cut, or filled with zeros, at the bottom and the right."""
    kept = values[: shape[0], : shape[1]].astype(np.float32)
    return np.pad(kept, [(0, side - held) for side, held in zip(shape, kept.shape, strict=True)])
