"""Minutiae that come with an image are matched with its ridges, so saved markup scores as it did."""

from pathlib import Path

import numpy as np
import pytest
from released import answers_0_3

import thenar
from thenar.formats.images import encode_png

OUTLINE = [(20.5, 40), (300, 15.2), (310, 300), (30, 280)]
WITHIN = 5  # points


@pytest.mark.parametrize("outlined", [False, True])
@pytest.mark.parametrize("name", ["G002", "G005", "G006"])
def test_a_real_mark_that_is_saved_with_its_image_scores_as_it_did(run, data, name, outlined):
    lift, mate = (data / "marks" / "real" / f"{name}_{kind}.png" for kind in ("mark", "print"))
    options = ["--mark"]
    if outlined:
        left, top, right, bottom = np.percentile(thenar.extract(lift, mark=True).minutiae[:, :2], [0, 100], 0).ravel()
        options += ["--region", f"{left},{top} {right + 20},{top + 9} {right},{bottom} {left + 12},{bottom + 8}"]
    thenar.extract(mate).save("mate.thenar")
    run("convert", lift, *options, "--to", "efs", "--image", "-o", ".")
    before = run("compare", lift, "mate.thenar", *options, "--json").json
    after = run("compare", f"{name}_mark.an2", "mate.thenar", "--json").json
    assert after["score"] == pytest.approx(before["score"], abs=WITHIN)
    assert thenar.extract(f"{name}_mark.an2").waves is not None


@pytest.fixture(scope="module")
def lift():
    return answers_0_3.FOLDER / "export" / "1.jpg"


@pytest.mark.parametrize("region", [None, OUTLINE, np.hypot(*np.mgrid[-160:160, -160:160]) < 140], ids=type)
def test_an_exported_mark_comes_back_with_its_qualities_outline_and_ridges(tmp_path, lift, region):
    mark = thenar.extract(lift, mark=True, region=region)
    thenar.export(mark, tmp_path / "mark.an2", "efs", image=lift)
    again = thenar.extract(tmp_path / "mark.an2")
    mate = answers_0_3.template("mate")
    assert thenar.compare(again, mate).score == pytest.approx(thenar.compare(mark, mate).score, abs=WITHIN)
    assert np.mean(np.abs(again.qualities - mark.qualities) <= 5) > 0.9
    assert (again.waves is not None, len(again.outline) > 0) == (True, region is not None)


def test_another_programs_minutiae_stay_as_they_are_and_gain_only_the_ridges_among_them(tmp_path, lift):
    ours = thenar.extract(lift)
    upper = ours.minutiae[ours.minutiae[:, 1] < 170] + (3, -2, 0.2)
    thenar.export(thenar.Template.from_minutiae(upper, size=ours.size), tmp_path / "theirs.an2", "efs", image=lift)
    theirs = thenar.extract(tmp_path / "theirs.an2")
    assert theirs.minutiae[:, :2] == pytest.approx(upper[:, :2])
    assert not theirs.extracted
    ridges = theirs.waves.heights()
    assert (ridges[:170].any(), ridges[200:].any()) == (True, False)
    assert thenar.extract(tmp_path / "theirs.an2", lean=True).waves is None


def test_minutiae_whose_image_shows_no_ridges_are_used_alone(run):
    template = answers_0_3.template("mark")
    Path("blank.png").write_bytes(encode_png(np.full(template.size[::-1], 200, np.uint8)))
    thenar.export(template, "mark.an2", "efs", image="blank.png")
    done = run("compare", "mark.an2", answers_0_3.FOLDER / "palm.thenar")
    assert (done.status, "without its ridges" in done.err) == (0, True)
