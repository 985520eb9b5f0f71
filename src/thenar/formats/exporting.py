"""Writing templates in other people's formats."""

import os
from pathlib import Path
from typing import Literal

import numpy as np

from thenar.base.errors import ThenarError, naming
from thenar.base.files import PathLike, refuse_overwrite, write_private
from thenar.formats import fmr, text
from thenar.formats.images import square_pixels
from thenar.formats.reading import Source, name_of, read_records
from thenar.formats.record import Markup
from thenar.formats.rows import keep_best
from thenar.formats.submission import Submission, write_ansi_nist
from thenar.model.template import Template

Format = Literal["efs", "iso", "ansi", "xyt", "csv", "json"]
SUFFIXES: dict[Format, str] = {
    "efs": ".an2",
    "iso": ".iso",
    "ansi": ".ansi",
    "xyt": ".xyt",
    "csv": ".csv",
    "json": ".json",
}


def export(
    template: Template,
    path: PathLike,
    format: Format,
    *,
    image: Source | None = None,
    best: bool = False,
    convention: text.Convention | None = None,
    position: int | None = None,
    latent: bool = False,
    transaction_type: str = Submission.transaction_type,
    destination_agency: str = Submission.destination_agency,
    originating_agency: str = Submission.originating_agency,
) -> None:
    """Write a template for other software, whole or not at all, and readable by its owner alone.

    Parameters
    ----------
    format
        "efs" (ANSI/NIST-ITL Type-9), "iso" (19794-2:2005), "ansi" (378-2004), "xyt", "csv" or "json".
    image
        For "efs": the template's source, to include as a Type-13, 14 or 15 record.
    best
        For "iso" and "ansi": keep the 255 best minutiae rather than refuse a print that has more.
    convention
        For "xyt": "nbis" or "m1".
    position
        For "efs": the ANSI/NIST-ITL position code, in place of what the template and its pose say.
    latent
        For "efs": the print is a mark. A template with `mark`, or an `image` from a Type-13 record, says so itself.
    transaction_type, destination_agency, originating_agency
        For "efs": fields 1.004, 1.007 and 1.008, as the receiving agency assigns them.

    Examples
    --------
    >>> a = thenar.Template.load("left-1.thenar")
    >>> thenar.export(a, "left-1.iso", "iso", best=True)
    >>> len(thenar.extract("left-1.iso"))
    255
    """
    if isinstance(image, str | os.PathLike):
        refuse_overwrite(Path(path), [Path(image)])
    with naming(path):
        submission = Submission(transaction_type, destination_agency, originating_agency, position, latent)
        content = encode(template, format, image, best, convention, submission)
    write_private(path, content)


def encode(
    template: Template,
    format: Format,
    image: Source | None,
    best: bool,
    convention: text.Convention | None,
    submission: Submission | None = None,
    markup: Markup | None = None,
) -> bytes:
    if image is not None and format != "efs":
        raise ThenarError("only the efs format can hold an image")
    submission = submission or Submission()
    if submission != Submission() and format != "efs":
        raise ThenarError("only the efs format takes a position, a latent, agencies or a transaction type")
    match format:
        case "efs":
            pixels, own = (None, Markup()) if image is None else _read_image(image)
            return write_ansi_nist(template, pixels, markup or own, submission)
        case "iso" | "ansi":
            return fmr.write_fmr(keep_best(template, fmr.MAX_MINUTIAE) if best else template, format == "iso")
        case "xyt":
            return text.write_xyt(template, convention)
        case "csv":
            return text.write_csv(template)
        case "json":
            return text.write_json(template)
    raise ThenarError(f"there is no format named {format!r}; choose from {', '.join(SUFFIXES)}")


def _read_image(image: Source) -> tuple[np.ndarray, Markup]:
    with naming(name_of(image)):
        first, *others = read_records(image)
        if others or not first.pixels:
            raise ThenarError("it is not one image")
        return square_pixels(first), first.markup
