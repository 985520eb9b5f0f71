"""The real prints under THENAR_DATA, and their split into a part for tuning and a part kept out of it."""

import os
from pathlib import Path

FINGER_SETS = ("fvc2002-db1", "fvc2002-db3", "fvc2004-db1", "fvc2004-db2", "crossmatch")


def data_folder():
    if "THENAR_DATA" not in os.environ:
        raise SystemExit("set THENAR_DATA to the folder of real prints; see docs/accuracy.md")
    return Path(os.environ["THENAR_DATA"])


def identity(path):
    return f"{path.parent.name}/{path.stem.rpartition('_')[0]}"


def fingers(name, part="all"):
    """`part` is "all", "tuning" or "held-out". Every other crossmatch finger and all of fvc2004-db2 are held out."""
    paths = sorted((data_folder() / "fingers" / name).glob("*.png"))
    names = sorted(set(map(identity, paths)))
    held_out = set({"fvc2004-db2": names, "crossmatch": names[1::2]}.get(name, []))
    return [path for path in paths if part == "all" or (identity(path) in held_out) == (part == "held-out")]


def palm_pair():
    return [data_folder() / "palms" / f"1_l_{number}.jpg" for number in (1, 2)]
