"""Which of these runs, or matchers, errs least?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from thenar.base.errors import LimitError, ThenarError
from thenar.base.files import refuse_overwrite, write_private
from thenar.base.messages import setting
from thenar.evaluation import identification, rates
from thenar.evaluation.report import det_of
from thenar.evaluation.score_files import Run, read_lists, read_run
from thenar.evaluation.wording import Rows, pair_rates, search_rates
from thenar.operations.results import Result
from thenar.pictures import pages
from thenar.pictures.curves import MAX_CURVES, PAIRS, SEARCHES, plot_dets
from thenar.pictures.figures import save


@dataclass(frozen=True)
class Plotted(Result):
    runs: list[dict[str, Any]]
    tables: list[Rows]  # the same figures as text

    def to_json(self) -> dict[str, Any]:
        return {"runs": self.runs}


def det(
    sources: Sequence[Path | tuple[Path, Path]],
    *,
    names: Sequence[str] = (),
    distances: Sequence[Path] = (),
    plot: Path | None = None,
    page: Path | None = None,
) -> Plotted:
    """A source is a folder of scores, a table, or a genuine and an impostor list, named by the genuine list."""
    paths = [source[0] if isinstance(source, tuple) else source for source in sources]
    _check_request(paths, names, distances)
    names = names or list(map(str, paths))
    runs = [read_lists(*source) if isinstance(source, tuple) else read_run(source) for source in sources]
    runs = [_as_similarities(run, path, path in distances) for run, path in zip(runs, paths, strict=True)]
    if len({run.searches for run in runs}) > 1:
        raise ThenarError("some of these are scores of searches and some of pairs, whose rates differ; plot them apart")
    for output in (plot, page):
        refuse_overwrite(output, [file for run in runs for file in run.files])

    summaries = list(map(_summarise, names, runs))
    rate_rows = search_rates if runs[0].searches else pair_rates
    tables: list[Rows] = [[("Run", summary["name"]), *rate_rows(summary)] for summary in summaries]
    if plot or page:
        dets = [det_of(name, run.genuine, run.impostor) for name, run in zip(names, runs, strict=True)]
        figure = plot_dets(dets, SEARCHES if runs[0].searches else PAIRS)
        if plot:
            save(figure, plot)
        if page:
            parts = [pages.picture(figure, "DET curves", dpi=110)]
            for (_, name), *rows in tables:
                parts += [pages.heading(name), pages.table(rows)]
            write_private(page, pages.page("DET curves", ", ".join(names), parts, shows_prints=False).encode())
    return Plotted(summaries, tables)


def _check_request(paths: Sequence[Path], names: Sequence[str], distances: Sequence[Path]) -> None:
    if not paths:
        raise ThenarError("there are no scores to plot; name a folder or a file of them")
    if len(paths) > MAX_CURVES:
        raise LimitError(f"{len(paths)} runs are over the limit of {MAX_CURVES} to a plot; plot a part")
    if names and len(names) != len(paths):
        raise ThenarError(f"the runs number {len(paths)} and their names {len(names)}; name each run, or none")
    if unknown := [path for path in distances if path not in paths]:
        raise ThenarError(f"{unknown[0]} is said to hold distances, but is not one of the runs; name it as one too")


def _as_similarities(run: Run, path: Path, distances: bool) -> Run:
    if distances or run.distances:
        run = replace(run, genuine=-run.genuine, impostor=-run.impostor, distances=True)
    # A poor mark's mate may well score under the best of many strangers, so searches are not judged so.
    if not run.searches and np.mean(run.genuine) < np.mean(run.impostor) and _is_inverted(run):
        raise ThenarError(
            f"{path}: its impostors look more alike than its genuine pairs; check that the two are not swapped, "
            "and that " + setting("distances") + " names just the runs in which lower means more alike"
        )
    return run


def _is_inverted(run: Run) -> bool:
    return rates.equal_error_rate(*rates.det_curve(run.genuine, run.impostor)) >= 0.5


def _summarise(name: str, run: Run) -> dict[str, Any]:
    operating_points = identification.operating_points if run.searches else rates.operating_points
    points = operating_points(run.genuine, run.impostor)
    if run.distances:  # back in the matcher's own terms: the greatest distance that matches
        for key, value in points.items():
            if key.endswith("_threshold"):
                points[key] = -value
            elif key.endswith("_thresholds"):
                points[key] = {target: at and -at for target, at in value.items()}
    return {"name": name, "distances": run.distances, **points}
