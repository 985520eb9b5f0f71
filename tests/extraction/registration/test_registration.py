import numpy as np
import pytest
from PIL import Image

import thenar
from thenar import Pose, ThenarError, compare
from thenar.extraction.minutiae.enhancement import enhance
from thenar.extraction.minutiae.finding import find_minutiae
from thenar.extraction.registration import hough, view
from thenar.extraction.registration.network import read_classes, wrap
from thenar.extraction.registration.registrar import SHIPPED, load_registrar, register_ridges
from thenar.extraction.ridges.analysis import analyse


def assert_near(pose, truth):
    assert (pose.hand, pose.trust) == (truth.hand, "full")
    assert abs(wrap(pose.rotation - truth.rotation)) < np.radians(5)
    assert np.hypot(*np.subtract(pose.shift, truth.shift)) < 100


def test_synthetic_palms_get_their_true_pose(impressions, templates):
    for impression, template in zip(impressions, templates, strict=True):
        assert_near(template.pose, impression.pose)
    assert thenar.register(impressions[0].image).shift == pytest.approx(templates[0].pose.shift)


def test_a_mirrored_palm_is_the_other_hand(impressions):
    truth = impressions[0].pose
    assert_near(
        thenar.register(impressions[0].image[:, ::-1]),
        Pose("right", -truth.rotation, (-2040 - truth.shift[0], truth.shift[1])),
    )


def test_white_margins_change_nothing_but_the_shift(impressions, templates):
    pose = templates[0].pose
    padded = thenar.register(np.pad(impressions[0].image, 1000, constant_values=255))
    assert_near(padded, Pose("left", pose.rotation, tuple(np.subtract(pose.shift, 1000))))


@pytest.mark.parametrize(("which", "degrees"), [(0, 45), (0, 165), (1, 105), (1, 270)])
def test_the_real_palm_is_left_however_it_is_turned(real_images, real_templates, which, degrees):
    turned = Image.fromarray(real_images[which]).rotate(degrees, Image.BICUBIC, expand=True, fillcolor=255)
    pose = thenar.register(turned)
    assert (pose.hand, pose.trust) == ("left", "full")
    assert abs(wrap(pose.rotation - real_templates[which].pose.rotation - np.radians(degrees))) < np.radians(5)
    assert thenar.register(turned.transpose(Image.FLIP_LEFT_RIGHT)).hand == "right"


def test_the_real_poses_agree_with_the_matched_minutiae(real_templates):
    result = compare(*real_templates)
    a, b = (
        t.pose.to_palm(t.minutiae[paired, :2]) @ [1, 1j]
        for t, paired in zip(real_templates, result.pairs.T, strict=True)
    )
    assert result.gate == "full"
    assert abs(a.mean() - b.mean()) < 100
    assert abs(np.angle((a - a.mean()) @ (b - b.mean()).conj())) < np.radians(5)


def test_small_prints_are_unregistered(patch, impressions):
    assert thenar.register(patch) is None
    assert thenar.register(impressions[0].image[:, :800]) is None


def test_many_fingerprints_side_by_side_are_no_palm(data):
    paths = sorted((data / "fingers" / "crossmatch").iterdir())[::8][:25]
    tiles = [np.asarray(Image.open(path))[40:440, 70:430] for path in paths]
    assert thenar.register(np.block([tiles[row : row + 5] for row in range(0, 25, 5)])) is None


def test_a_print_that_contradicts_its_position_is_unregistered(impressions):
    ridges = analyse(impressions[0].image)
    registered = {position for position in (0, 7, 20, 21, 23, 24, 25, 27) if register_ridges(ridges, position).pose}
    assert registered == {0, 20, 23, 27}


def test_smudges_beside_the_real_palm_lose_their_minutiae(real_images, real_templates):
    def beside(points):
        return ((points[:, 0] < 330) | (points[:, :2] < 350).all(1)).sum()

    ridges, parameters = analyse(real_images[0]), thenar.Parameters()
    unregistered = find_minutiae(ridges, enhance(ridges, parameters), parameters)
    assert beside(real_templates[0].minutiae) < 0.3 * beside(unregistered.xy)


def test_confidence_is_a_circular_sum_of_three_classes():
    chances = np.full(24, 0.4 / 21)
    chances[[23, 0, 1]] = 0.2
    rotation, confidence = read_classes(chances)
    assert (wrap(rotation), confidence) == pytest.approx((0, 0.6), abs=1e-6)


def test_the_vote_finds_a_known_pose_of_the_reference():
    field = np.load(SHIPPED / "reference.npy")
    truth = Pose("left", 0.5, (-1400, -1300))
    blocks = (np.dstack(np.meshgrid(np.arange(170), np.arange(170))) + 0.5) * 16
    places = (truth.to_palm(blocks) / hough.CELL + hough.SIZE / 2) * 16
    channels = view.resample(field, places, -truth.rotation)
    left, right = hough.Reference(field).vote(channels, Pose("unknown", 0.4, (-1250, -1420)))
    assert left.q2 > 0.9 > 0.7 > right.q2
    assert left.best().rotation == pytest.approx(0.5, abs=0.02)
    assert left.best().shift == pytest.approx(truth.shift, abs=20)


def test_a_damaged_network_is_named(tmp_path):
    (tmp_path / "network.onnx").write_bytes(b"rubbish")
    (tmp_path / "reference.npy").write_bytes((SHIPPED / "reference.npy").read_bytes())
    with pytest.raises(ThenarError, match=r"network\.onnx: the network is damaged"):
        load_registrar(tmp_path)


def test_training_writes_files_that_can_be_selected(run, impressions, patch, tmp_path):
    pytest.importorskip("torch", reason="training needs the train extra")
    (tmp_path / "real").mkdir()
    Image.fromarray(impressions[0].image).save(tmp_path / "real" / "palm.bmp")
    Image.fromarray(patch).save(tmp_path / "real" / "finger.bmp")
    outcome = run("train", "registration", "real", "-o", "mine", "--palms", 2, "--steps", 20, "--json")
    assert outcome.json["real"] == 1
    assert "finger.bmp" in outcome.err
    assert (tmp_path / "mine" / "network.onnx").stat().st_size < 3e6
    assert run("inspect", "real/palm.bmp", "--json").json["trust"] == "full"
    # A network that has hardly been trained is in doubt, and must say so.
    assert run("inspect", "real/palm.bmp", "--registration", "mine", "--json").json["trust"] != "full"
