"""What Thenar keeps of one print."""

import hashlib
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from thenar import _core
from thenar.base.errors import LimitError, ResolutionError, ThenarError, UnreadableError, naming
from thenar.base.files import PathLike, write_private
from thenar.model.minutiae import OTHER, Minutiae
from thenar.model.orientation import ANY_WAY, Orientation, OrientationLike
from thenar.model.parameters import DEFAULTS, Parameters
from thenar.model.pose import HANDS, TRUSTS, Pose
from thenar.model.verdicts import Verdict, verdict_of
from thenar.model.waves import Waves

PPI = 500
BLOCK = 16  # px
MAGIC = b"THENAR"
MAX_FILE_SIZE = 1 << 20  # several times the largest template
NO_MASK = np.zeros((0, 0), bool)
NO_WAVES = Waves(0, np.zeros((0, 0), np.uint16))

PpiSource = Literal["unknown", "given", "declared", "tag", "ridges", "assumed"]
PPI_SOURCES: tuple[PpiSource, ...] = get_args(PpiSource)


class Extractor(NamedTuple):
    """Who found a template's minutiae."""

    name: str
    revision: int


FIRST_EXTRACTOR = Extractor("thenar", 1)  # spectra and Gabor filters
CURRENT_EXTRACTOR = Extractor("thenar", 3)  # the learned ridge reader, as is 2
EXAMINER = Extractor("examiner", 0)  # a person, whose minutiae the core weighs more


class Template:
    """The minutiae of one print, with its ridges, pose, mask and source. Immutable.

    Coordinates are pixels at 500 ppi from the top left, y down. Directions are radians, counter-clockwise
    as seen, in the sense of ISO 19794-2. Make one with `thenar.extract`, `from_minutiae` or `load`.

    Examples
    --------
    >>> a = thenar.Template.load("left-1.thenar")
    >>> a.minutiae.shape == (len(a), 3)
    True
    >>> thenar.Template.from_bytes(a.to_bytes()) == a
    True
    """

    __slots__ = ("core",)

    def __init__(self, core: _core.Template) -> None:
        self.core = core

    @classmethod
    def from_minutiae(
        cls,
        points: ArrayLike,
        *,
        ppi: float = PPI,
        pose: Pose | None = None,
        mask: ArrayLike | None = None,
        kinds: ArrayLike = OTHER,
        qualities: ArrayLike = 0,
        size: tuple[int, int] | None = None,
        position: int = 0,
        mark: bool = False,
        examiner: bool = False,
    ) -> Self:
        """A template from any extractor's minutiae.

        Parameters
        ----------
        points
            Shaped (n, 3): x and y in the source's pixels, and direction in radians.
        ppi
            The source's resolution.
        pose
            From `thenar.register`. Without one, matching uses the open gate.
        mask
            True where the source shows ridges, with one value for each of its pixels.
        kinds, qualities
            For each minutia: 0 other, 1 ending or 2 bifurcation; and 1 to 100, or 0 for unknown.
        size
            The source's width and height.
        position
            The ANSI/NIST-ITL position code.
        mark
            They are from a crime-scene mark, so they are also tried at other scales and mirrored.
        examiner
            A person marked or checked each of them, so they count for more than a program's.

        Examples
        --------
        >>> template = thenar.Template.from_minutiae([(201, 401, 0.5), (601, 801, 3.0)], ppi=1000)
        >>> template.minutiae[:, :2].tolist()
        [[100.0, 200.0], [300.0, 400.0]]
        """
        check_ppi(ppi)
        minutiae = _checked_minutiae(points, kinds, qualities)
        blocks = NO_MASK
        if mask is not None:
            mask = np.asarray(mask)
            blocks = _mask_blocks(mask, minutiae.xy, ppi)
            size = size or (mask.shape[1], mask.shape[0])
        minutiae = minutiae.moved_to((minutiae.xy + 0.5) * PPI / ppi - 0.5)
        extractor = EXAMINER if examiner else None
        return cls.assemble(
            minutiae, blocks, pose, size=size or (0, 0), ppi=ppi, position=position, extractor=extractor, mark=mark
        )

    @classmethod
    def assemble(
        cls,
        minutiae: Minutiae,
        blocks: np.ndarray,
        pose: Pose | None,
        *,
        size: tuple[int, int],
        ppi: float = PPI,
        position: int = 0,
        quality: int = 0,
        ppi_source: PpiSource = "unknown",
        period: float = 0,
        extractor: tuple[str, int] | None = None,
        parameters: Parameters = DEFAULTS,
        mark: bool = False,
        waves: Waves | None = None,
    ) -> Self:
        """From minutiae at 500 ppi, and a mask of 16 px blocks.

        An extractor must pass the `parameters` that it ran with, since changes to them void the calibration.
        """
        _check_position(position)
        if not 0 <= min(size) <= max(size) < 2**31:
            raise ThenarError("the size must be a width and a height")
        if ppi_source not in PPI_SOURCES:
            raise ThenarError(f"ppi_source is {ppi_source!r}; choose from {', '.join(PPI_SOURCES)}")
        name, revision = extractor or ("", 0)
        if not 0 <= revision < 2**16:
            raise ThenarError("an extractor's revision must be from 0 to 65535")
        if not 0 <= quality <= 100:
            raise ThenarError("the quality must be from 1 to 100, or 0 for unknown")
        source = _core.Source()
        source.width, source.height = size
        source.ppi = ppi
        source.position = position
        source.quality = quality
        source.ppi_source = PPI_SOURCES.index(ppi_source)
        source.period = period
        source.extractor = name
        source.revision = revision
        source.changes = parameters.extraction_changes()
        source.mark = bool(mark)
        template = cls(_core.Template(minutiae.rows(), blocks, _core_pose(pose), source))
        return template._with_parts(waves=waves) if waves else template

    @property
    def columns(self) -> Minutiae:
        """The minutiae at 500 ppi, with their kinds and qualities, as `assemble` takes them."""
        return Minutiae.from_rows(self.core.rows())

    @property
    def minutiae(self) -> np.ndarray:
        """Shaped (n, 3): x, y and direction, at 500 ppi."""
        return self.core.rows()[:, :3].astype(float)

    @property
    def source_minutiae(self) -> np.ndarray:
        """The same in the source's own pixels, for drawing on it."""
        points = self.minutiae
        points[:, :2] = (points[:, :2] + 0.5) * self.ppi / PPI - 0.5
        return points

    @property
    def kinds(self) -> np.ndarray:
        """For each minutia: 0 other, 1 ending or 2 bifurcation."""
        return self.columns.kind.astype(int)

    @property
    def qualities(self) -> np.ndarray:
        """For each minutia: 1 to 100, or 0 for unknown."""
        return self.columns.quality.astype(int)

    @property
    def pose(self) -> Pose | None:
        """None for an unregistered print."""
        pose = self.core.pose()
        if not pose.trust:
            return None
        shift = pose.shift_x, pose.shift_y
        return Pose(HANDS[pose.hand], pose.rotation, shift, TRUSTS[pose.trust - 1], pose.confidence)

    @property
    def size(self) -> tuple[int, int]:
        """The source's width and height in its own pixels, or zeros for unknown."""
        source = self.core.source()
        return source.width, source.height

    @property
    def ppi(self) -> float:
        """The source's resolution."""
        return self.core.source().ppi

    @property
    def ppi_source(self) -> PpiSource:
        """How the resolution was settled: given by the user, declared by a record, a tag, the ridges, or assumed."""
        return PPI_SOURCES[self.core.source().ppi_source]

    @property
    def period(self) -> float:
        """The typical distance from one ridge to the next, in pixels at 500 ppi; 0 for unknown."""
        return self.core.source().period

    @property
    def position(self) -> int:
        """The ANSI/NIST-ITL position code, or 0 for unknown."""
        return self.core.source().position

    @property
    def orientation(self) -> Orientation | None:
        """Its `degrees` counter-clockwise from fingers up, `within` so many either way. None if nobody stated it."""
        hints = self.core.hints()
        return Orientation(hints.orientation, hints.within) if hints.within < ANY_WAY else None

    @property
    def quality(self) -> int:
        """From 1 to 100, higher for a print more likely to match its mates; 0 for unknown."""
        return self.core.source().quality

    @property
    def verdict(self) -> Verdict:
        """What the quality means: "good", "usable", or "recapture" for a print that may well miss its mates."""
        return verdict_of(self.quality, len(self))

    @property
    def extracted(self) -> bool:
        """Whether Thenar found the minutiae itself."""
        return self.core.source().extractor == FIRST_EXTRACTOR.name

    @property
    def extractor(self) -> Extractor | None:
        """The name and revision of what found the minutiae, or None for unknown."""
        source = self.core.source()
        return Extractor(source.extractor, source.revision) if source.extractor else None

    @property
    def extraction_changes(self) -> str:
        """The extraction parameters that were not at their defaults, such as "gabor_along=7".

        A user's own ridge reader shows as "reader=" and the digest of its file.
        """
        return self.core.source().changes

    @property
    def mark(self) -> bool:
        """Whether it is a crime-scene mark, which is also tried at other scales and mirrored."""
        return bool(self.core.source().mark)

    @property
    def waves(self) -> Waves | None:
        """The ridges, which show the print. None for a lean template."""
        cell = self.core.wave_cell()
        return Waves(cell, self.core.waves()) if cell else None

    @property
    def outline(self) -> np.ndarray:
        """Shaped (n, 2): the corners of the region that was read, in the source's pixels. Empty if all of it was."""
        return self.core.outline().astype(float)

    def with_outline(self, corners: ArrayLike) -> Self:
        """A copy which says that only this polygon was read."""
        return self._with_parts(outline=np.asarray(corners))

    def with_skin(self, blocks: np.ndarray, waves: Waves | None, period: float) -> Self:
        """A copy that has this mask of 16 px blocks, and only those of the ridges that lie in it."""
        masked = self._rebuilt(self.core.rows(), blocks)._with_parts(period=period)
        if waves is None:
            return masked.lean()
        rows, columns = np.indices(waves.codes.shape)
        inside = masked.covers((np.dstack([columns, rows]) + 0.5) * waves.cell)
        return masked._with_parts(waves=Waves(waves.cell, waves.codes * inside))

    def blocks(self) -> np.ndarray:
        """Whether it `covers` each block of 16 px, from the top left."""
        area = self.core.area()
        reach = np.multiply(area.cells.shape, area.cell) + np.array([area.top, area.left])
        rows, columns = np.indices(tuple(-(-reach.clip(0, _core.MAX_COORDINATE) // BLOCK)))
        return self.covers((np.dstack([columns, rows]) + 0.5) * BLOCK)

    def lean(self) -> Self:
        """A copy with no ridges. It is a sixth of the size, and matches by its minutiae alone."""
        return self._with_parts(waves=NO_WAVES)

    def as_mark(self) -> Self:
        """A copy that is matched as a crime-scene mark."""
        return self if self.mark else self._with_parts(mark=True)

    def read_by(self, digest: str) -> Self:
        """A copy that names a user's own ridge reader, for which the shipped calibration does not hold."""
        return self._with_parts(changes=",".join(filter(None, [self.extraction_changes, f"reader={digest}"])))

    def with_position(self, position: int) -> Self:
        """A copy that has this ANSI/NIST-ITL position code."""
        _check_position(position)
        return self._with_parts(position=position)

    def with_orientation(self, orientation: OrientationLike | None) -> Self:
        """A copy that has this hint, as `thenar.extract` takes it, or none."""
        hints = self.core.hints()
        hints.orientation, hints.within = (0, ANY_WAY) if orientation is None else Orientation.of(orientation)
        return type(self)(self.core.with_hints(hints))

    def with_ppi_source(self, source: PpiSource) -> Self:
        return self._with_parts(ppi_source=PPI_SOURCES.index(source))

    def with_minutiae(self, minutiae: Minutiae, extractor: Extractor | None = None) -> Self:
        """A copy that has other minutiae, at 500 ppi, and perhaps says that somebody else found them."""
        changed = self._rebuilt(minutiae.rows(), self.blocks() if self.core.has_mask() else NO_MASK)
        return changed._with_parts(extractor=extractor.name, revision=extractor.revision) if extractor else changed

    def _rebuilt(self, rows: np.ndarray, blocks: np.ndarray) -> Self:
        return self._with_parts(onto=_core.Template(rows, blocks, self.core.pose(), self.core.source()))

    def _with_parts(
        self,
        onto: _core.Template | None = None,
        waves: Waves | None = None,
        outline: np.ndarray | None = None,
        **source_fields: Any,
    ) -> Self:
        """A copy with some parts replaced. `onto` gives its minutiae, pose and mask."""
        source = self.core.source()
        for name, value in source_fields.items():
            setattr(source, name, value)
        waves = waves or self.waves or NO_WAVES
        copy = (self.core if onto is None else onto).with_parts(
            source=source,
            wave_cell=waves.cell,
            waves=waves.codes,
            outline=self.core.outline() if outline is None else outline,
            original=self.core,
        )
        return type(self)(copy)

    def covers(self, points: ArrayLike) -> np.ndarray:
        """Whether each x, y (500 ppi) is in the mask or, with no mask, in the hull of the minutiae."""
        area = self.core.area()
        column, row = np.moveaxis((np.asarray(points, float) - (area.left, area.top)) // area.cell, -1, 0).astype(int)
        rows, columns = area.cells.shape
        return np.pad(area.cells, 1)[row.clip(-1, rows) + 1, column.clip(-1, columns) + 1]

    def to_bytes(self) -> bytes:
        return self.core.to_bytes()

    def digest(self) -> str:
        """The SHA-256 of its file."""
        return hashlib.sha256(self.to_bytes()).hexdigest()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(_core.Template.from_bytes(bytes(content)))

    def save(self, path: PathLike) -> None:
        """Write the file whole or not at all, readable by its owner alone."""
        write_private(path, self.to_bytes())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with naming(path, UnreadableError), Path(path).open("rb") as file:
            return cls.from_bytes(file.read(MAX_FILE_SIZE))

    def __len__(self) -> int:
        return len(self.core)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        """It does not count how the resolution was learnt, or whether the region was a polygon or a mask."""
        return isinstance(other, Template) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def _content(self) -> bytes:
        return self._with_parts(ppi_source=0, outline=np.zeros((0, 2))).to_bytes()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Template: {len(self)} minutiae, {f'{self.pose.hand} hand' if self.pose else 'unregistered'}>"


def check_ppi(ppi: float) -> None:
    if not 50 <= ppi <= 10000:
        raise ResolutionError(f"a resolution of {ppi} ppi is not possible; give pixels per inch, such as 500")


def _core_pose(pose: Pose | None) -> _core.Pose:
    if not pose:
        return _core.Pose()
    return _core.Pose(
        trust=TRUSTS.index(pose.trust) + 1,
        hand=HANDS.index(pose.hand),
        rotation=pose.rotation,
        shift_x=pose.shift[0],
        shift_y=pose.shift[1],
        confidence=pose.confidence,
    )


def _check_position(position: int) -> None:
    if not 0 <= position <= 255:
        raise ThenarError("the position code must be from 0 to 255")


def _checked_minutiae(points: ArrayLike, kinds: ArrayLike, qualities: ArrayLike) -> Minutiae:
    try:
        points = np.asarray(points, float)
        if points.size and points.shape[1:] != (3,):
            raise ValueError(f"their shape is {points.shape}")
        rows = np.column_stack(np.broadcast_arrays(*points.reshape(-1, 3).T, kinds, qualities)).astype(float)
    except (TypeError, ValueError) as error:
        raise ThenarError(
            f"minutiae must be rows of x, y and direction, with one kind and quality each ({error})"
        ) from None
    if not np.isfinite(rows).all():
        raise ThenarError(f"minutia {np.isfinite(rows).all(1).argmin()} is not finite; remove it")
    x, y, direction, kind, quality = rows.T
    return Minutiae(x, y, direction, kind.clip(-1, 255).round(), quality.clip(-1, 255).round())


def _mask_blocks(mask: np.ndarray, points: np.ndarray, ppi: float) -> np.ndarray:
    if mask.ndim != 2 or not mask.any() or (points > np.add(mask.shape[::-1], BLOCK)).any():
        raise ThenarError("the mask does not cover the minutiae; give one value for each pixel of the source")
    if max(mask.shape) * PPI / ppi > _core.MAX_COORDINATE:
        raise LimitError(f"the mask is over {_core.MAX_COORDINATE} px long at 500 ppi; crop it")
    step = BLOCK * ppi / PPI
    rows, columns = (np.arange(step / 2, side + step / 2, step).astype(int).clip(0, side - 1) for side in mask.shape)
    return mask[np.ix_(rows, columns)] != 0
