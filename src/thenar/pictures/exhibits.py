"""A probe beside a print, at the same turn and scale, with their pairs numbered."""

import base64
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from thenar.matching.comparison import Comparison
from thenar.model.template import Template
from thenar.pictures.figures import BLUE, ORANGE

if TYPE_CHECKING:
    from PIL.Image import Image

MARGIN = 40  # px around the probe's skin
LARGEST_SIDE, LOCATOR_SIDE = 1300, 360  # px of a picture
MOST_NUMBERED = 60  # pairs; more could not be read
WHITE = 255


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


def numbered_pairs(comparison: Comparison, probe: Template) -> np.ndarray:
    """The indices of the pairs that get numbers, from the top down. Of many, well-spread ones are taken."""
    places = probe.minutiae[comparison.pairs[:, 0], :2] @ (1, 1j)
    gaps = np.full(len(places), np.inf)
    chosen = []
    for _ in range(min(len(places), MOST_NUMBERED)):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, abs(places - places[chosen[-1]]))
        gaps[chosen[-1]] = -1
    return np.array(sorted(chosen, key=lambda k: places[k].imag), int)


def side_by_side(probe: Exhibit, reference: Exhibit, comparison: Comparison) -> tuple[str, str, str]:
    """Three SVG drawings: the probe, the print in the probe's frame, and the whole print with that frame on it."""
    view = probe.bounds()
    placement = comparison.placement
    whole = reference.bounds()
    onto = np.eye(3)
    onto[:2] = placement.matrix if placement else np.column_stack([np.eye(2), whole.mean(0) - view.mean(0)])
    numbered = numbered_pairs(comparison, probe.template)
    panels = [
        _drawing(view, _ground(exhibit, view, matrix) + _minutiae(exhibit.template, view, matrix, paired, numbered))
        for exhibit, matrix, paired in zip((probe, reference), (np.eye(3), onto), comparison.pairs.T, strict=True)
    ]
    (left, top), (right, bottom) = view
    frame = _carry(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), onto)
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in frame)
    outline = f'<polygon points="{corners}" fill="none" stroke="{ORANGE}" stroke-width="{_side(whole) / 90:.1f}"/>'
    ground = _ground(reference, whole, np.eye(3), LOCATOR_SIDE)
    ground = ground or _minutiae(reference.template, whole, np.eye(3), np.zeros(0, int), np.zeros(0, int))
    return panels[0], panels[1], _drawing(whole, ground + outline if placement else ground)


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


def _minutiae(
    template: Template, view: np.ndarray, matrix: np.ndarray, paired: np.ndarray, numbered: np.ndarray
) -> str:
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

    labels = "".join(
        f'<text x="{x + 1.3 * unit:.1f}" y="{y - 1.1 * unit:.1f}">{number}</text>'
        for number, (x, y) in enumerate(places[paired[numbered]], 1)
    )
    lettering = f'font-size="{2.7 * unit:.1f}" font-weight="bold" stroke="white" stroke-width="{0.6 * unit:.1f}"'
    return (
        marks(np.setdiff1d(inside, paired), BLUE, 0.6 * size)
        + marks(np.delete(paired, numbered), ORANGE, size)
        + marks(paired[numbered], ORANGE, unit)
        + f'<g {lettering} paint-order="stroke">{labels}</g>'
    )


def _carry(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def _side(view: np.ndarray) -> float:
    return float((view[1] - view[0]).max())
