"""Self-contained HTML pages. Each function escapes the text that it is given, and returns HTML."""

import base64
import html
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from thenar.base.printable import printable
from thenar.pictures.figures import render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }}
img {{ max-width: 100% }}
table {{ border-collapse: collapse }}
th, td {{ text-align: left; padding: .2rem 2rem .2rem 0; border-bottom: 1px solid #ddd; font-weight: normal }}
th {{ color: #666 }}
</style>
<h1>{title}</h1>
<p>{subtitle}.{caution}</p>
{body}
</html>
"""


def page(title: str, subtitle: str, parts: Iterable[str], shows_prints: bool = True) -> str:
    """`parts` come from the functions below."""
    caution = " This page shows prints: handle it as you would the data." if shows_prints else ""
    return PAGE.format(title=_text(title), subtitle=_text(subtitle), caution=caution, body="\n".join(parts))


def heading(text: str) -> str:
    return f"<h2>{_text(text)}</h2>"


def paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def table(rows: Sequence[Sequence[str]]) -> str:
    lines = (f"<tr><th>{_text(name)}" + "".join(f"<td>{_text(cell)}" for cell in cells) for name, *cells in rows)
    return "<table>\n" + "\n".join(lines) + "\n</table>"


def picture(figure: "Figure", description: str, kind: str = "png", dpi: int = 130) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(render(figure, kind, dpi)).decode()}"
    return f'<p><img alt="{_text(description)}" src="{source}"></p>'


def _text(text: str) -> str:
    return html.escape(printable(text))
