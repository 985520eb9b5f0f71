"""The curves of an evaluation."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from thenar.pictures.figures import BLUE, GREEN, ORANGE, PURPLE, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Their counts share no factor, so each of the first twenty curves has its own look.
COLOURS = (BLUE, GREEN, ORANGE, PURPLE, "black")
STYLES = ("-", "--", "-.", ":")
MAX_CURVES = len(COLOURS) * len(STYLES)


class Det(NamedTuple):
    label: str
    false_positives: np.ndarray  # rates, at each threshold
    false_negatives: np.ndarray
    mates: int  # how many trials the rates rest on
    strangers: int
    finest: float  # the least rate of false positives that so many strangers can show


class Words(NamedTuple):
    false_positives: str
    false_negatives: str
    trials: str
    mates: str
    strangers: str


PAIRS = Words("False match rate", "False non-match rate", "Pairs", "genuine", "impostor")
SEARCHES = Words(
    "False positive identification rate (FPIR)",
    "False negative identification rate (FNIR)",
    "Searches",
    "mate",
    "best stranger",
)


class Cmc(NamedTuple):
    ranks: np.ndarray
    identities: int
    title: str


def plot_curves(
    genuine: np.ndarray, impostor: np.ndarray, dets: list[Det], cmc: Cmc | None, threshold: float, words: Words
) -> "Figure":
    figure = new_figure(14, 4.4)
    panels = figure.subplots(1, 3 if cmc else 2)
    draw_det(panels[0], dets, words)
    if cmc:
        draw_cmc(panels[1], *cmc)
    draw_histograms(panels[-1], genuine, impostor, threshold, words)
    return figure


def plot_dets(dets: list[Det], words: Words) -> "Figure":
    figure = new_figure(9, 6)
    draw_det(figure.subplots(), dets, words, loc="upper left", bbox_to_anchor=(1.02, 1))
    return figure


def draw_det(axes: "Axes", dets: Sequence[Det], words: Words, **legend_place: Any) -> None:
    lines = []
    for det, colour, style in zip(dets, itertools.cycle(COLOURS), itertools.cycle(STYLES)):
        sure = det.false_positives >= det.finest - 1e-12
        axes.plot(det.false_positives, det.false_negatives, style, color=colour, lw=2, alpha=0.25)
        lines += axes.plot(det.false_positives[sure], det.false_negatives[sure], style, color=colour, lw=2)
    # Linear below one error, so that a rate of zero can be drawn.
    x = 10 ** np.floor(-np.log10(max(det.strangers for det in dets) + 1))
    y = 10 ** np.floor(-np.log10(max(det.mates for det in dets) + 1))
    axes.set_xscale("symlog", linthresh=x, linscale=0.5)
    axes.set_yscale("symlog", linthresh=y, linscale=0.5)
    axes.set(
        title="DET, faint where it rests on too few errors",
        xlabel=words.false_positives,
        ylabel=words.false_negatives,
        xlim=(-x / 4, 1),
        ylim=(-y / 4, 1.1),
    )
    # The labels are set afterwards, since Matplotlib hides one that starts with "_", and reads "$" as mathematics.
    legend = axes.legend(lines, ["curve"] * len(lines), handlelength=3, **legend_place)
    for text, det in zip(legend.get_texts(), dets, strict=True):
        text.set(text=textwrap.fill(det.label, 30, max_lines=8), parse_math=False)
    axes.grid(alpha=0.3)


def draw_cmc(axes: "Axes", ranks: np.ndarray, identities: int, title: str = "CMC, first print enrolled") -> None:
    top = np.arange(1, min(identities, 20) + 1)
    axes.plot(top, (ranks[:, None] <= top).mean(0), "o-", color=BLUE)
    axes.set(
        title=title,
        xlabel="Rank",
        ylabel="Share identified",
        xticks=top[:: 1 + len(top) // 12],
    )
    axes.set_ylim(min((ranks == 1).mean() - 0.02, 0.9), 1.005)
    axes.grid(alpha=0.3)


def draw_histograms(axes: "Axes", genuine: np.ndarray, impostor: np.ndarray, threshold: float, words: Words) -> None:
    top = max(float(genuine.max()), float(impostor.max()), 120)
    bins = np.concatenate([np.arange(0, 60, 3), np.geomspace(60, 1.1 * top, 25)])
    for values, label, colour in ((impostor, words.strangers, ORANGE), (genuine, words.mates, BLUE)):
        axes.hist(values.clip(0), bins.tolist(), log=True, color=colour, alpha=0.7, label=label)
    axes.axvline(threshold, color="black", ls=":", label="threshold")
    axes.set_xscale("symlog", linthresh=60)
    ticks = [tick for tick in (0, 20, 40, 60, 200, 600, 2000) if tick < 1.1 * top]
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.set(title="Scores", xlabel="Score (logarithmic above 60)", ylabel=words.trials, xlim=(0, 1.1 * top))
    axes.set_ylim(bottom=0.5)  # so that a single score shows
    axes.legend()
