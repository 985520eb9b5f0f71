"""What a release makes of the files in `0.3.0/`. That release ran this too, and wrote `answers.json`."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
from released import answers

import thenar
from thenar.hand import Model, find_region

FOLDER = Path(__file__).with_name("0.3.0")
TEMPLATES = ["palm", "mate", "stranger", "lean", "mark", "examined"]
PAIRS = ["palm mate", "lean mate", "mark palm", "examined palm", "palm stranger", "mark stranger"]


def template(name):
    return thenar.Template.load(FOLDER / f"{name}.thenar")


def digest(array):
    return None if array is None else hashlib.sha256(np.ascontiguousarray(array)).hexdigest()


def contents(template):
    return answers.contents(template) | {
        "ppi_source": template.ppi_source,
        "period": template.period,
        "extractor": list(template.extractor or ()),
        "mark": template.mark,
        "ridges": template.waves and [template.waves.cell, digest(template.waves.codes)],
    }


def comparison(pair, own_calibration=False):
    calibration = thenar.Calibration.load(FOLDER / "own.calibration") if own_calibration else None
    result = thenar.compare(*map(template, pair.split()), calibration=calibration)
    return {name: getattr(result, name) for name in ("score", "decision", "gate", "calibrated", "mirrored")}


def copy_gallery(folder):
    """With the cache that 0.3.0 left beside it."""
    shutil.copyfile(FOLDER / "gallery.db.cache", folder / "old.db.cache")
    return Path(shutil.copyfile(FOLDER / "gallery.db", folder / "old.db"))


def holdings(path):
    """Each print of a gallery by its name, with the facts that a search for it gives."""
    gallery = thenar.Gallery(path)
    held = {}
    for unsolved in (False, True):
        for row in gallery.prints(unsolved=unsolved):
            stored = gallery.template(row.print)
            (found,) = [one for one in gallery.search(stored, unsolved=unsolved) if one.print == row.print]
            held[row.name] = {
                "identity": row.identity,
                "unsolved": unsolved,
                "template": contents(stored),
                "image": digest(gallery.image(row.print)),
                "meta": found.meta,
                "position": found.position,
                "match": found.match,
            }
    return held


def best_scan(path, image):
    best = Model.load(path).identify(find_region(image))[0]
    return [best.identity, best.match]
