"""Templates kept between runs, so that an evaluation can resume."""

import contextlib
import functools
import hashlib
import time
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.extraction.inputs import ReadOptions
from thenar.formats.reading import read_bytes
from thenar.model.template import MAGIC, Template

PACKAGE = Path(__file__).parents[1]
LIBRARIES = ("numpy", "scipy", "pillow", "onnxruntime", "wsq")


@dataclass(frozen=True)
class Extracted:
    template: Template | None
    error: str = ""
    seconds: float | None = None  # None unless it was extracted in this run
    digest: bytes = b""  # of the file, to know a copy of it


@functools.cache
def extractor_digest() -> bytes:
    """Changes with any of Thenar's files, and with the libraries that touch pixels."""
    import cv2

    digest = hashlib.sha256()
    for file in sorted(PACKAGE.rglob("*")):
        if file.is_file() and file.parent.name != "__pycache__":
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    versions = [found.version for name in LIBRARIES for found in distributions(name=name)]
    digest.update(repr([cv2.__version__, *versions]).encode())
    return digest.digest()


class TemplateCache:
    """With no folder, nothing is kept."""

    def __init__(self, folder: Path | None, options: ReadOptions) -> None:
        self._folder, self._options = folder, options
        if folder:
            with naming(folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            self._salt = extractor_digest() + options.fingerprint()

    def extract(self, path: Path) -> Extracted:
        try:
            with naming(path, UnreadableError):
                content = read_bytes(path)
            digest = hashlib.sha256(content).digest()
            entry, image = None, not content.startswith(MAGIC)
            if self._folder and image:
                entry = self._folder / f"{hashlib.sha256(self._salt + digest).hexdigest()}.thenar"
                with contextlib.suppress(ThenarError):  # missing or damaged
                    return Extracted(Template.load(entry), digest=digest)
            start = time.perf_counter()
            template = self._options.read(content, name=str(path)).template
            seconds = time.perf_counter() - start
        except ThenarError as error:
            return Extracted(None, error.detached().message)
        if entry:
            template.save(entry)
        return Extracted(template, seconds=seconds if image else None, digest=digest)
