import cv2
import numpy as np
import pytest
from PIL import Image

from thenar import ResolutionError, compare, extract
from thenar.extraction.resolution import measure_period


def scaled(image, across, down=None):
    size = round(image.shape[1] * across), round(image.shape[0] * (down or across))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if across < 1 else cv2.INTER_CUBIC)


@pytest.fixture
def save(tmp_path):
    def saved(image, name="print.png", **options):
        Image.fromarray(image).save(tmp_path / name, **options)
        return tmp_path / name

    return saved


@pytest.fixture(scope="module")
def fingers(data):
    return [np.asarray(Image.open(data / "fingers/crossmatch" / f"012_3_{n}.png").convert("L")) for n in (1, 2)]


@pytest.mark.parametrize("scale", [0.5, 0.7, 1.5, 2, 2.5])
def test_the_period_of_real_ridges_follows_their_scale(real_images, fingers, scale):
    for image in (real_images[0], fingers[0]):
        assert measure_period(scaled(image, scale)) == pytest.approx(scale * measure_period(image), rel=0.08)


def test_an_untagged_real_palm_at_1000_ppi_is_refused_with_an_estimate(real_images):
    with pytest.raises(ResolutionError, match=r"about 10\d0 ppi.*ppi="):
        extract(scaled(real_images[0], 2))


def test_a_real_palm_scanned_15_percent_too_large_is_not_refused(real_images):
    assert extract(scaled(real_images[1], 1.15)).ppi_source == "assumed"


@pytest.mark.parametrize("tag", [72, 96, 120, 240, 300, 350, 1000, 2400])
def test_a_false_tag_changes_nothing(patch, save, tag):
    assert extract(save(patch, dpi=(tag, tag))) == extract(patch)


def test_a_tag_that_the_ridges_cannot_confirm_does_not_lose_a_mate(real_images, real_templates, save):
    template = extract(save(real_images[0], "a.bmp", dpi=(650, 650)))
    assert (template.ppi, template.ppi_source) == (650, "assumed")
    assert compare(template, real_templates[1]).match


def test_an_untagged_real_finger_at_700_ppi_matches_at_the_scale_that_its_ridges_suggest(run, fingers, save):
    values = run("compare", save(scaled(fingers[0], 1.4)), save(fingers[1], "mate.png"), "--json").json
    assert values["match"]
    assert values["scale"] == pytest.approx(1 / 1.4, rel=0.08)


def test_an_editors_300_does_no_harm_to_a_finger_with_fine_ridges(fingers, save):
    assert extract(save(fingers[0], dpi=(300, 300))) == extract(fingers[0])


@pytest.mark.parametrize("tag", [(250, 250), (300, 300), (363, 363), (1000, 1000), (500, 700), (1000, 500)])
def test_a_true_tag_is_honoured_on_a_real_finger(fingers, save, tag):
    template = extract(save(scaled(fingers[0], tag[0] / 500, tag[1] / 500), dpi=tag))
    assert (template.ppi, template.ppi_source) == (tag[0], "tag")
    assert compare(template, extract(fingers[1])).match


def test_a_true_300_is_honoured_on_a_real_palm(real_images, real_templates, save):
    template = extract(save(scaled(real_images[0], 0.6), "a.bmp", dpi=(300, 300)))
    assert (template.ppi, template.ppi_source) == (300, "ridges")
    assert compare(template, real_templates[1]).score > 500


def exif(**tags):
    numbers, result = {"turn": 0x112, "across": 0x11A, "down": 0x11B, "unit": 0x128}, Image.Exif()
    result.update({numbers[name]: value for name, value in tags.items()})
    return result


@pytest.mark.parametrize("form", ["png", "tif", "bmp", "jpg", "EXIF", "turned"])
def test_unequal_tags_are_honoured_in_every_format(patch, save, form):
    tall = scaled(patch, 1, 1.4)
    if form == "EXIF":
        path = save(tall, "a.jpg", quality=95, exif=exif(across=500, down=700, unit=2))
    elif form == "turned":
        path = save(np.rot90(tall), dpi=(700, 500), exif=exif(turn=6))
    else:
        path = save(tall, f"a.{form}", quality=95, dpi=(500, 700))
    template = extract(path)
    assert template.size == pytest.approx((512, 512), abs=1)
    assert compare(template, extract(patch)).score > 100


def test_a_region_is_drawn_on_the_stored_pixels(patch, save):
    tall = scaled(patch, 1, 1.4)
    region = np.zeros(tall.shape, bool)
    region[:420] = True
    assert 250 < extract(save(tall, dpi=(500, 700)), region=region).minutiae[:, 1].max() < 305


def test_the_resolution_and_its_source_are_reported(run, patch, save):
    plain, large = save(patch), save(scaled(patch, 2), "large.png")
    assert run("inspect", plain, "--json").json["ppi_source"] == "assumed"
    assert run("inspect", save(patch, "b.png", dpi=(500, 500)), "--json").json["ppi_source"] == "tag"
    assert run("compare", large, plain).status == 2
    assert "A at 1000 ppi (given), B at 500 ppi (assumed)" in run("compare", large, plain, "--ppi-a", 1000).out
    values = run("compare", plain, large, "--ppi", 500, "--ppi-b", 1000, "--json").json
    assert [values[key] for key in ("match", "ppi_a", "ppi_b", "ppi_source_b")] == [True, 500, 1000, "given"]


def test_minutiae_say_whether_their_resolution_was_stated():
    assert extract(b"x,y,angle\n1,2,300\n").ppi_source == "assumed"
    assert extract(b"x,y,angle,ppi\n1,2,300,500\n").ppi_source == "declared"
    assert extract(b"1 2 30\n", convention="m1", ppi=500).ppi_source == "given"
