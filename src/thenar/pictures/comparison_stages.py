"""A picture of the stages of a comparison: the first print in the upper row, and the second in the lower."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from thenar.base.printable import counted
from thenar.extraction.prints import Print
from thenar.matching.comparison import Comparison
from thenar.pictures.figures import BLUE, GREEN, ORANGE, new_figure
from thenar.pictures.prints import draw_ground, draw_scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PANEL = 4.6  # inches
HALF_TILE = 16  # px
STRONG_TILE = 2  # nats, at the ends of the colour scale


def plot_comparison_stages(tables: Mapping[str, np.ndarray], comparison: Comparison) -> "Figure":
    figure = new_figure(5 * PANEL, 2 * PANEL + 0.6)
    rows = figure.subplots(2, 5, sharex="row", sharey="row")
    placings, placed = tables["placings"], tables["placed"]
    tiles = tables["tiles"][np.isin(tables["tiles"]["placing"], np.flatnonzero(placings["chosen"]))]
    final = set(tables["pairs"][["a", "b"]].tolist())
    for side, template, row in zip("ab", comparison.templates, rows, strict=True):
        for axes in row:
            draw_ground(axes, Print("", template))
        places = template.minutiae[:, :2]
        for axes, name in zip(row, ("shortlist", "proposals"), strict=False):
            kept = np.array([pair in final for pair in tables[name][["a", "b"]].tolist()], bool)
            axes.scatter(*places[tables[name][side][~kept]].T, 14, BLUE, alpha=0.5)
            axes.scatter(*places[tables[name][side][kept]].T, 30, ORANGE)
        for number, placing in enumerate(placings):
            middle = places[placed[side][placed["placing"] == number]].mean(0)
            row[2].scatter(*middle, 90, ORANGE if placing["chosen"] else BLUE, alpha=0.7, zorder=3 + placing["chosen"])
        row[3].scatter(*places[tables["pairs"][side]].T, 30, GREEN, ec="black", lw=0.5)
        _draw_tiles(row[4], tiles, side)

    titles = (
        f"shortlist: {counted(len(tables['shortlist']), 'pair')} of cylinders",
        f"proposals: {counted(len(tables['proposals']), 'pair')} that vote",
        f"placings: the middles of {len(placings)}",
        f"pairs: {len(final)} behind the score",
        "tiles: the ridges' evidence in nats" if len(tiles) else "tiles: the ridges were not checked",
    )
    for axes, title in zip(rows[0], titles, strict=True):
        axes.set_title(title)
    figure.suptitle(f"Score {comparison.score:.1f}: {comparison.verdict}. Orange is what the score came from.")
    return figure


def _draw_tiles(axes: "Axes", tiles: np.ndarray, side: str) -> None:
    from matplotlib.collections import EllipseCollection

    if not len(tiles):
        return
    centres = np.column_stack([tiles[f"x{side}"], tiles[f"y{side}"]])
    discs = EllipseCollection(
        2 * HALF_TILE, 2 * HALF_TILE, 0, units="xy", offsets=centres, offset_transform=axes.transData
    )
    discs.set(array=tiles["evidence"], cmap="PiYG", clim=(-STRONG_TILE, STRONG_TILE), alpha=0.85)
    axes.add_collection(discs, autolim=False)
    draw_scale(axes, discs)
