"""Marks made from the tuning prints, on the real grounds that may be tuned on."""

import itertools
import os
from pathlib import Path

from bench.common.discs import grey
from bench.common.real_data import ALL_FINGER_SETS, fingers, identity, unmated_marks
from thenar.extraction.ridges.network import shipped_network
from thenar.training.codes.readings import load_readings, read_skins, save_readings
from thenar.training.reader.drafts import bare_ground

PALMS, MARKS, SEED = 32, 2200, 8000


def tuning_grounds():
    return [bare_ground(grey(path), shipped_network()) for path in unmated_marks("tuning")]


def worn_readings():
    """The prints and the marks. They take minutes to make, so they are kept where THENAR_TEMPLATES names a folder."""
    kept = Path(os.environ["THENAR_TEMPLATES"], "worn.npz") if "THENAR_TEMPLATES" in os.environ else None
    if kept and kept.exists():
        return load_readings(kept)
    paths = [path for name in sorted((*ALL_FINGER_SETS, "sd4")) for path in fingers(name, "tuning")]
    skins = [list(map(grey, group)) for _, group in itertools.groupby(paths, identity)]
    readings = read_skins(skins, tuning_grounds(), PALMS, MARKS, SEED)
    if kept:
        save_readings(readings, kept)
    return readings
