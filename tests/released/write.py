"""How Thenar 0.2.0 wrote `0.2.0/`, from synthetic prints. Never run it with a later release.

    PYTHONPATH=tests python -m released.write

`old_gallery.py` wrote `gallery.db`. `hands.npz` holds `drawn_hands.creases(0)` to `creases(2)`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from released import answers, old_gallery
from released.answers import FOLDER
from thenar.inputs import Reader
from thenar.registration import Registrar

import thenar
from thenar.synthesis import Palm
from thenar.training import model
from thenar.training.registration import train_registration


def write_templates():
    palm = Palm(20, 0)
    first, second = palm.impression(1), palm.impression(2)
    x, y = second.pose.to_image((-420, 250)).astype(int)
    thenar.extract(first.image).save(FOLDER / "palm.thenar")
    thenar.extract(second.image).save(FOLDER / "mate.thenar")
    thenar.extract(Palm(20, 2).impression(1).image).save(FOLDER / "stranger.thenar")
    thenar.extract(second.image[y - 220 : y + 220, x - 180 : x + 180]).save(FOLDER / "piece.thenar")
    thenar.Template.from_minutiae(first.minutiae[:, :3] * (2, 2, 1), ppi=1000).save(FOLDER / "bare.thenar")


def write_calibration(scratch):
    for arguments in (
        ["synth", scratch, "--palms", "30", "--impressions", "2", "--seed", "20", "--minutiae-only"],
        ["train", "calibration", scratch, "--palms", "0", "--pairs", "1500", "-o", FOLDER / "own.calibration"],
    ):
        subprocess.run([sys.executable, "-m", "thenar", *arguments], check=True)


def write_registration():
    """The trainer's own files, with narrow layers to keep them small. Two steps teach the network nothing."""
    model.WIDTHS = (model.WIDTHS[0], *[4] * 8)
    train_registration(FOLDER / "registration", [], Reader(), palms=1, steps=2, seed=20)


def write_answers(scratch):
    given = {
        "contents": {name: answers.contents(answers.template(name)) for name in answers.TEMPLATES},
        "comparisons": {pair: answers.comparison(pair) for pair in answers.PAIRS},
        "own calibration": {pair: answers.comparison(pair, own_calibration=True) for pair in answers.PAIRS},
        "gallery": answers.best_candidates(old_gallery.copy_to(scratch)),
        "hands": answers.best_hands(FOLDER / "hands.npz"),
        "registration": answers.registration(Registrar(FOLDER / "registration")),
    }
    (FOLDER / "answers.json").write_text(json.dumps(given, indent=1) + "\n")


if __name__ == "__main__":
    assert thenar.__version__ == "0.2.0"
    with tempfile.TemporaryDirectory() as name:
        write_templates()
        write_calibration(name)
        write_registration()
        write_answers(Path(name))
