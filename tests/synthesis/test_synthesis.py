import numpy as np
import pytest

from thenar import Template, compare, extract
from thenar.extraction.ridges.analysis import analyse
from thenar.synthesis import Palm
from thenar.synthesis.sketch import Sketch


def test_a_seed_fixes_the_image(impressions):
    assert np.array_equal(Palm(11, 0).impression(1).image, impressions[0].image)
    assert not np.array_equal(impressions[0].image, impressions[1].image)


def test_a_palm_has_the_size_period_and_minutiae_of_a_real_one(impressions):
    first = impressions[0]
    ridges = analyse(first.image)
    assert first.image.shape == first.mask.shape == (2040, 2040)
    assert 600 < len(first.minutiae) < 1400
    assert 9 < np.median(ridges.period[ridges.quality > 0.4]) < 14


def test_the_true_poses_bring_true_minutiae_together(impressions):
    a, b = (impression.pose.to_palm(impression.minutiae[:, :2]) for impression in impressions)
    pairs = compare(*(Template.from_minutiae(impression.minutiae[:, :3]) for impression in impressions)).pairs
    assert len(pairs) > 400
    assert np.median(np.hypot(*(a[pairs[:, 0]] - b[pairs[:, 1]]).T)) < 40


@pytest.mark.parametrize(
    ("kind", "shape"),
    [("full", (4250, 2750)), ("upper", (2750, 2750)), ("lower", (2750, 2750)), ("writer", (2500, 900))],
)
def test_other_captures_are_of_the_same_skin_and_never_wrongly_registered(palm, templates, kind, shape):
    impression = palm.impression(1, kind)
    template = extract(impression.image)
    assert impression.image.shape == shape
    assert compare(template, templates[0]).match
    assert template.pose is None or (kind != "writer" and abs(template.pose.rotation - impression.pose.rotation) < 0.12)


def test_latent_marks_have_15_to_40_minutiae(palm):
    assert all(15 <= len(palm.impression(number, "latent").minutiae) <= 40 for number in range(8))


def test_sketches_match_their_mates_alone():
    first, second, stranger = Sketch(1, 0).template(1), Sketch(1, 0).template(2), Sketch(1, 2).template(1)
    result = compare(first, second)
    assert first == Sketch(1, 0).template(1)
    assert 700 < len(first) < 1400
    assert (result.match, result.gate) == (True, "full")
    assert 0.35 < len(result.pairs) / len(first) < 0.65
    assert not compare(first, stranger).match


def test_synth_writes_prints_and_their_truth(run, tmp_path):
    assert run("synth", "out", "--palms", 2, "--impressions", 1, "--seed", 3, "--kind", "writer").status == 0
    assert sorted(path.name for path in (tmp_path / "out").glob("*.png")) == ["1_l_1.png", "1_r_1.png"]
    truth = np.load(tmp_path / "out" / "truth" / "1_r_1.npz")
    assert (truth["hand"], truth["mask"].shape, truth["minutiae"].shape[1]) == ("right", (2500, 900), 4)


def test_synth_never_overwrites_real_prints(run, tmp_path):
    (tmp_path / "1_l_1.png").write_bytes(b"real")
    assert "did not make" in run("synth", ".").err
    assert (tmp_path / "1_l_1.png").read_bytes() == b"real"


def test_the_demo_matches_the_mate_and_leaves_pictures(run, tmp_path):
    outcomes = run("demo", "--json").json["comparisons"]
    assert [(outcome["who"], outcome["match"]) for outcome in outcomes] == [
        ("mate", True),
        ("stranger", False),
    ]
    assert all((tmp_path / outcome["picture"]).read_bytes().startswith(b"\x89PNG") for outcome in outcomes)
