"""Templates for the long runs. Where THENAR_TEMPLATES names a folder they are kept there: empty it after a change."""

import hashlib
import os
from pathlib import Path

import numpy as np

import thenar


def read(source, mark=False, **options):
    """The template, or None where no ridges were found."""
    try:
        return thenar.extract(source, mark=mark, **options)
    except thenar.NoRidgesError:
        return None


def score(first, second):
    return 0.0 if first is None or second is None else thenar.compare(first, second).score


def read_all(sources, mark=False, ppi=500):
    """For each path or array, its template, or None where it shows no ridges."""
    return [read_kept(source, mark, ppi) for source in sources]


def read_kept(source, mark=False, ppi=500):
    if "THENAR_TEMPLATES" not in os.environ:
        return read(source, mark, ppi=ppi)
    content = np.ascontiguousarray(source) if isinstance(source, np.ndarray) else Path(source).read_bytes()
    kept = Path(os.environ["THENAR_TEMPLATES"], f"{hashlib.sha256(content).hexdigest()}-{int(mark)}-{ppi}")
    if not kept.exists():
        template = read(source, mark, ppi=ppi)
        kept.write_bytes(template.to_bytes() if template else b"")
    return thenar.Template.load(kept) if kept.stat().st_size else None
