"""Self-contained HTML pages. Each function escapes the text that it is given, and returns HTML."""

import base64
import html
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from thenar.base.printable import printable
from thenar.pictures.figures import render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
body { overflow-wrap: anywhere }
img { max-width: 100% }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: .2rem 2rem .2rem 0; border-bottom: 1px solid #ddd }
th { color: #555; font-weight: normal; overflow-wrap: break-word }
thead th { font-weight: bold }
.notice { border: 2px solid #222; padding: .5rem .8rem; font-weight: bold }
.beside { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; align-items: start; break-inside: avoid }
.beside.narrow { grid-template-columns: 3fr 1fr }
figure { margin: 0 }
svg { display: block; width: 100%; max-height: 38rem; border: 1px solid #bbb }
figcaption, .small { font-size: .8em }
ol { columns: 15em; margin-top: 0; padding: 0; list-style-position: inside }
section + section { margin-top: 2.5rem }
@page { margin: 14mm }
@media print {
  body { font-size: 9.5pt; line-height: 1.35; margin: 0; padding: 0; max-width: none }
  svg { max-height: 105mm }
  .narrow svg { max-height: 40mm }
  section + section { margin-top: 1rem }
  .new-page { break-before: page }
  h2 { break-after: avoid }
  table, ol { break-inside: avoid }
}
"""
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
<p>{subtitle}.{caution}</p>
{body}
</html>
"""


def page(title: str, subtitle: str, parts: Iterable[str], shows_prints: bool = True) -> str:
    """`parts` come from the functions below."""
    caution = " This page shows prints: handle it as you would the data." if shows_prints else ""
    return PAGE.format(
        title=_text(title), style=STYLE, subtitle=_text(subtitle), caution=caution, body="\n".join(parts)
    )


def section(parts: Iterable[str], new_page: bool = False) -> str:
    opening = '<section class="new-page">' if new_page else "<section>"
    return "\n".join([opening, *parts, "</section>"])


def beside(parts: Iterable[str], narrow_last: bool = False) -> str:
    classes = "beside narrow" if narrow_last else "beside"
    return f'<div class="{classes}">{"".join(parts)}</div>'


def heading(text: str) -> str:
    return f"<h2>{_text(text)}</h2>"


def paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def notice(text: str) -> str:
    return f'<p class="notice">{_text(text)}</p>'


def numbered(introduction: str, items: Iterable[str]) -> str:
    return f'<div class="small">{_text(introduction)}<ol>{"".join(f"<li>{_text(one)}" for one in items)}</ol></div>'


def table(rows: Sequence[Sequence[str]], head: Sequence[str] = (), small: bool = False) -> str:
    opening = '<table class="small">' if small else "<table>"
    if head:
        opening += "<thead><tr>" + "".join(f"<th>{_text(cell)}" for cell in head) + "</thead>"
    lines = (f"<tr><th>{_text(name)}" + "".join(f"<td>{_text(cell)}" for cell in cells) for name, *cells in rows)
    return "\n".join([opening, *lines, "</table>"])


def figure(drawing: str, caption: str) -> str:
    """The drawing is SVG, which holds no text of a user's."""
    return f"<figure>{drawing}<figcaption>{_text(caption)}</figcaption></figure>"


def picture(figure: "Figure", description: str, kind: str = "png", dpi: int = 130) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(render(figure, kind, dpi)).decode()}"
    return f'<p><img alt="{_text(description)}" src="{source}"></p>'


def _text(text: str) -> str:
    return html.escape(printable(text))
