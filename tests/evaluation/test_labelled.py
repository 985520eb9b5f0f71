"""What a label says beside the identity counts in an evaluation too."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from random_minutiae import pair


@pytest.fixture
def fingers(run):
    """Two impressions of each of three skins."""
    Path("in").mkdir()
    for skin in range(3):
        for number, template in enumerate(pair(skin, 60)):
            template.save(f"in/{skin}{number}.thenar")


def label(*cells):
    rows = [f"{skin}{number}.thenar,{cells[skin]}" for skin in range(3) for number in range(2)]
    Path("labels.csv").write_text("\n".join(["path,identity,hand,position", *rows]))


def test_one_persons_hands_and_fingers_are_not_mates(run, fingers):
    label("ann,left,7", "ann,left,28", "ann,right,2")
    result = run("evaluate", "in", "--labels", "labels.csv", "--json").json
    assert (result["identities"], result["genuine"], result["eer"]) == (3, 3, 0)
    assert run("evaluate", "in", "--gallery", "in", "--labels", "labels.csv", "--json").json["identities"] == 2

    label("ann,left,7", "ann,left,8", "ann,left,")
    assert "only one of lines 2 and 6 gives a position" in run("evaluate", "in", "--labels", "labels.csv").err


def test_sessions_in_subfolders_are_mates_and_fingers_are_not(run, fingers):
    for skin, folder in enumerate(["ann/left/index", "ann/left/ring", "bo"]):
        for number in range(2):
            Path(f"by/{folder}/Session {number}").mkdir(parents=True)
            Path(f"in/{skin}{number}.thenar").rename(f"by/{folder}/Session {number}/a.thenar")
    result = run("evaluate", "by", "--labels", "folder", "--json").json
    assert (result["identities"], result["genuine"], result["eer"]) == (3, 3, 0)


@pytest.fixture
def scans(run, patch):
    """Ann's second is at 300 ppi, and only the labels say so."""
    Path("in").mkdir()
    Image.fromarray(patch).save("in/a1.png")
    Image.fromarray(patch[20:, 20:]).resize((295, 295), Image.Resampling.LANCZOS).save("in/a2.png")
    Image.fromarray(np.ascontiguousarray(patch[::-1])).save("in/b1.png")
    Path("labels.csv").write_text("path,identity,ppi\na1.png,ann,\na2.png,ann,300\nb1.png,bo,\n")
    Path("pairs.csv").write_text("a,b,genuine\na1.png,a2.png,1\na1.png,b1.png,0\n")


@pytest.mark.parametrize("options", ["--report r.html", "--pairs pairs.csv", "--gallery in"])
def test_each_print_is_read_at_its_labels_resolution(run, scans, options):
    done = run(
        "evaluate", "in", "--labels", "labels.csv", "--ppi", 500, "--scores", "out", "--cache", "kept", *options.split()
    )
    assert done.status == 0
    assert np.loadtxt("out/mated.txt" if "gallery" in options else "out/genuine.txt").min() > 100
    assert "1 file took the ppi from the labels" in done.err
