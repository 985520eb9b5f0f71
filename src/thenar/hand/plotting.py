"""Pictures of the hand pipeline."""

from typing import TYPE_CHECKING

import numpy as np

from thenar.evaluation.charts import draw_cmc
from thenar.hand.evaluation import UNSCORED, Trial
from thenar.hand.region import Region
from thenar.pictures.prints import BLUE, GREEN, ORANGE, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_region(photo: np.ndarray, region: Region, title: str) -> "Figure":
    figure = new_figure(11, 5.2)
    left, right = figure.subplots(1, 2, width_ratios=(4, 3))
    left.imshow(photo, cmap="gray")
    left.fill(*region.corners.T, fill=False, color=GREEN, lw=2)
    left.plot(*region.corners[:2].T, "o-", color=ORANGE, lw=3)
    right.imshow(region.finest, cmap="gray")
    for axes, caption in ((left, "The region, with its top edge in orange"), (right, "As cut")):
        axes.set(title=caption, xticks=[], yticks=[])
    figure.suptitle(title, parse_math=False)
    return figure


def plot_trial(trial: Trial, threshold: float) -> "Figure":
    figure = new_figure(11, 4.4)
    cmc, histogram = figure.subplots(1, 2)
    draw_cmc(cmc, trial.ranks, min(trial.scores.shape[1], 5))
    cmc.set_title("CMC")
    for scores, label, colour in (
        (trial.impostor, "other finalists", ORANGE),
        (trial.genuine, "mates", BLUE),
    ):
        histogram.hist(scores[scores > UNSCORED], 50, range=(0, 1), log=True, color=colour, alpha=0.7, label=label)
    histogram.axvline(threshold, color="black", ls=":", label="threshold")
    histogram.set(title="Scores", xlabel="Score", ylabel="Photos")
    histogram.legend()
    return figure
