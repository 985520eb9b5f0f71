"""Pictures of the hand pipeline."""

from typing import TYPE_CHECKING

import numpy as np

from thenar.pictures.curves import draw_cmc
from thenar.pictures.figures import BLUE, GREEN, ORANGE, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_region(photo: np.ndarray, corners: np.ndarray, region: np.ndarray, title: str) -> "Figure":
    figure = new_figure(11, 5.2)
    left, right = figure.subplots(1, 2, width_ratios=(4, 3))
    left.imshow(photo, cmap="gray")
    left.fill(*corners.T, fill=False, color=GREEN, lw=2)
    left.plot(*corners[:2].T, "o-", color=ORANGE, lw=3)
    right.imshow(region, cmap="gray")
    for axes, caption in ((left, "The region, with its top edge in orange"), (right, "As cut")):
        axes.set(title=caption, xticks=[], yticks=[])
    figure.suptitle(title, parse_math=False)
    return figure


def plot_trial(
    genuine: np.ndarray, impostor: np.ndarray, ranks: np.ndarray, deepest_rank: int, threshold: float
) -> "Figure":
    figure = new_figure(11, 4.4)
    cmc, histogram = figure.subplots(1, 2)
    draw_cmc(cmc, ranks, deepest_rank)
    cmc.set_title("CMC")
    for scores, label, colour in (
        (impostor, "other finalists", ORANGE),
        (genuine, "mates", BLUE),
    ):
        histogram.hist(scores, 50, range=(0, 1), log=True, color=colour, alpha=0.7, label=label)
    histogram.axvline(threshold, color="black", ls=":", label="threshold")
    histogram.set(title="Scores", xlabel="Score", ylabel="Photos")
    histogram.legend()
    return figure
