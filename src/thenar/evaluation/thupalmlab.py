"""The protocol of Ahmadi and Soleimani on the THUPALMLAB database."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from thenar.base.errors import ThenarError
from thenar.formats.labels import Sample

TRAINING, TEST = range(1, 21), range(21, 81)
GENUINE, IMPOSTOR = 3360, 456_960

# Their Table 3, in percent: EER, then FNMR at FMR 0.01%, 0.001% and 0.
PUBLISHED = {
    "Jain and Feng": ("5.04", "17.32", "19.43", "22.5"),
    "Dai and Zhou": ("2.99", "8.78", "10.45", "11.58"),
    "Wang and Ram": ("1.77", ">10", ">10", ">10"),
    "Chen and Guo": ("0.29", "2", "5", ">10"),
    "Tariq et al.": ("0.38", ">0.38", ">0.38", ">0.38"),
    "Cappelli and Ferrara": ("0.01", "0.1", "0.18", "0.48"),
    "Ahmadi and Soleimani": ("0.04", "0.12", "0.14", "0.24"),
}


def select(samples: Sequence[Sample], subjects: range) -> list[Sample]:
    chosen = []
    for sample in samples:
        name = re.fullmatch(r"(\d+)_([lr])_\d+", sample.path.stem, re.IGNORECASE)
        if not name:
            raise ThenarError(f"{sample.path}: the protocol needs names like 21_l_1.bmp; rename or remove it")
        if int(name[1]) in subjects:
            chosen.append(replace(sample, identity=f"{int(name[1])}_{name[2].lower()}"))
    if not chosen:
        raise ThenarError(f"the protocol needs subjects {subjects[0]} to {subjects[-1]}, and the folder has none")
    return chosen


def beside_the_paper(summaries: dict[str, dict[str, Any]]) -> list[tuple[str, ...]]:
    """Rows of the paper's table and of our runs, under a heading."""
    rows: list[tuple[str, ...]] = [("Percent", "EER", "FNMR at 1e-4", "at 1e-5", "at 0")]
    rows += [(f"{name} (published)", *figures) for name, figures in PUBLISHED.items()]
    for name, s in summaries.items():
        rates = s["eer"], s["fnmr_at_fmr"]["1e-04"], s["fnmr_at_fmr"]["1e-05"], s["fnmr_at_zero_fmr"]
        whole = (s["genuine"], s["impostor"]) == (GENUINE, IMPOSTOR)
        label = f"Thenar, {name} (this folder{'' if whole else ', not the full protocol'})"
        rows.append((label, *("-" if rate is None else f"{100 * rate:.2f}" for rate in rates)))
    return rows
