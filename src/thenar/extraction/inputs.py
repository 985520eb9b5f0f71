"""The public calls that turn any input into templates."""

import warnings

from thenar.base.errors import ThenarError, naming
from thenar.base.files import PathLike
from thenar.base.messages import joined
from thenar.extraction.entries import Entry, Listed
from thenar.extraction.options import reads_all, reads_one
from thenar.extraction.prints import Print, with_image
from thenar.extraction.reading import ReadOptions
from thenar.formats.cards import Card
from thenar.formats.reading import Source
from thenar.model.pose import Pose
from thenar.model.template import Template

__all__ = ["Entry", "ReadOptions", "extract", "extract_all", "list_prints", "register", "with_image"]


@reads_one(ReadOptions)
def extract(source: Source, number: int | None = None, *, options: ReadOptions) -> Template:
    """Make the template of one print.

    Parameters
    ----------
    source
        A path, the bytes of a file, an array or a PIL image. A file may hold an image, minutiae or both.
    ppi
        The resolution. By default the file's, where the ridges bear it out, or else 500.
        `Template.ppi_source` tells which it was.
    mark
        It is a crime-scene mark: read it harder, and match it at other scales and mirrored too. By default, only a
        latent record is one. A template that was saved as a mark stays one.
    region
        The only part of the image to read: a polygon as rows of x and y in the source's pixels, an array that is true
        inside, or a mask image that is white inside, as a path, bytes or a PIL image.
    orientation
        How far the print is turned counter-clockwise from fingers up: degrees, or degrees and within how many, which
        is 30 by default. Like `position` it is a hint: a match that agrees gains points, and any other loses a few.
    position
        The skin that it is of, as an ANSI/NIST-ITL code or a name such as "left hypothenar", in place of the file's.
    lean
        Leave the ridges out of the template, which then matches by its minutiae alone.
    number
        Which print, from 1, in a file that holds several. The fingers of a slap or a card are numbered after the
        file's own prints, as `extract_all` gives them.
    split
        Whether those fingers count as prints.
    convention
        For an .xyt file: "nbis" or "m1".
    size
        For raw grey pixels from the top left, one or two to a byte: the width and height.
    card
        For an ISO 19794-2 card: "compact" or "normal".
    afresh
        Extract from the image even where minutiae come with it. `Template.extracted` tells which was done.
    own_minutiae
        With a region, keep the file's own minutiae that lie in it, and do not extract new ones.
    parameters
        The tunable values, in place of the defaults.
    registration
        A folder from `thenar train registration`, to use in place of the shipped network and reference.
    reader
        A file from `thenar train reader`, to use in place of the shipped ridge reader. Scores are then uncalibrated.

    Raises
    ------
    NoRidgesError
        If the image shows no ridges.
    ResolutionError
        If its ridges fit neither its tag nor 500 ppi.

    Examples
    --------
    >>> template = thenar.extract("left-1.png", ppi=500)
    >>> template.pose.hand, template.size
    ('left', (2040, 2040))
    """
    return options.read(source, number).template


@reads_all(ReadOptions)
def extract_all(source: Source, *, options: ReadOptions) -> list[Template]:
    """The template of every print in a file, each with its `position`. The options are those of `extract`.

    After the file's own prints come the fingers of any slap or card among them, unless `split` is False.
    A print that cannot be read is left out with a warning that says why, unless none can be read.

    Examples
    --------
    >>> [template.ppi for template in thenar.extract_all("left-1.thenar")]
    [500.0]
    """
    results = [result.template if isinstance(result, Print) else result for _, result in options.read_all(source)]
    failures = [result for result in results if isinstance(result, ThenarError)]
    if len(failures) == len(results):
        raise type(failures[0])(joined("; ", (failure.message for failure in failures)))
    for failure in failures:
        warnings.warn(failure.message, stacklevel=3)
    return [result for result in results if isinstance(result, Template)]


def list_prints(
    source: Source,
    *,
    ppi: float | None = None,
    size: tuple[int, int] | None = None,
    card: Card | None = None,
    split: bool = True,
) -> list[Listed]:
    """What a file holds, with no extraction. A finger of a slap or a card has its `box`.

    Examples
    --------
    >>> [(one.number, one.format, one.size) for one in list_prints("left-1.png")]
    [(1, 'PNG', (2040, 2040))]
    """
    return [entry.listed() for entry in ReadOptions(ppi, size=size, card=card, split=split).contents(source)]


def register(
    source: Source,
    *,
    ppi: float | None = None,
    number: int | None = None,
    registration: PathLike | None = None,
) -> Pose | None:
    """The pose alone, for `Template.from_minutiae`. None where the print cannot be registered.

    Examples
    --------
    >>> pose = thenar.register("left-1.png")
    >>> pose.hand, pose.trust
    ('left', 'full')
    """
    from thenar.extraction.pipeline import Settings, read_ridges
    from thenar.extraction.registration.registrar import register_ridges

    entry = ReadOptions(ppi).choose(source, number)
    with naming(entry.name):
        ridges = read_ridges(entry.record, Settings(entry.ppi)).ridges
        return register_ridges(ridges, entry.record.position, registration).pose
