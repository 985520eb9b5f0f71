"""An evaluation as one self-contained HTML page."""

import base64
import html
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from thenar.base.files import write_private
from thenar.base.printable import printable
from thenar.evaluation.charts import plot_curves
from thenar.evaluation.rates import FAILED
from thenar.evaluation.scoring import Scores
from thenar.evaluation.summary import table
from thenar.extraction.inputs import Reader, with_image
from thenar.matching.comparison import compare
from thenar.pictures.prints import plot_comparison, render

WORST = 3
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Thenar evaluation</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }}
img {{ max-width: 100% }}
table {{ border-collapse: collapse }}
th, td {{ text-align: left; padding: .2rem 2rem .2rem 0; border-bottom: 1px solid #ddd; font-weight: normal }}
th {{ color: #666 }}
</style>
<h1>Thenar evaluation</h1>
<p>{subtitle}. This page shows prints: handle it as you would the data.</p>
{body}
</html>
"""


def write_report(
    path: Path,
    title: str,
    scores: Scores,
    summary: dict[str, Any],
    reader: Reader,
    published: Sequence[Sequence[str]] = (),
) -> None:
    threshold = summary["threshold"]
    parts = [_table(table(summary))]
    if published:
        parts += ["<h2>Beside the paper</h2>", _table(published)]
    parts += [
        "<h2>Curves</h2>",
        _picture(render(plot_curves(scores, threshold)), "png", "DET, CMC and score histograms"),
    ]
    parts += ["<h2>Lowest genuine pairs</h2>", *_worst(scores, scores.genuine, 1, reader, threshold)]
    parts += ["<h2>Highest impostor pairs</h2>", *_worst(scores, scores.impostor, -1, reader, threshold)]
    if summary["failures"]:
        parts += ["<h2>Failed inputs</h2>", *(f"<p>{_text(failure)}</p>" for failure in summary["failures"])]
    page = PAGE.format(subtitle=_text(f"{title}, with Thenar {summary['version']}"), body="\n".join(parts))
    write_private(path, page.encode())


def _text(text: str) -> str:
    return html.escape(printable(text))


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = (f"<tr><th>{_text(name)}" + "".join(f"<td>{_text(cell)}" for cell in cells) for name, *cells in rows)
    return "<table>\n" + "\n".join(lines) + "\n</table>"


def _picture(content: bytes, kind: str, description: str) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<p><img alt="{_text(description)}" src="{source}"></p>'


def _worst(scores: Scores, pairs: np.ndarray, sign: int, reader: Reader, threshold: float) -> Iterator[str]:
    flat = np.flatnonzero(pairs & (scores.matrix != FAILED))
    for index in flat[np.argsort(sign * scores.matrix.flat[flat], kind="stable")[:WORST]]:
        paths = (scores.samples[i].path for i in divmod(index, len(pairs)))
        a, b = (with_image(reader.read(path, name=f"{path.parent.name}/{path.name}")) for path in paths)
        result = compare(
            a.template,
            b.template,
            threshold=threshold,
            parameters=scores.parameters,
            calibration=scores.calibration,
        )
        yield _picture(render(plot_comparison(a, b, result, width=11), "jpeg", 110), "jpeg", f"{a.name} and {b.name}")
