"""The real prints under THENAR_DATA, and their split into a part for tuning and a part kept out of it."""

import os
from pathlib import Path

FINGER_SETS = ("fvc2002-db1", "fvc2002-db3", "fvc2004-db1", "fvc2004-db2", "crossmatch")
ALL_FINGER_SETS = (*FINGER_SETS, "minex")
FIRST_HELD_OUT_PERSON = 26  # in MINEX
FIRST_HELD_OUT_FINGER = 126  # in SD4 and its binarised twin
BINARISED_PPI = 342
TUNING_MARKS = ("B109", "B116", "G012", "G014")


def data_folder():
    if "THENAR_DATA" not in os.environ:
        raise SystemExit("set THENAR_DATA to the folder of real prints; see docs/accuracy.md")
    return Path(os.environ["THENAR_DATA"])


def identity(path):
    return f"{path.parent.name}/{path.stem.rpartition('_')[0]}"


def person(path):
    """In MINEX. In SD4 it is the finger's number."""
    return int(path.name.partition("_")[0])


def fingers(name, part="all"):
    """`part` is "all", "tuning" or "held-out".

    Held out are all of fvc2004-db2, every other crossmatch finger, the last ten people of minex, and the second
    half of sd4.
    """
    paths = sorted((data_folder() / "fingers" / name).glob("*.[pj][np]g"))
    names = sorted(set(map(identity, paths)))
    held_out = set({"fvc2004-db2": names, "crossmatch": names[1::2]}.get(name, []))
    if name == "minex":
        held_out = {identity(path) for path in paths if person(path) >= FIRST_HELD_OUT_PERSON}
    if name.startswith("sd4"):
        held_out = {identity(path) for path in paths if person(path) >= FIRST_HELD_OUT_FINGER}
    return [path for path in paths if part == "all" or (identity(path) in held_out) == (part == "held-out")]


def generated_marks(part="all"):
    """Each mark with its clean mate. Every other one is held out."""
    marks = sorted((data_folder() / "marks" / "generated").glob("*_mark.png"))
    chosen = {"all": marks, "tuning": marks[::2], "held-out": marks[1::2]}[part]
    return [(mark, mark.with_name(mark.name.replace("_mark", "_clean"))) for mark in chosen]


def unmated_marks(part="all"):
    marks = sorted((data_folder() / "marks" / "real-unmated").glob("*.png"))
    return [mark for mark in marks if part == "all" or (mark.stem in TUNING_MARKS) == (part == "tuning")]


def palm_pair():
    return [data_folder() / "palms" / f"1_l_{number}.jpg" for number in (1, 2)]
