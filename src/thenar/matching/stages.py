"""What each stage of a comparison made."""

import functools
from typing import Any

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured

from thenar import _core
from thenar.model.template import Template

TILE_INPUTS = 56
TYPES: dict[str, Any] = {
    **dict.fromkeys(("a", "b", "placing", "passed", "computed"), int),
    **dict.fromkeys(("mirrored", "chosen"), bool),
    "inputs": (np.uint8, (TILE_INPUTS,)),
}
# As csrc/match/stages.h lays them out.
COLUMNS = {
    "gate": ["passed", "computed"],
    "shortlist": ["a", "b", "similarity"],
    "relaxed": ["a", "b", "similarity"],
    "proposals": ["a", "b", "weight", "scale"],
    "placings": ["scale", "mirrored", "evidence", "with_ridges", "form_cost", "points", "chosen"],
    "placed": ["placing", "a", "b", "evidence"],
    "pairs": ["a", "b", "evidence"],
    "tiles": ["placing", "xa", "ya", "xb", "yb", "evidence", "inputs"],
}


def comparison_tables(matcher: _core.Matcher, a: Template, b: Template) -> dict[str, np.ndarray]:
    """A table with named columns for each stage."""
    tables = matcher.stages(a.core, b.core)
    return {name: unstructured_to_structured(rows, _row_type(name)) for name, rows in tables.items()}


@functools.cache
def _row_type(table: str) -> np.dtype:
    return np.dtype([(name, TYPES.get(name, np.float32)) for name in COLUMNS[table]])
