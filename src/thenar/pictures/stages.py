"""Pictures of the stages of extraction."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from thenar.model.template import BLOCK, Template
from thenar.pictures.figures import GREEN, new_figure
from thenar.pictures.prints import CHANCE_COLOURS, draw_flow, draw_minutiae, draw_scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TITLES = {
    "image": "at 500 ppi",
    "band": "near the ridge frequency",
    "skin": "the chance that skin touched",
    "flow": "the ridges' orientation",
    "confidence": "in the pattern",
    "pattern": "as the reader gives it",
    "mask": "where minutiae are looked for",
    "period": "px from ridge to ridge",
    "enhanced": "the clean pattern",
    "skeleton": "its ridges, thinned",
    "minutiae": "endings orange, forks blue",
    "ridges": "as the template keeps them",
}
MOST_COLUMNS = 4
WIDTH, LONE_WIDTH = 18, 10  # inches, for several stages and for one
MARGIN = 0.5  # inches, for a title
FLOW_STROKES = 40  # along the longer side


def plot_stages(arrays: Mapping[str, np.ndarray], template: Template, names: Sequence[str]) -> "Figure":
    columns = min(len(names), MOST_COLUMNS)
    rows = -(-len(names) // columns)
    height, width = arrays["image"].shape
    side = min(WIDTH / columns, LONE_WIDTH)
    figure = new_figure(columns * side, rows * (side * float(np.clip(height / width, 0.3, 1.5)) + MARGIN))
    for place, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, columns, place)
        _draw_stage(axes, name, arrays, template)
        axes.set(title=f"{name}: {TITLES[name]}", xticks=[], yticks=[])
    return figure


def _draw_stage(axes: "Axes", name: str, arrays: Mapping[str, np.ndarray], template: Template) -> None:
    values, mask = arrays[name], arrays["mask"]
    if name in ("flow", "mask", "minutiae"):
        axes.imshow(arrays["image"], cmap="gray", alpha=0.6)
        axes.autoscale(False)
    match name:
        case "image":
            axes.imshow(values, cmap="gray", vmin=0, vmax=255)
        case "skin" | "confidence":
            draw_scale(axes, axes.imshow(values, cmap=CHANCE_COLOURS, vmin=0, vmax=1))
        case "period":
            draw_scale(axes, axes.imshow(np.ma.masked_where(~mask, values), cmap="plasma"))
        case "flow":
            centres = np.s_[BLOCK // 2 :: BLOCK, BLOCK // 2 :: BLOCK]
            draw_flow(axes, values[centres], mask[centres], FLOW_STROKES)
        case "mask":
            axes.contourf(values, [0.5, 1.5], colors=GREEN, alpha=0.4)
        case "skeleton":
            axes.imshow(values, cmap="gray_r", vmin=0, vmax=1)
        case "minutiae":
            draw_minutiae(axes, template)
        case _:
            limit = float(np.quantile(np.abs(values[mask]), 0.95)) if values[mask].any() else 1
            axes.imshow(values, cmap="gray_r", vmin=-limit, vmax=limit)
