"""From any input to its template. Image code loads only when there is an image."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import ArrayLike

from thenar.errors import naming
from thenar.files import PathLike
from thenar.formats import Source, name_of, read_records
from thenar.parameters import DEFAULTS, EXTRACTION, Parameters
from thenar.pose import Pose
from thenar.prints import Print
from thenar.template import Template, check_ppi


@dataclass(frozen=True)
class Reader:
    """How inputs become templates."""

    ppi: float | None = None
    parameters: Parameters = DEFAULTS
    registration: PathLike | None = None  # a folder from `thenar train registration`

    def __post_init__(self) -> None:
        if self.ppi is not None:
            check_ppi(self.ppi)

    def fingerprint(self) -> bytes:
        """Differs between readers that could make different templates."""
        with naming(self.registration):
            files = (
                sorted(filter(Path.is_file, Path(self.registration).iterdir())) if self.registration else []
            )
            settings = repr((self.ppi, self.parameters.select(EXTRACTION))).encode()
            return hashlib.sha256(b"".join([settings, *map(Path.read_bytes, files)])).digest()

    def read(self, source: Source, region: ArrayLike | None = None, name: str = "") -> Print:
        name = name or name_of(source)
        with naming(name):
            (record,) = read_records(source)
            if record.template:
                return Print(name, record.template())
            from thenar.extraction import extract_record

            return Print(name, *extract_record(record, self.ppi, self.parameters, self.registration, region))


def extract(
    source: Source,
    *,
    ppi: float | None = None,
    region: ArrayLike | None = None,
    parameters: Parameters | None = None,
    registration: PathLike | None = None,
) -> Template:
    """Make the template of one print.

    Parameters
    ----------
    source
        A path, the bytes of a file, an array or a PIL image. A saved template is loaded as it is.
    ppi
        The image's resolution. By default the file's, where the ridges bear it out, or else 500.
    region
        True inside the outline of a latent mark, with one value for each pixel of the image.
    registration
        A folder from `thenar train registration`, to use in place of the shipped network and reference.
    """
    return Reader(ppi, parameters or DEFAULTS, registration).read(source, region).template


def register(
    source: Source, *, ppi: float | None = None, registration: PathLike | None = None
) -> Pose | None:
    """The pose alone, for `Template.from_minutiae`. None where the print cannot be registered."""
    from thenar.extraction import read_ridges
    from thenar.registration import register_ridges

    reader = Reader(ppi, DEFAULTS, registration)
    with naming(name_of(source)):
        (record,) = read_records(source)
        *_, ridges = read_ridges(record, reader.ppi, reader.parameters)
        return register_ridges(ridges, record.position, registration).pose
