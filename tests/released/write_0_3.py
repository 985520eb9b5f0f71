"""How Thenar 0.3.0 wrote `0.3.0/`, from synthetic prints. Never run it with a later release.

PYTHONPATH=tests python -m released.write_0_3
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from drawn_hands import creases
from PIL import Image
from released import answers, answers_0_3
from released.answers_0_3 import FOLDER

import thenar
from thenar.extraction.inputs import Reader
from thenar.extraction.registration.registrar import load_registrar
from thenar.hand import Model, find_region
from thenar.synthesis import Palm
from thenar.training import model as registration_model
from thenar.training.reader import model as reader_model
from thenar.training.reader.fitting import fit_reader
from thenar.training.registration import train_registration

SIDE = 320  # px


def command(*arguments):
    subprocess.run([sys.executable, "-m", "thenar", *map(str, arguments)], check=True)


def piece(index, number):
    impression = Palm(30, index).impression(number)
    x, y = impression.pose.to_image((-420 if impression.pose.hand == "left" else 420, 250)).astype(int) - SIDE // 2
    return np.ascontiguousarray(impression.image[y : y + SIDE, x : x + SIDE])


def write_templates():
    palm = thenar.extract(Palm(30, 0).impression(1).image)
    mark = thenar.extract(piece(0, 2)[:, ::-1], mark=True)
    examined = thenar.Template.from_minutiae(mark.minutiae * (2, 2, 1), ppi=1000, mark=True, examiner=True)
    palm.save(FOLDER / "palm.thenar")
    palm.lean().save(FOLDER / "lean.thenar")
    mark.save(FOLDER / "mark.thenar")
    examined.save(FOLDER / "examined.thenar")
    thenar.extract(Palm(30, 0).impression(2).image).save(FOLDER / "mate.thenar")
    thenar.extract(Palm(30, 2).impression(1).image).save(FOLDER / "stranger.thenar")


def write_gallery():
    """Bob is the left half of an image that shows someone else too, and all of which was kept."""
    Image.fromarray(piece(0, 1)).save("ann.jpg", dpi=(500, 500))
    Image.fromarray(np.hstack([piece(2, 1), piece(4, 1)])).save("two.jpg", dpi=(500, 500))
    Image.fromarray(piece(4, 2)).save("lift.jpg", dpi=(500, 500))
    Image.fromarray(piece(6, 1)).save("erased.jpg", dpi=(500, 500))
    for name in ("stranger", "lean"):
        shutil.copy(FOLDER / f"{name}.thenar", ".")
    half = f"0,0 {SIDE},0 {SIDE},{SIDE} 0,{SIDE}"
    kept = "--keep-images"
    command("enroll", "g.db", "ann.jpg", "--identity", "Ann", kept, "--meta", "county=north", "--position", 36)
    command("enroll", "g.db", "erased.jpg", kept)
    command("enroll", "g.db", "two.jpg", "--identity", "Bob", kept, "--meta", "county=south", "--region", half)
    command("enroll", "g.db", "lift.jpg", "--identity", "Case 17", kept, "--meta", "scene=door", "--unsolved")
    command("enroll", "g.db", "stranger.thenar", "--identity", "Zo\u00eb \x1b[31m")
    command("enroll", "g.db", "lean.thenar", "--identity", "Ann", "--meta", "year=2026")
    command("gallery", "remove", "g.db", "erased")
    command("gallery", "export", "g.db", FOLDER / "export")
    shutil.copyfile("g.db", FOLDER / "gallery.db")
    shutil.copyfile("g.db.cache", FOLDER / "gallery.db.cache")


def write_calibration():
    command("synth", "made", "--palms", 30, "--impressions", 2, "--seed", 30, "--minutiae-only")
    command("train", "calibration", "made", "--palms", 0, "--pairs", 3500, "-o", FOLDER / "own.calibration")


def write_hands():
    hands = Model()
    for person in range(3):
        hands.enroll(f"person {person}", [find_region(creases(person), roi=True)])
    hands.enroll("scanned", [find_region(Palm(30, 0).impression(1).image)])
    hands.save(FOLDER / "hands.npz")


def write_networks():
    """The trainers' own files, with narrow layers to keep them small. Only the reader learns anything."""
    registration_model.WIDTHS = (registration_model.WIDTHS[0], *[4] * 8)
    train_registration(FOLDER / "registration", [], Reader(), palms=1, steps=2, seed=30)
    reader_model.FINE = reader_model.MIDDLE = reader_model.COARSE = 16
    skins = [[piece(0, 1), piece(0, 2)]]
    (FOLDER / "reader.onnx").write_bytes(fit_reader(skins, 1, 300, 30, Path("checkpoint"), 1))


def write_answers():
    given = {
        "contents": {name: answers_0_3.contents(answers_0_3.template(name)) for name in answers_0_3.TEMPLATES},
        "comparisons": {pair: answers_0_3.comparison(pair) for pair in answers_0_3.PAIRS},
        "own calibration": {pair: answers_0_3.comparison(pair, own_calibration=True) for pair in answers_0_3.PAIRS},
        "gallery": answers_0_3.holdings(answers_0_3.copy_gallery(Path())),
        "hands": answers.best_hands(FOLDER / "hands.npz"),
        "scan": answers_0_3.best_scan(FOLDER / "hands.npz", Palm(30, 0).impression(2).image),
        "registration": answers.registration(load_registrar(FOLDER / "registration")),
    }
    (FOLDER / "answers.json").write_text(json.dumps(given, indent=1) + "\n")


if __name__ == "__main__":
    assert thenar.__version__ == "0.3.0"
    FOLDER.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_templates()
        write_gallery()
        write_calibration()
        write_hands()
        write_networks()
        write_answers()
