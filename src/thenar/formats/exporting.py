"""Writing templates in other people's formats."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from thenar.base.errors import ThenarError, naming
from thenar.base.files import PathLike, refuse_overwrite, write_private
from thenar.base.messages import setting
from thenar.formats import cards, efs, fir, fmr, json_minutiae, text
from thenar.formats.images import square_pixels
from thenar.formats.reading import Source, name_of, read_records
from thenar.formats.record import Markup
from thenar.formats.rows import is_unscaled, keep_best
from thenar.formats.submission import Submission, write_ansi_nist
from thenar.model.template import Template

Format = Literal["efs", "iso", "ansi", "xyt", "csv", "json", "compact", "iso-image"]
SUFFIXES: dict[Format, str] = {
    "efs": ".an2",
    "iso": ".iso",
    "ansi": ".ansi",
    "xyt": ".xyt",
    "csv": ".csv",
    "json": ".json",
    "compact": ".card",
    "iso-image": ".fir",
}
WITH_IMAGES = ("efs", "iso-image")
WITH_MARKS = (*WITH_IMAGES, "json")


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
        "efs" (ANSI/NIST-ITL Type-9), "iso" (19794-2:2005), "ansi" (378-2004), "xyt", "csv", "json",
        "compact" (a 19794-2 compact card) or "iso-image" (19794-4:2011).
    image
        For "efs": the template's source, to include as a Type-13, 14 or 15 record. "iso-image" needs it.
    best
        For "iso" and "ansi": keep the 255 best minutiae rather than refuse a print that has more.
        For "compact": also keep only the 25.5 mm in the middle of a larger print.
        For "efs": keep the 999 best without the warning that a print has more.
    convention
        For "xyt": "nbis" or "m1".
    position
        For "efs" and "iso-image": the ANSI/NIST-ITL position code, in place of what the template and its pose say.
    latent
        For "efs" and "iso-image": the print is a mark. A template with `mark`, or an `image` from a Type-13 record,
        says so itself.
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
    if note := _too_many(template, format, best):
        warnings.warn(f"{path}: " + note, stacklevel=2)


def encode(
    template: Template,
    format: Format,
    image: Source | None,
    best: bool,
    convention: text.Convention | None,
    submission: Submission | None = None,
    markup: Markup | None = None,
) -> bytes:
    submission = submission or Submission()
    if image is not None and format not in WITH_IMAGES:
        raise ThenarError("only the efs format and iso-image can hold an image")
    if (submission.position is not None or submission.latent) and format not in WITH_IMAGES:
        raise ThenarError("only the efs format and iso-image take a position or a latent")
    if replace(submission, position=None, latent=False) != Submission() and format != "efs":
        raise ThenarError("only the efs format takes agencies or a transaction type")
    pixels, own = (None, Markup()) if image is None else _read_image(image, template)
    markup = markup or own
    match format:
        case "efs":
            return write_ansi_nist(template, pixels, markup, submission)
        case "iso-image":
            if pixels is None:
                raise ThenarError("an ISO 19794-4 record is an image, and this has none; give the image itself")
            position = efs.known_position(template) if submission.position is None else submission.position
            return fir.write_fir(pixels, template.ppi, position, submission.latent or markup.latent or template.mark)
        case "compact":
            return cards.write_compact(template, best)
        case "iso" | "ansi":
            return fmr.write_fmr(keep_best(template, fmr.MAX_MINUTIAE) if best else template, format == "iso")
        case "xyt":
            return text.write_xyt(template, convention)
        case "csv":
            return text.write_csv(template)
        case "json":
            return json_minutiae.write_json(template)
    raise ThenarError(f"there is no format named {format!r}; choose from {', '.join(SUFFIXES)}")


def losses(template: Template, format: Format, with_image: bool, best: bool) -> list[str]:
    """What the user should know that the file will not hold, or not say."""
    notes = [note] if (note := _too_many(template, format, best)) else []
    if template.mark and format not in WITH_MARKS:
        notes.append("it is a mark, which this format cannot say; read it back with " + setting("mark", True))
    if _declares_a_guess(template, format, with_image):
        advice = setting("ppi") + " sets another"
        notes.append(f"{template.ppi:g} ppi was only assumed, and this format states it as a fact; " + advice)
    return notes


def _too_many(template: Template, format: Format, best: bool) -> str:
    if format != "efs" or best or len(template) <= efs.MAX_MINUTIAE:
        return ""
    return f"EFS holds the best {efs.MAX_MINUTIAE} of its {len(template):,} minutiae; CSV and JSON hold them all"


def _declares_a_guess(template: Template, format: Format, with_image: bool) -> bool:
    """Whether the resolution was only assumed, and the file will state it as a fact."""
    can_say_unknown = format in ("xyt", "csv") or (format == "efs" and with_image)
    return template.ppi_source == "assumed" and format != "json" and not (can_say_unknown and is_unscaled(template))


def _read_image(image: Source, template: Template) -> tuple[np.ndarray, Markup]:
    with naming(name_of(image)):
        first, *others = read_records(image)
        if others or not first.pixels:
            raise ThenarError("it is not one image")
        pixels = square_pixels(first)
    check_own_image(pixels, template)
    return pixels, first.markup


def check_own_image(pixels: np.ndarray, template: Template) -> None:
    if template.size not in (pixels.shape[::-1], (0, 0)):
        width, height = template.size
        raise ThenarError(f"the image is not the {width} x {height} px that the minutiae came from")
