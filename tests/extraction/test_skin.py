"""Only skin is read, and quality tells the truth."""

import cv2
import numpy as np
import pytest
from PIL import Image

import thenar
from bench.common import printed_matter
from bench.common.templates import read, score
from thenar import NoRidgesError, compare, extract


def finger(data, name):
    return data / "fingers" / "crossmatch" / f"{name}.png"


@pytest.mark.parametrize("kind", printed_matter.KINDS)
def test_two_scans_of_a_page_with_no_skin_do_not_match(kind):
    first, second = (read(printed_matter.page(kind, scan=scan), ppi=500) for scan in (1, 2))
    assert score(first, second) < 30


@pytest.mark.parametrize("kind", ["matrix-codes", "guilloche", "woven", "hebrew"])
def test_nor_do_two_crops_that_are_read_as_marks(kind):
    first, second = (read(printed_matter.page(kind, scan=scan)[200:700, 200:700], True, ppi=500) for scan in (1, 2))
    assert score(first, second) < 30


@pytest.mark.parametrize("mark", [False, True])
def test_a_blank_form_has_no_ridges(mark):
    with pytest.raises(NoRidgesError):
        extract(printed_matter.page("form"), mark=mark)


@pytest.mark.parametrize("kind", ["guilloche", "engraving"])
def test_strangers_under_lines_as_close_as_their_ridges_may_be_unreadable_but_do_not_match(data, kind):
    first, second = (
        read(printed_matter.inked(printed_matter.page(kind, scan=scan), finger(data, name)), ppi=500)
        for scan, name in enumerate(["012_4_1", "047_6_1"], 1)
    )
    assert score(first, second) < 30


@pytest.mark.parametrize("kind", ["form", "georgian", "barcodes", "graph-paper", "wood"])
def test_strangers_inked_on_the_same_page_match_their_mates_and_not_each_other(data, kind):
    names = "012_4", "047_6"
    inked = [
        extract(printed_matter.inked(printed_matter.page(kind, scan=scan), finger(data, f"{name}_1")), ppi=500)
        for scan, name in enumerate(names, 1)
    ]
    assert compare(*inked).score < 30
    for name, template in zip(names, inked, strict=True):
        assert compare(template, extract(finger(data, f"{name}_2"))).match


@pytest.fixture(scope="module")
def piece(real_images):
    return real_images[0][500:1100, 1000:1600]


@pytest.mark.parametrize("mark", [False, True])
def test_a_faint_piece_on_stripes_matches(piece, real_templates, mark):
    y, x = np.indices(piece.shape)
    striped = (140 + 0.4 * piece) * np.where(np.sin(0.35 * y + 0.45 * x) > 0, 0.55, 1)
    assert compare(extract(striped.astype(np.uint8), mark=mark), real_templates[1]).match


def test_a_gel_lift_matches_only_as_a_mark(piece, real_templates):
    assert compare(extract(piece[:, ::-1]), real_templates[1]).score < 30
    result = compare(extract(255 - piece[:, ::-1], mark=True), real_templates[1])
    assert result.match
    assert result.mirrored


@pytest.mark.parametrize("scale", [0.8, 1.25])
def test_a_mark_at_another_scale_matches_and_says_so(real_images, real_templates, scale):
    resized = Image.fromarray(real_images[0][1150:1550, 600:1000]).resize((round(400 * scale),) * 2, Image.LANCZOS)
    result = compare(real_templates[1], extract(resized, ppi=500, mark=True))
    assert result.match
    assert result.scale == pytest.approx(scale, rel=0.06)


def test_a_smeared_palm_has_under_half_the_quality(real_images, real_templates):
    smeared = extract(cv2.blur(real_images[0], (25, 1)), ppi=500)
    assert smeared.quality < real_templates[0].quality / 2
    assert (smeared.verdict, real_templates[0].verdict) == ("recapture", "good")


def test_quality_falls_with_blur(patch):
    qualities = [extract(cv2.GaussianBlur(patch, (0, 0), sigma), ppi=500).quality for sigma in (0.1, 2.5, 3.5)]
    assert qualities == sorted(set(qualities), reverse=True)


def test_a_ghost_must_be_recaptured_and_still_matches_as_a_mark(run, real_images, real_templates):
    ghost = (250 - (255 - real_images[0][400:1400, 600:1600]) * 0.04).astype(np.uint8)
    Image.fromarray(ghost).save("ghost.png", dpi=(500, 500))
    found = run("inspect", "ghost.png", "--json").json
    assert found["verdict"] == "recapture"
    assert "faint" in found["reasons"][0]
    assert compare(extract(ghost, mark=True), real_templates[1]).match


def test_the_real_mark_matches_afresh_with_no_outline(data):
    mark, mate = thenar.extract_all(data / "formats" / "ansi-nist" / "type-9-13-9-14-m1.an2", afresh=True)
    assert mark.mark
    assert compare(mark, mate).score >= 100


def test_the_stored_ridges_are_those_of_the_print_and_fit_their_room(impressions, templates):
    heights = templates[0].waves.heights()[:2000, :2000]
    kept = heights != 0
    assert np.corrcoef(heights[kept], impressions[0].pattern[:2000, :2000][kept])[0, 1] > 0.75
    assert 30_000 < len(templates[0].to_bytes()) <= 45_000


def test_a_marks_fine_ground_is_not_taken_for_its_resolution(piece, real_templates):
    striped = piece * (0.8 + 0.2 * np.cos(2 * np.pi * np.arange(piece.shape[1]) / 4.5))
    mark = extract(striped.astype(np.uint8), mark=True)
    assert mark.ppi == 500
    assert compare(mark, real_templates[1]).match
