"""Where a probe lies on a candidate, and the page that shows it."""

import dataclasses
import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest
from random_minutiae import pair, scatter, turned

import thenar
from thenar import Gallery, Template
from thenar.formats.images import encode_png
from thenar.pictures.exhibits import Exhibit, Pairs, side_by_side
from thenar.pictures.figures import ORANGE
from thenar.pictures.report import score_in_words

HOSTILE = "<script>alert(1)<&script>"


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [30, -120])
def test_a_placement_undoes_the_turn_and_the_mirror(degrees, mirrored):
    points = scatter(1, 200) + np.array([100, 100, 0])
    piece = turned(points[np.hypot(*(points[:, :2] - 400).T) < 200], np.radians(-degrees)) + np.array([900, 900, 0])
    if mirrored:
        piece = piece * (-1, 1, -1) + (2000, 0, np.pi)
    probe = Template.from_minutiae(piece, mark=True)
    reference = Template.from_minutiae(points * (2, 2, 1), ppi=1000)
    result = thenar.compare(probe, reference)
    assert (result.mirrored, result.placement.rotation) == (mirrored, pytest.approx(degrees, abs=0.5))
    assert result.placement.centre == pytest.approx((800, 800), abs=60)

    drawings = side_by_side(Exhibit("", probe), Exhibit("", reference), result, Pairs.of(result))[:2]
    numbered = (svg.rpartition(f'stroke="{ORANGE}"')[2] for svg in drawings)
    first, second = (np.array(re.findall(r'<circle cx="(.+?)" cy="(.+?)"', svg), float) for svg in numbered)
    assert len(first) > 20
    assert abs(first - second).max() < 3


@pytest.mark.parametrize("hand", ["left", "right"])
@pytest.mark.parametrize(
    ("place", "region"), [((450, 350), "thenar"), ((-450, 250), "hypothenar"), ((0, -700), "interdigital")]
)
def test_a_candidate_names_its_palm_region(tmp_path, hand, place, region):
    pose = thenar.Pose(hand, 0.3, (-1000, -1000))
    points = scatter(2, 1200, 2000)
    centre = pose.to_image(np.multiply(place, (1 if hand == "left" else -1, 1)))
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll("ann", Template.from_minutiae(points, pose=pose))
    (found,) = gallery.search(Template.from_minutiae(points[np.hypot(*(points[:, :2] - centre).T) < 220]))
    assert (found.placement.regions, found.position) == ((region,), {"left": 23, "right": 21}[hand])
    assert (found.points[:, :2] == found.points[:, 2:]).all()
    assert json.loads(json.dumps(dataclasses.asdict(found)))["identity"] == "ann"


@pytest.mark.parametrize(
    ("score", "prints", "words"),
    [
        (30, None, "about one comparison in 1,000."),
        (
            70,
            10_000,
            "Among the 10,000 prints searched, a stranger's would score as high in about one search in 1,000.",
        ),
        (20, 10_000, "in most searches."),
        (9000, 5, "fewer than one search in a billion."),
    ],
)
def test_a_score_in_words(score, prints, words):
    assert words in score_in_words(score, prints, calibrated=True)


def test_a_report_stands_alone_and_shows_each_print_by_what_is_kept(run, patch):
    Path("mark.png").write_bytes(encode_png(np.ascontiguousarray(patch[60:, 60:])))
    template = thenar.extract(patch)
    gallery = Gallery("g.db")
    gallery.enroll(HOSTILE, template, HOSTILE, image=patch, meta={HOSTILE: HOSTILE})
    gallery.enroll("ridges", template)
    gallery.enroll("lean", template.lean())
    gallery.enroll("unpaired", Template.from_minutiae([(5, 5, 1)]))
    assert run("search", "g.db", "mark.png", "--report", "r.html").status == 0
    page = Path("r.html").read_text("utf-8")
    for shown_by in ("its image", "its stored ridges", "its minutiae"):
        assert f"shown by {shown_by}, turned" in page
    assert "a lead for an examiner, not an identification" in page
    assert hashlib.sha256(Path("mark.png").read_bytes()).hexdigest() in page
    assert thenar.__version__ in page
    assert "<script" not in page
    assert re.findall(r'(?:href|src)="(?!data:)|url\(|' + re.escape(str(Path.cwd())), page) == []


def test_a_comparisons_report_gives_its_parameters_and_overwrites_no_input(run):
    for name, template in zip("ab", pair(1, 60), strict=True):
        template.save(name)
    run("compare", "a", "b", "--report", "r.html", "--set", "n_r=100")
    assert re.search("only ranks.*n_r=100", Path("r.html").read_text("utf-8"), re.DOTALL)
    run("enroll", "g.db", "a")
    for arguments in (["compare", "a", "b", "--report", "b"], ["search", "g.db", "b", "--report", "g.db"]):
        assert "would overwrite an input" in run(*arguments).err
