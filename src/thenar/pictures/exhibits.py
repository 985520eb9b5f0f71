"""A probe beside a print, at the same turn and scale, with their pairs numbered."""

import base64
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from thenar.matching.comparison import Comparison
from thenar.model.template import PPI, Template
from thenar.pictures.figures import BLUE, ORANGE
from thenar.pictures.labels import place_labels

if TYPE_CHECKING:
    from PIL.Image import Image

MARGIN = 40  # px around the probe's skin
LARGEST_SIDE, LOCATOR_SIDE = 1300, 360  # px of a picture
MOST_NUMBERED = 60  # pairs; more could not be read
WHITE = 255
PURPLE, GREY = "#a0309f", "#555"
SAME_POINT, FAR_OFF = 1, 40  # px


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A print as it is shown."""

    name: str
    template: Template
    image: np.ndarray | None = None  # at 500 ppi
    digest: str = ""  # the SHA-256 of the file that it came from

    @property
    def shown_by(self) -> str:
        return "its image" if self.image is not None else "its stored ridges" if self.template.waves else "its minutiae"

    def ground(self) -> np.ndarray | None:
        """In grey at 500 ppi. None where there are only minutiae."""
        if self.image is not None:
            return self.image
        return ridges_of(self.template)

    def bounds(self) -> np.ndarray:
        """The left and top, and the right and bottom, of its skin."""
        area = self.template.core.area()
        corners = np.argwhere(area.cells)[:, ::-1] * area.cell + (area.left, area.top)
        points = np.vstack([corners, corners + area.cell, self.template.minutiae[:, :2]])
        points = points if len(points) else np.zeros((1, 2))
        return np.array([points.min(0) - MARGIN, points.max(0) + MARGIN])


def ridges_of(template: Template) -> np.ndarray | None:
    """The stored ridges, dark on white."""
    if not template.waves:
        return None
    heights = template.waves.heights()
    return np.where(heights == 0, WHITE, 150 - 105 * heights).astype(np.uint8)


def numbered_pairs(pairs: np.ndarray, probe: Template) -> np.ndarray:
    """The indices of the pairs that get numbers, from the top down. Of many, well-spread ones are taken."""
    places = probe.minutiae[pairs[:, 0], :2] @ (1, 1j)
    gaps = np.full(len(places), np.inf)
    chosen = []
    for _ in range(min(len(places), MOST_NUMBERED)):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, abs(places - places[chosen[-1]]))
        gaps[chosen[-1]] = -1
    return np.array(sorted(chosen, key=lambda k: places[k].imag), int)


def is_among(pairs: ArrayLike, others: ArrayLike) -> np.ndarray:
    """For each row of four coordinates, whether the others have it too."""
    apart = np.reshape(pairs, (-1, 1, 4)) - np.reshape(others, (-1, 4))
    return (abs(apart) <= SAME_POINT).all(2).any(1)


class Pairs(NamedTuple):
    """Those that a drawing shows."""

    matched: np.ndarray  # indices of minutiae: the matcher's pairs that stand
    numbered: np.ndarray  # which of those get numbers
    rejected: np.ndarray  # these two by x and y in each source's pixels
    added: np.ndarray

    @classmethod
    def of(cls, comparison: Comparison, rejected: ArrayLike = (), added: ArrayLike = ()) -> Self:
        matched = comparison.pairs[~is_among(comparison.points, rejected)]
        numbered = numbered_pairs(matched, comparison.templates[0])
        return cls(matched, numbered, np.reshape(rejected, (-1, 4)), np.reshape(added, (-1, 4)))

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros((0, 2), int), np.zeros(0, int), np.zeros((0, 4)), np.zeros((0, 4)))

    def numbered_points(self, comparison: Comparison) -> np.ndarray:
        return comparison.points[~is_among(comparison.points, self.rejected)][self.numbered]


def laid_on(comparison: Comparison, added: np.ndarray) -> np.ndarray:
    """The 3 x 3 matrix from the probe to the print. It is the matcher's, unless an examiner's pairs lie far from that.

    With no pairs at all, the middle of one is laid on that of the other.
    """
    probe, reference = comparison.templates
    shift = Exhibit("", reference).bounds().mean(0) - Exhibit("", probe).bounds().mean(0)
    onto = np.eye(3)
    onto[:2] = comparison.placement.matrix if comparison.placement else np.column_stack([np.eye(2), shift])
    starts, ends = _at_standard(added, probe, 0), _at_standard(added, reference, 1)
    if not len(added) or np.median(np.linalg.norm(_carry(starts, onto) - ends, axis=1)) < FAR_OFF:
        return onto
    start, end = ((points - points.mean(0)) @ (1, 1j) for points in (starts, ends))
    turn = np.exp(1j * np.angle(np.vdot(start, end)))  # none, for one pair
    onto[:2, :2] = [(turn.real, -turn.imag), (turn.imag, turn.real)]
    onto[:2, 2] = ends.mean(0) - onto[:2, :2] @ starts.mean(0)
    return onto


def alone(exhibit: Exhibit) -> str:
    view = exhibit.bounds()
    ground = _ground(exhibit, view, np.eye(3))
    return _drawing(view, ground or _minutiae(exhibit.template, view, np.eye(3), Pairs.none(), 0))


def side_by_side(probe: Exhibit, reference: Exhibit, comparison: Comparison, pairs: Pairs) -> tuple[str, str, str]:
    """Three SVG drawings: the probe, the print in the probe's frame, and the whole print with that frame on it."""
    view = probe.bounds()
    whole = reference.bounds()
    onto = laid_on(comparison, pairs.added)
    in_print = _carry(_at_standard(pairs.added, reference.template, 1), np.linalg.inv(onto))
    added = np.vstack([_at_standard(pairs.added, probe.template, 0), in_print])  # perhaps beyond the skin that was read
    view = np.array([np.vstack([view, added - MARGIN]).min(0), np.vstack([view, added + MARGIN]).max(0)])
    panels = [
        _drawing(view, _ground(exhibit, view, matrix) + _minutiae(exhibit.template, view, matrix, pairs, side))
        for side, (exhibit, matrix) in enumerate([(probe, np.eye(3)), (reference, onto)])
    ]
    (left, top), (right, bottom) = view
    frame = _carry(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), onto)
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in frame)
    outline = f'<polygon points="{corners}" fill="none" stroke="{ORANGE}" stroke-width="{_side(whole) / 90:.1f}"/>'
    ground = _ground(reference, whole, np.eye(3), LOCATOR_SIDE)
    ground = ground or _minutiae(reference.template, whole, np.eye(3), Pairs.none(), 0)
    return (
        panels[0],
        panels[1],
        _drawing(whole, ground + outline if comparison.placement or len(pairs.added) else ground),
    )


def _drawing(view: np.ndarray, content: str) -> str:
    (left, top), (width, height) = view[0], view[1] - view[0]
    return f'<svg role="img" viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}">{content}</svg>'


def _ground(exhibit: Exhibit, view: np.ndarray, matrix: np.ndarray, longest: int = LARGEST_SIDE) -> str:
    """`matrix` leads from the view to the exhibit."""
    from PIL import Image

    ground = exhibit.ground()
    if ground is None:
        return ""
    (left, top), size = view[0], view[1] - view[0]
    zoom = 2 if 2 * _side(view) <= longest else 1
    to_view = np.array([[1 / zoom, 0, left], [0, 1 / zoom, top], [0, 0, 1]])
    to_corners = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # Pillow measures from a pixel's corner
    picture = Image.fromarray(ground).transform(
        (round(zoom * size[0]), round(zoom * size[1])),
        Image.Transform.AFFINE,
        tuple((to_corners @ matrix @ to_view)[:2].ravel()),
        Image.Resampling.BICUBIC,
        fillcolor=WHITE,
    )
    picture.thumbnail((longest, longest))
    box = f'x="{left:.1f}" y="{top:.1f}" width="{size[0]:.1f}" height="{size[1]:.1f}"'
    return f'<image {box} preserveAspectRatio="none" href="{_data_url(picture)}"/>'


def _data_url(picture: "Image") -> str:
    picture.save(buffer := io.BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def _at_standard(points: np.ndarray, template: Template, side: int) -> np.ndarray:
    """One side of some pairs, from its source's pixels to 500 ppi."""
    return (points[:, 2 * side : 2 * side + 2] + 0.5) * PPI / template.ppi - 0.5


def _minutiae(template: Template, view: np.ndarray, matrix: np.ndarray, pairs: Pairs, side: int) -> str:
    paired, numbered = pairs.matched[:, side], pairs.numbered
    x, y, direction = template.minutiae.T
    unit = _side(view) / 110  # so that the marks are as large on every page
    size = unit if len(paired) <= MOST_NUMBERED else unit / 2
    back = np.linalg.inv(matrix)
    places = _carry(np.column_stack([x, y]), back)
    tails = np.column_stack([np.cos(direction), -np.sin(direction)]) @ back[:2, :2].T
    inside = np.flatnonzero(((places > view[0]) & (places < view[1])).all(1))

    def marks(chosen: np.ndarray, colour: str, radius: float) -> str:
        shapes = "".join(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/><path d="M{x + dx:.1f} {y + dy:.1f}l{1.5 * dx:.1f} '
            f'{1.5 * dy:.1f}"/>'
            for x, y, dx, dy in np.hstack([places[chosen], radius * tails[chosen]])
        )
        return f'<g fill="none" stroke="{colour}" stroke-width="{radius / 2.2:.1f}">{shapes}</g>'

    def outlines(centres: np.ndarray, shape: str, colour: str) -> str:
        path = "".join(f"M{x - unit:.1f} {y - unit:.1f}" + shape.format(side=f"{2 * unit:.1f}") for x, y in centres)
        return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{unit / 2.2:.1f}"/>' if path else ""

    rejected, added = (_carry(_at_standard(points, template, side), back) for points in (pairs.rejected, pairs.added))
    texts = [*map(str, range(1, len(numbered) + 1)), *(f"E{number}" for number in range(1, len(added) + 1))]
    return (
        marks(np.setdiff1d(inside, paired), BLUE, 0.6 * size)
        + marks(np.delete(paired, numbered), ORANGE, size)
        + marks(paired[numbered], ORANGE, unit)
        + outlines(rejected, "l{side} {side}m-{side} 0l{side} -{side}", GREY)
        + outlines(added, "h{side}v{side}h-{side}z", PURPLE)
        + _labels(np.vstack([places[paired[numbered]], added]) @ (1, 1j), texts, unit, view)
    )


def _labels(points: np.ndarray, texts: list[str], unit: float, view: np.ndarray) -> str:
    """Each has a line to its point."""
    height = 2.7 * unit
    middles = place_labels(points, height * (0.7 * max([2, *map(len, texts)]) + 1.05j), unit, view)
    starts = points + unit * np.exp(1j * np.angle(middles - points))
    lines = "".join(
        f"M{a.real:.1f} {a.imag:.1f}L{b.real:.1f} {b.imag:.1f}" for a, b in zip(starts, middles, strict=True)
    )
    labels = "".join(
        f'<text x="{at.real:.1f}" y="{at.imag:.1f}">{text}</text>' for at, text in zip(middles, texts, strict=True)
    )
    lettering = f'font-size="{height:.1f}" font-weight="bold" stroke="white" stroke-width="{0.7 * unit:.1f}"'
    return (
        f'<path d="{lines}" stroke="black" stroke-width="{unit / 6:.1f}"/>'
        f'<g {lettering} paint-order="stroke" text-anchor="middle" dominant-baseline="central">{labels}</g>'
    )


def _carry(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def _side(view: np.ndarray) -> float:
    return float((view[1] - view[0]).max())
