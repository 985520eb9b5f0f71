"""Pictures of what was extracted and what was matched."""

from typing import TYPE_CHECKING, Any

import numpy as np

from thenar.base.printable import counted
from thenar.extraction.prints import Print
from thenar.matching.comparison import Comparison
from thenar.matching.decisions import LEADS
from thenar.model.minutiae import BIFURCATION
from thenar.model.pose import Pose
from thenar.model.template import BLOCK, Template
from thenar.model.waves import CLARITY_SHIFT
from thenar.pictures.figures import BLUE, GREEN, ORANGE, PURPLE, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.figure import Figure

CHANCE_COLOURS = "viridis"
CLEAREST = 3  # of the grades of a stored wave


def plot_print(print_: Print) -> "Figure":
    """The mask, orientation and pose on the left, the minutiae on the right, and any confidence between them."""
    panels = 3 if print_.ridges or print_.template.waves else 2
    figure = new_figure(7.5 * panels, 8.2)
    left, *middle, right = figure.subplots(1, panels, sharex=True, sharey=True)
    for axes in middle:
        _draw_confidence(axes, print_)
    for axes in (left, right):
        draw_ground(axes, print_)
    _draw_own_flow(left, print_)
    pose = print_.template.pose
    if pose:
        _draw_pose(left, pose)
    left.set_title(f"Mask, orientation and pose ({f'{pose.hand} hand' if pose else 'unregistered'})")
    draw_minutiae(right, print_.template)
    minutiae = counted(len(print_.template), "minutia", "minutiae")
    right.set_title(f"{minutiae}: endings orange, bifurcations blue, paler when poorer")
    figure.suptitle(f"{print_.name}: {print_.template.verdict}", parse_math=False)
    return figure


def plot_comparison(a: Print, b: Print, result: Comparison, width: float = 16) -> "Figure":
    """Both prints, with each matched pair in one colour."""
    figure = new_figure(width, 0.5 * width + 0.5)
    pairs = result.pairs
    x, y, _ = a.template.minutiae[pairs[:, 0]].T
    hues = np.arctan2(y - y.mean(), x - x.mean()) if len(pairs) else []
    for axes, print_, paired in zip(figure.subplots(1, 2), (a, b), pairs.T, strict=True):
        draw_ground(axes, print_)
        if width >= 16:
            _draw_own_flow(axes, print_, alpha=0.35)
        draw_minutiae(axes, print_.template, "0.15")
        points = print_.template.minutiae[paired]
        size = width * (2 if len(pairs) > 60 else 5)
        axes.scatter(*points.T[:2], size, hues, cmap="hsv", vmin=-np.pi, vmax=np.pi, ec="black", lw=0.5, zorder=4)
        axes.set_title(print_.name, parse_math=False)
    verdict = result.verdict
    if result.mirrored and result.decision in LEADS:
        verdict += ", mirrored"
    figure.suptitle(f"Score {result.score:.1f}: {verdict}. {counted(len(pairs), 'pair')}, each in one colour")
    return figure


def draw_ground(axes: "Axes", print_: Print) -> None:
    area = print_.template.core.area()
    cells = area.cells
    if print_.image is None:
        if waves := print_.template.waves:
            heights = waves.heights()
            axes.imshow(np.ma.masked_equal(heights, 0), cmap="gray_r", vmin=-1, vmax=1, alpha=0.4)
        height, width = np.multiply(cells.shape, area.cell)
        axes.set(xlim=(area.left - 50, area.left + width + 50), ylim=(area.top + height + 50, area.top - 50))
    else:
        axes.imshow(print_.image, cmap="gray", alpha=0.7)
        axes.autoscale(False)
    if cells.any():
        rows, columns = (np.arange(-0.5, count + 1) * area.cell for count in cells.shape)
        axes.contour(area.left + columns, area.top + rows, np.pad(cells, 1), [0.5], colors=GREEN, linewidths=1.2)
    axes.set(aspect="equal", xticks=[], yticks=[])


def _draw_confidence(axes: "Axes", print_: Print) -> None:
    """The reader's, or else the three grades of it that the template keeps."""
    waves = print_.template.waves
    if print_.ridges:
        values = print_.ridges.reading.confidence
        cell = -(-print_.ridges.size[0] // BLOCK) * BLOCK / values.shape[1]
        axes.set_title("Confidence in the ridges that were read")
    else:
        assert waves
        values, cell = (waves.codes >> CLARITY_SHIFT) / CLEAREST, waves.cell
        axes.set_title("Confidence in the stored ridges, in three grades")
    height, width = np.multiply(values.shape, cell)
    extent = -0.5, width - 0.5, height - 0.5, -0.5
    draw_scale(axes, axes.imshow(values, cmap=CHANCE_COLOURS, vmin=0, vmax=1, extent=extent))


def draw_scale(axes: "Axes", shown: "ScalarMappable") -> None:
    axes.figure.colorbar(shown, cax=axes.inset_axes((1.02, 0.1, 0.03, 0.8)))


def _draw_own_flow(axes: "Axes", print_: Print, alpha: float = 1) -> None:
    if print_.ridges:
        draw_flow(axes, print_.ridges.orientation, print_.ridges.mask, alpha=alpha)


def draw_flow(axes: "Axes", orientation: np.ndarray, mask: np.ndarray, strokes: int = 64, alpha: float = 1) -> None:
    """From values by block, with about this many strokes along the longer side."""
    step = max(round(max(mask.shape) / strokes), 1)
    rows, columns = np.multiply(np.nonzero(mask[::step, ::step]), step)
    half = 0.4 * step * BLOCK * np.exp(-1j * orientation[rows, columns])
    centre = (columns + 0.5 + 1j * (rows + 0.5)) * BLOCK
    _draw_strokes(axes, centre - half, centre + half, colors=BLUE, alpha=alpha)


def draw_minutiae(axes: "Axes", template: Template, colour: str | None = None) -> None:
    if not len(template):
        return
    x, y, direction = template.minutiae.T
    colours = colour or np.where(template.kinds == BIFURCATION, BLUE, ORANGE).tolist()
    alpha = np.where(template.qualities > 0, 0.25 + 0.0075 * template.qualities, 1)
    start = x + 1j * y
    _draw_strokes(axes, start, start + 18 * np.exp(-1j * direction), colors=colours, alpha=alpha)
    axes.scatter(x, y, 9 if len(x) > 200 else 30, colours, linewidths=0, zorder=3).set_alpha(alpha.tolist())


def _draw_pose(axes: "Axes", pose: Pose) -> None:
    centre, fingers = pose.to_image([(0, 0), (0, -600)])
    style = {"color": PURPLE, "lw": 3, "arrowstyle": "->", "ls": "-" if pose.trust == "full" else ":"}
    axes.annotate("", tuple(fingers), tuple(centre), arrowprops=style, annotation_clip=False)
    axes.plot(*centre, "o", color=PURPLE, markersize=10)


def _draw_strokes(axes: "Axes", starts: np.ndarray, ends: np.ndarray, **style: Any) -> None:
    from matplotlib.collections import LineCollection

    strokes = np.column_stack([starts, ends])
    axes.add_collection(LineCollection(list(np.dstack([strokes.real, strokes.imag])), linewidths=1, **style))
