"""Residue, one-bit prints, strips, children's prints, faint photos, colour, rulers and smears."""

import itertools
import re

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from bench.accuracy.hard_prints import over_residue, repeated, scaled, strip_of, trimmed, turned_minutiae, with_hollow
from bench.common.discs import grey
from bench.common.real_data import BINARISED_PPI
from bench.common.templates import read, score
from thenar import Gallery, NoRidgesError, ResolutionError, compare, extract
from thenar.model.template import FIRST_EXTRACTOR


@pytest.fixture(scope="module")
def finger(data):
    return lambda name: grey(data / "fingers" / "crossmatch" / f"{name}.png")


@pytest.fixture(scope="module")
def piece(real_images):
    """A disc of the second palm, on white."""
    fade = ((240 - np.hypot(*np.mgrid[-250:250, -250:250])) / 25).clip(0, 1)
    return (255 - (255 - real_images[1][1100:1600, 310:810]) * fade).astype(np.uint8)


@pytest.mark.parametrize(("strength", "overlap"), [(0.1, 0), (0.2, 0), (0.2, 0.5)])
def test_strangers_do_not_match_through_residue_and_still_match_their_mates(finger, strength, overlap):
    names, earlier = ("012_4", "047_6"), trimmed(finger("013_4_1"))
    scans = [extract(over_residue(trimmed(finger(f"{name}_1")), earlier, strength, overlap, 0)) for name in names]
    assert compare(*scans).score < 30
    for name, scan in zip(names, scans, strict=True):
        assert compare(scan, extract(finger(f"{name}_2"))).match


def test_residue_is_left_out_beside_a_print_that_is_faint_itself(finger):
    earlier = trimmed(finger("013_4_1"))
    faded = [(255 - 0.45 * (255 - trimmed(finger(name)))).astype(np.uint8) for name in ("012_4_1", "047_6_1")]
    assert compare(*(extract(over_residue(image, earlier, 0.2, 0, 0)) for image in faded)).score < 30


def test_residue_is_named_and_is_no_part_of_a_print_but_may_be_a_mark(run, impressions, patch):
    earlier = impressions[1].image[700:1300, 1100:1700]
    Image.fromarray(over_residue(patch, earlier, 0.2, 0, 0)).save("over.png", dpi=(500, 500))
    Image.fromarray(patch).save("clean.png", dpi=(500, 500))
    assert "residue" in " ".join(run("inspect", "over.png", "--json").json["reasons"])
    assert "residue" not in " ".join(run("inspect", "clean.png", "--json").json["reasons"])
    assert extract("over.png").minutiae[:, 0].max() < len(patch) + 32
    assert compare(extract("over.png", mark=True), extract(earlier)).match


def test_a_faint_hollow_stays_but_residue_that_shows_through_a_gap_does_not(real_images):
    skin, other = real_images[0][1050:1850, 400:1200], real_images[0][300:1100, 1000:1800][:, ::-1]
    middle = np.array([[400, 400], [330, 400], [400, 470]])
    assert extract(with_hollow(skin, (400, 400), 150, 0.15), ppi=500).covers(middle).all()
    gap = np.pad(with_hollow(skin, (400, 400), 150, 0), [(0, 0), (0, 300)], constant_values=255)
    through = over_residue(gap, np.hstack([other, other[:, :-301:-1]]), 0.15, 1, 0)
    assert not extract(through, ppi=500).covers(middle).any()


def test_binarised_prints_are_read_and_match_their_mates(data):
    paths = sorted((data / "fingers" / "sd4-binarised").glob("*.png"))[-24:]
    templates = [extract(path, ppi=BINARISED_PPI) for path in paths]
    assert sum(compare(a, b).match for a, b in zip(templates[::2], templates[1::2], strict=True)) >= 9


@pytest.mark.parametrize("level", [0.1, 0.7])
def test_a_tracing_of_thick_or_thin_lines_matches(impressions, templates, level):
    tracing = impressions[0].pattern[1000:1400, 500:900] < level * impressions[0].pattern.max()
    assert compare(extract(tracing, ppi=500), templates[1]).match


def test_strips_are_read(finger):
    assert len(extract(finger("017_6_1")[130:430, 130:230])) >= 8
    first, second = (extract(strip_of(finger(f"012_4_{number}"))) for number in (1, 2))
    assert compare(first, second).match


@pytest.mark.parametrize("how", ["given", "tagged"])
def test_a_childs_print_is_read_at_an_adults_size(run, finger, how):
    for name in ("012_3_1", "012_3_2", "022_3_1"):
        Image.fromarray(scaled(finger(name), 0.5)).save(f"{name}.png", dpi=(500, 500) if how == "tagged" else None)
    options = {"ppi": 500} if how == "given" else {}
    child, mate, stranger = (extract(f"{name}.png", **options) for name in ("012_3_1", "012_3_2", "022_3_1"))
    assert (child.ppi, child.ppi_source) == (250, "ridges")
    assert compare(child, mate).score > 100
    assert compare(child, stranger).score < 30
    assert compare(child, extract(finger("012_3_2"))).match  # grown up


def estimate_of(image, **options):
    with pytest.raises(ResolutionError) as refusal:
        extract(image, **options)
    return [int(figure) for figure in re.search(r"about (\d+) ppi \((\d+) to (\d+)\)", str(refusal.value)).groups()]


def test_a_faint_photo_is_refused_with_its_resolution_and_matches_at_that(finger):
    faint = cv2.GaussianBlur(scaled(finger("012_3_1"), 2.2), (0, 0), 2) / 255
    photo = np.random.default_rng(0).normal(150, 2, (1536, 2560))
    photo[200 : 200 + faint.shape[0], 700 : 700 + faint.shape[1]] += 8 * (faint - 1)
    photo = photo.astype(np.uint8)
    likely, *_ = estimate_of(photo)
    assert likely == pytest.approx(1100, rel=0.1)
    assert compare(extract(photo, ppi=likely), extract(finger("012_3_2"))).match


def test_a_ruler_does_not_sway_the_estimate_of_resolution(piece):
    bare = np.full((1090, 1360), 255, np.uint8)
    bare[50:730, 340:1020] = scaled(piece, 1.36)
    ruled = bare.copy()
    for millimetre in range(49):
        left = round(27 + millimetre * 680 / 25.4)
        ruled[816:900, left : left + 4] = 0
    likely, least, most = estimate_of(ruled, mark=True)
    assert least <= 680 <= most
    assert likely == pytest.approx(estimate_of(bare, mark=True)[0], rel=0.02)


def in_colour(piece, ground, ink):
    share = 1 - piece[..., None] / 255
    noise = np.random.default_rng(0).normal(0, 4, (*piece.shape, 3))
    return (np.array(ground) * (1 - share) + np.array(ink) * share + noise).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("form", ["array", "png", "tif", "pdf"])
def test_a_mark_that_shows_only_in_colour_is_read_as_in_grey(piece, real_templates, tmp_path, form):
    source = in_colour(piece, (60, 150, 150), (235, 85, 40))
    if form != "array":
        Image.fromarray(source).save(source := tmp_path / f"mark.{form}", dpi=(500, 500))
    in_grey = compare(extract(piece, mark=True), real_templates[0]).score
    assert compare(extract(source, mark=True), real_templates[0]).score > 0.85 * in_grey


def test_a_gallery_keeps_the_colour_of_an_outlined_mark_and_refreshes_from_it(piece, real_templates, tmp_path):
    picture = in_colour(piece, (60, 150, 150), (235, 85, 40))
    mark = extract(picture, ppi=500, mark=True, region=[(10, 10), (340, 10), (340, 340), (10, 340)])
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll("case", mark.with_minutiae(mark.columns, FIRST_EXTRACTOR), image=picture, unsolved=True)
    assert gallery.refresh().refreshed == 1
    assert gallery.search(real_templates[0], unsolved=True)[0].match


def test_an_adults_fine_ridges_are_not_taken_for_a_childs(data):
    assert {read(path, ppi=500).ppi for path in sorted((data / "fingers" / "fvc2002-db3").glob("*.png"))[::2]} == {500}


def test_a_coloured_ground_is_cancelled_though_it_is_the_clearer_pattern(piece, real_templates):
    blotches = cv2.GaussianBlur(np.random.default_rng(1).normal(0, 1, piece.shape), (0, 0), 2.5)
    ground = 150 + np.multiply.outer(blotches / blotches.std(), (30, 30, 5))
    picture = in_colour(piece, ground, ground - (5, 10, 40))
    assert score(read(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), ppi=500), real_templates[0]) < 30
    assert compare(extract(picture, ppi=500), real_templates[0]).score > 100


def test_a_clear_print_in_coloured_ink_is_read_in_plain_grey(piece):
    picture = in_colour(piece, (250, 245, 230), (20, 30, 120))
    assert extract(picture) == extract(np.asarray(Image.fromarray(picture).convert("L")))


@pytest.mark.parametrize("number", [0, 1])
def test_a_palm_that_slid_down_the_page_must_be_recaptured(real_images, number):
    assert extract(cv2.blur(real_images[number], (1, 19)), ppi=500).verdict == "recapture"


@pytest.mark.parametrize("size", [30, 44, 56])
def test_a_page_of_bold_monospaced_type_has_no_ridges(size):
    fonts = pytest.importorskip("matplotlib.font_manager")
    font = ImageFont.truetype(fonts.findfont(fonts.FontProperties(family="DejaVu Sans Mono", weight="bold")), size)
    page = Image.new("L", (800, 800), 255)
    for top in range(0, 800, size):
        ImageDraw.Draw(page).text((0, top), "The quick brown fox jumps over the lazy dog", 0, font)
    with pytest.raises(NoRidgesError):
        extract(cv2.GaussianBlur(np.asarray(page), (0, 0), 0.8), ppi=500)


def test_a_real_mark_gives_the_same_minutiae_at_any_turn(data):
    mark = grey(data / "marks" / "real" / "G002_mark.png")
    readings = [turned_minutiae(mark, degrees) for degrees in (0, 20, 45)]
    assert np.mean([repeated(a, b, 3) / len(a[0]) for a, b in itertools.permutations(readings, 2)]) > 0.7
