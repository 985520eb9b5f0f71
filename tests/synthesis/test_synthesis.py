import copy

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

from thenar import Template, compare, extract
from thenar.extraction.ridges.analysis import analyse
from thenar.synthesis import Palm
from thenar.synthesis.clutter import smudges
from thenar.synthesis.impression import press
from thenar.synthesis.pressing import Pressing
from thenar.synthesis.sketch import Sketch


def test_a_seed_fixes_the_image(impressions):
    assert np.array_equal(Palm(11, 0).impression(1).image, impressions[0].image)
    assert not np.array_equal(impressions[0].image, impressions[1].image)


def test_another_seed_gives_another_palm(palm):
    assert not np.allclose(Palm(12, 0).anatomy.outline, palm.anatomy.outline, atol=10)


def test_a_right_hand_is_a_left_hand_mirrored():
    triangle = np.array([0, 500, 500j])
    turns = []
    for hand in ("left", "right"):
        a, b, c = Pressing(np.random.default_rng(0), hand, "palm", 20).to_image(triangle)
        turns.append(np.sign(((c - a) / (b - a)).imag))
    assert turns == [1, -1]


def test_the_true_minutiae_lie_where_the_image_shows_them(impressions, templates):
    true, found = impressions[0].minutiae, templates[0].minutiae
    distances, nearest = KDTree(true[:, :2]).query(found[:, :2])
    near = distances < 8
    assert near.mean() > 0.5
    assert np.median(np.cos(found[near, 2] - true[nearest[near], 2])) > 0.95


def test_creases_cross_the_skin_and_leave_no_ink(palm):
    def pressed(sheet):
        rng = np.random.default_rng(0)
        return press([sheet], Pressing(rng, "left", "writer", 20), rng)

    smooth = copy.copy(palm.sheet)
    smooth.creases = np.zeros_like(smooth.creases)
    creased, plain = pressed(palm.sheet), pressed(smooth)
    lighter = (creased.image.astype(int) - plain.image)[plain.mask]
    assert lighter.min() >= -1
    assert 0.01 < np.mean(lighter > 30) < 0.3


def test_the_platen_is_smudged():
    platens = [smudges(np.random.default_rng(seed), (400, 400)) for seed in range(4)]
    assert np.median([platen.std() for platen in platens]) > 0.03


def test_a_palm_has_the_size_period_and_minutiae_of_a_real_one(impressions):
    first = impressions[0]
    ridges = analyse(first.image)
    assert first.image.shape == first.mask.shape == (2040, 2040)
    assert 600 < len(first.minutiae) < 1400
    assert 9 < np.median(ridges.period[ridges.quality > 0.4]) < 14


def test_the_true_poses_bring_true_minutiae_close(impressions):
    a, b = (impression.pose.to_palm(impression.minutiae[:, :2]) for impression in impressions)
    pairs = compare(*(Template.from_minutiae(impression.minutiae[:, :3]) for impression in impressions)).pairs
    assert len(pairs) > 400
    assert 8 < np.median(np.hypot(*(a[pairs[:, 0]] - b[pairs[:, 1]]).T)) < 40  # skin stretches, so never exactly


@pytest.mark.parametrize(
    ("kind", "shape"),
    [("full", (4250, 2750)), ("upper", (2750, 2750)), ("lower", (2750, 2750)), ("writer", (2500, 900))],
)
def test_other_captures_are_of_the_same_skin_and_never_wrongly_registered(palm, templates, kind, shape):
    impression = palm.impression(1, kind)
    template = extract(impression.image)
    assert impression.image.shape == shape
    assert any(compare(template, known).match for known in templates)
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


def test_a_sketch_has_a_pose_unless_told_otherwise():
    assert Sketch(1, 1).template(1).pose.hand == "right"
    assert Sketch(1, 1).template(1, registered=False).pose is None


def test_synth_writes_prints_and_their_truth(run, tmp_path, palm):
    options = "--palms", 1, "--impressions", 1, "--seed", 11, "--kind", "writer", "--max-rotation", 170
    assert run("synth", "out", *options).status == 0
    made = palm.impression(1, "writer", max_rotation=170)
    assert np.array_equal(Image.open(tmp_path / "out" / "1_l_1.png"), made.image)
    truth = np.load(tmp_path / "out" / "truth" / "1_l_1.npz")
    assert (truth["hand"], truth["rotation"], tuple(truth["shift"])) == ("left", made.pose.rotation, made.pose.shift)
    assert np.array_equal(truth["minutiae"], made.minutiae)
    assert np.array_equal(truth["mask"], made.mask)


def test_synth_adds_later_subjects_to_its_own_folder(run, tmp_path):
    options = "--palms", 2, "--impressions", 1, "--seed", 3, "--minutiae-only"
    assert run("synth", "out", *options).status == 0
    assert run("synth", "out", *options, "--first-subject", 21).status == 0
    assert sorted(path.stem for path in tmp_path.glob("out/*.thenar")) == ["1_l_1", "1_r_1", "21_l_1", "21_r_1"]
    assert Template.load(tmp_path / "out" / "21_r_1.thenar") == Sketch(3, 41).template(1)


def test_synth_never_overwrites_real_prints(run, tmp_path):
    (tmp_path / "1_l_1.png").write_bytes(b"real")
    assert "did not synthesise" in run("synth", ".").err
    assert (tmp_path / "1_l_1.png").read_bytes() == b"real"


def test_the_demo_matches_the_mate_and_leaves_pictures(run, tmp_path):
    outcomes = run("demo", "--json").json["comparisons"]
    assert [(outcome["who"], outcome["match"]) for outcome in outcomes] == [
        ("mate", True),
        ("stranger", False),
    ]
    assert all((tmp_path / outcome["picture"]).read_bytes().startswith(b"\x89PNG") for outcome in outcomes)
