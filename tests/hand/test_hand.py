import cv2
import numpy as np
import pytest
from drawn_hands import creases, drawn_hand
from PIL import Image

from thenar import ThenarError
from thenar.hand import Model, NoHandError, find_region
from thenar.hand.elm import RIDGE, ridge_weights
from thenar.hand.gist import gist, prefilter, transfer


def movement(photo, degrees, scale, change=lambda image: image):
    """How far the corners move when the photo is turned and scaled, as a share of the side."""
    corners, side = find_region(photo).corners, int(1000 * scale)
    matrix = cv2.getRotationMatrix2D((photo.shape[1] / 2, photo.shape[0] / 2), degrees, scale)
    matrix[:, 2] += (side - np.array(photo.shape[::-1])) / 2
    moved = find_region(change(cv2.warpAffine(photo, matrix, (side, side)))).corners
    expected = corners @ matrix[:, :2].T + matrix[:, 2]
    return np.hypot(*(moved - expected).T).max() / np.hypot(*(expected[1] - expected[0]))


def test_the_region_lies_on_the_palm_of_either_hand():
    for photo in (drawn_hand(), drawn_hand()[:, ::-1]):
        corners = find_region(photo).corners
        assert np.hypot(*(corners.mean(0) - (300, 375))) < 30
        assert corners[0, 0] < corners[1, 0]
        assert corners[0, 1] < corners[3, 1]


def test_the_region_follows_rotation_scale_and_a_light_ground():
    assert movement(drawn_hand(), 130, 0.7) < 0.03
    assert movement(drawn_hand(), -20, 1.4, lambda image: 255 - image) < 0.03


def test_regions_of_real_photos_hardly_move(data):
    for path in sorted((data / "hands" / "iitd-photos").iterdir()):
        photo = np.asarray(Image.open(path))
        assert max(movement(photo, *warp) for warp in [(33, 1), (180, 0.6), (-70, 1.5)]) < 0.03


@pytest.mark.parametrize(("hand", "frame"), [("014", "04"), ("042", "03"), ("042", "04")])
def test_a_real_frame_with_awkward_valleys_matches_its_hand(data, hand, frame):
    enrolled, probe = (data / "hands/polyu-frames/images" / f"PolyU_{hand}_F_{n}.png" for n in ("01", frame))
    model = Model()
    model.enroll(hand, [find_region(enrolled)])
    assert model.identify(find_region(probe))[0].match


@pytest.mark.parametrize(
    "image", [np.zeros((300, 300)), np.random.default_rng(0).random((300, 300)), creases(1), np.ones((1, 1))]
)
def test_an_image_with_no_hand_says_so(image):
    with pytest.raises(NoHandError, match="no hand was found"):
        find_region(image)


def test_a_scan_is_cut_by_its_pose(impressions):
    for impression in impressions:
        corners = impression.pose.to_palm(find_region(impression.image).corners)
        assert np.abs(corners - 640 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])).max() < 130


def test_gist_equals_its_plain_twin():
    spectrum = np.fft.fft2(prefilter(creases(1)))
    plain = [
        np.abs(np.fft.ifft2(spectrum * transfer(s, o))).reshape(4, 32, 4, 32).mean((1, 3))
        for s in range(8)
        for o in range(8)
    ]
    assert gist(creases(1)).shape == (1024,)
    assert np.linalg.norm(gist(creases(1)) - np.ravel(plain)) < 0.03 * np.linalg.norm(plain)


@pytest.mark.parametrize("examples", [1, 7, 30])
def test_the_elm_finds_the_ridge_solution_with_few_examples_or_many(examples):
    hidden, classes = np.random.default_rng(0).random((examples, 12)), np.arange(examples) % 3
    weights = ridge_weights(hidden, classes)
    errors = hidden @ weights - np.eye(classes.max() + 1)[classes]
    assert np.allclose(hidden.T @ errors + RIDGE * weights, 0)


def region(*arguments):
    return find_region(creases(*arguments), roi=True)


@pytest.mark.parametrize("people", [1, 2, 12])
def test_a_misaligned_mate_is_found_and_a_stranger_is_not(people):
    model = Model()
    for person in range(people):
        model.enroll(str(person), [region(person)])
    best = model.identify(region(0, (25, -18), 7))[0]
    assert (best.identity, best.match) == ("0", True)
    assert not any(candidate.match for stranger in range(50, 60) for candidate in model.identify(region(stranger)))


def test_people_come_and_go_without_the_old_photos(run, tmp_path):
    for name, image in {"ann": creases(1), "bo": creases(2), "probe": creases(1, (6, 3), 4)}.items():
        Image.fromarray(image).save(tmp_path / f"{name}.png")
    for name in ("ann", "bo"):
        assert run("hand", "enroll", "hands", f"{name}.png", "--roi", "--json").json["enrolled"] == 1
        (tmp_path / f"{name}.png").unlink()
    assert run("hand", "identify", "hands", "probe.png", "--roi", "--json").json["identity"] == "ann"
    assert run("hand", "remove", "hands", "ann").status == 0
    assert run("hand", "identify", "hands", "probe.png", "--roi").status == 1
    assert (tmp_path / "hands").stat().st_mode & 0o077 == 0


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    model = Model()
    model.enroll("a", [region(1)])
    model.save(path := tmp_path / "model.npz")
    assert Model.load(path).identify(region(1)) == model.identify(region(1))
    path.write_bytes(path.read_bytes()[:-900])
    with pytest.raises(ThenarError, match="damaged"):
        Model.load(path)
    np.savez(path, thenar_hand_model=3, release="4.0")
    with pytest.raises(ThenarError, match=r"needs Thenar 4\.0"):
        Model.load(path)


def test_evaluation_counts_a_photo_with_no_region_as_a_miss(run, tmp_path):
    lines = ["path,hand_id,session"]
    for person in range(5):
        for session in (1, 2):
            image = creases(person, (4 * session, 0), session) * ((person, session) != (4, 2))
            Image.fromarray(image).save(tmp_path / f"{person}-{session}.png")
            lines.append(f"{person}-{session}.png,{person},{session}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    result = run("hand", "evaluate", "labels.csv", "--roi", "--json", "--plot", "plot.png").json
    assert (result["rank1"], result["failed"], result["strangers_accepted"], result["mates_refused"]) == (
        0.8,
        1,
        0,
        0.2,
    )


def test_roi_saves_the_region_and_a_picture(run, tmp_path):
    Image.fromarray(drawn_hand()).save(tmp_path / "hand.png")
    assert len(run("hand", "roi", "hand.png", "-o", "region.png", "--plot", "plot.png", "--json").json["corners"]) == 4
    assert Image.open(tmp_path / "region.png").size == (128, 128)
