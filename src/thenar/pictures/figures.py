"""Making and saving a figure. Matplotlib loads only when one is made."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from thenar.base.errors import ThenarError, require
from thenar.base.files import PathLike, write_private
from thenar.base.printable import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#a0309f"  # distinct to the colour-blind too
NOTEBOOK_DPI = 100


def new_figure(width: float, height: float) -> "Figure":
    figure: Figure = require("matplotlib.figure", "plot").Figure(figsize=(width, height), layout="constrained")
    return figure


def render(figure: "Figure", kind: str = "png", dpi: int = 130) -> bytes:
    from matplotlib.text import Text

    if kind not in figure.canvas.get_supported_filetypes():
        raise ThenarError(f"a picture cannot be saved as .{kind}; end its name in .png, .jpg, .svg or .pdf")
    for text in figure.findobj(Text):  # titles hold users' file names
        text.set_text("\n".join(map(printable, text.get_text().split("\n"))))
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi)
    return buffer.getvalue()


def save(figure: "Figure", path: PathLike) -> None:
    write_private(path, render(figure, Path(path).suffix[1:].lower() or "png"))


class Picture:
    """A figure that a notebook shows, whichever backend Matplotlib has there."""

    def __init__(self, figure: "Figure") -> None:
        self.figure = figure

    def save(self, path: PathLike) -> None:
        """As .png, .jpg, .svg or .pdf, readable by its owner alone."""
        save(self.figure, path)

    def _repr_png_(self) -> bytes:
        return render(self.figure, dpi=NOTEBOOK_DPI)
