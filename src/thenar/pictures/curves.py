"""The curves of an evaluation."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from thenar.pictures.figures import BLUE, GREEN, ORANGE, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Det(NamedTuple):
    label: str
    false_match_rates: np.ndarray
    false_non_match_rates: np.ndarray


def plot_curves(
    genuine: np.ndarray,
    impostor: np.ndarray,
    dets: list[Det],
    ranks: np.ndarray,
    identities: int,
    threshold: float,
) -> "Figure":
    figure = new_figure(14, 4.4)
    det, cmc, histogram = figure.subplots(1, 3)
    draw_det(det, dets, len(genuine), len(impostor))
    draw_cmc(cmc, ranks, identities)
    draw_histograms(histogram, genuine, impostor, threshold)
    return figure


def draw_det(axes: "Axes", dets: list[Det], genuine_pairs: int, impostor_pairs: int) -> None:
    for det, colour, style in zip(dets, (BLUE, GREEN), ("-", "--"), strict=False):
        axes.plot(det.false_match_rates, det.false_non_match_rates, style, color=colour, label=det.label, lw=2)
    # Linear below one error, so that a rate of zero can be drawn.
    x = 10 ** np.floor(-np.log10(impostor_pairs))
    y = 10 ** np.floor(-np.log10(genuine_pairs + 1))
    axes.set_xscale("symlog", linthresh=x, linscale=0.5)
    axes.set_yscale("symlog", linthresh=y, linscale=0.5)
    axes.set(
        title="DET",
        xlabel="False match rate",
        ylabel="False non-match rate",
        xlim=(-x / 4, 1),
        ylim=(-y / 4, 1),
    )
    axes.legend()
    axes.grid(alpha=0.3)


def draw_cmc(axes: "Axes", ranks: np.ndarray, identities: int) -> None:
    top = np.arange(1, min(identities, 20) + 1)
    axes.plot(top, (ranks[:, None] <= top).mean(0), "o-", color=BLUE)
    axes.set(
        title="CMC, first print enrolled",
        xlabel="Rank",
        ylabel="Share identified",
        xticks=top[:: 1 + len(top) // 12],
    )
    axes.set_ylim(min((ranks == 1).mean() - 0.02, 0.9), 1.005)
    axes.grid(alpha=0.3)


def draw_histograms(axes: "Axes", genuine: np.ndarray, impostor: np.ndarray, threshold: float) -> None:
    top = max(float(genuine.max()), float(impostor.max()), 120)
    bins = np.concatenate([np.arange(0, 60, 3), np.geomspace(60, 1.1 * top, 25)])
    for values, label, colour in ((impostor, "impostor", ORANGE), (genuine, "genuine", BLUE)):
        axes.hist(values.clip(0), bins.tolist(), log=True, color=colour, alpha=0.7, label=label)
    axes.axvline(threshold, color="black", ls=":", label="threshold")
    axes.set_xscale("symlog", linthresh=60)
    ticks = [tick for tick in (0, 20, 40, 60, 200, 600, 2000) if tick < 1.1 * top]
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.set(title="Scores", xlabel="Score (logarithmic above 60)", ylabel="Pairs", xlim=(0, 1.1 * top))
    axes.legend()
