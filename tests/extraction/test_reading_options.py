"""`mark`, `region`, `lean` and `reader`, in Python and on the command line."""

import inspect
import pydoc
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from random_minutiae import pair

from thenar import Template, ThenarError, compare, extract, extract_all, stages
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.ridges.network import SHIPPED

CORNERS = [(40, 100), (330, 100), (330, 460), (40, 460)]
POLYGON = "40,100 330,100 330,460 40,460"


@pytest.fixture(scope="module")
def inside(patch):
    mask = np.zeros(patch.shape, bool)
    mask[100:461, 40:331] = True
    return mask


@pytest.fixture(scope="module")
def whole(patch):
    return extract(patch)


@pytest.fixture(scope="module")
def outlined(patch):
    return extract(patch, region=CORNERS)


@pytest.fixture
def files(run, patch, inside):
    Image.fromarray(patch).save("a.png")
    Image.fromarray(inside).save("mask.png")


def test_only_the_polygon_is_read(outlined, whole):
    points = outlined.source_minutiae[:, :2]
    assert 5 < len(outlined) < len(whole)
    assert (points > np.subtract(CORNERS[0], 8)).all() and (points < np.add(CORNERS[2], 8)).all()


def test_every_form_of_a_region_gives_the_same_template(files, patch, inside, outlined):
    Image.fromarray(inside).convert("L").save("mask.jpg", quality=60)
    Image.fromarray(inside.astype(np.uint8)).save("ones.png")
    forms = inside, np.array(CORNERS), "mask.png", Path("mask.jpg"), Path("ones.png").read_bytes()
    for region in (*forms, Image.fromarray(inside)):
        assert extract(patch, region=region) == outlined
    assert extract_all(patch, region=CORNERS) == [outlined]


@pytest.mark.parametrize("region", [POLYGON, POLYGON.replace(",", ", "), "mask.png"])
def test_the_commands_take_a_polygon_or_a_mask_image(run, files, outlined, region):
    assert run("extract", "a.png", "-o", "out", "--region", region).status == 0
    assert Template.load("out/a.thenar") == outlined


def test_a_polygon_is_in_the_pixels_of_the_source(patch):
    large = np.asarray(Image.fromarray(patch).resize((1024, 1024), Image.Resampling.BICUBIC))
    points = extract(large, ppi=1000, region=np.multiply(CORNERS, 2)).minutiae[:, :2]
    assert (points > np.subtract(CORNERS[0], 8)).all() and (points < np.add(CORNERS[2], 8)).all()
    assert points[:, 1].max() > 300


@pytest.mark.parametrize(
    ("region", "words"),
    [
        ("10,10 400,400", "at least three corners"),
        ("10,10 200,200 400,400", "not in a line"),
        ("10 10 400 400 10 400", "X,Y X,Y"),
        ("600,600 900,600 900,900", "outside the image, which is 512 x 512 px"),
        ("0,0 9,0 9,99999999999", "not a place in an image"),
        ("gone.png", "gone.png"),
        ("a.png", "no mask"),
        ("black.png", "empty"),
        ("small.png", "100 x 50 px"),
        ("clear.png", "transparent"),
    ],
)
def test_a_region_that_cannot_be_meant_is_refused(run, files, region, words):
    Image.new("L", (512, 512)).save("black.png")
    Image.new("L", (100, 50), 255).save("small.png")
    Image.new("RGBA", (512, 512)).save("clear.png")
    outcome = run("inspect", "a.png", "--region", region)
    assert outcome.status == 2
    assert words in outcome.err


def test_minutiae_have_no_region(whole):
    with pytest.raises(ThenarError, match="no image"):
        extract(whole.to_bytes(), region=CORNERS)


def test_in_a_comparison_the_mark_and_its_region_are_the_first_print(run, files, patch, whole):
    expected = compare(extract(patch, mark=True, region=CORNERS), whole)
    found = run("compare", "a.png", "a.png", "--mark", "--region", POLYGON, "--json").json
    assert (found["score"], found["points"]) == (expected.score, expected.points.round(2).tolist())


def test_a_lean_template_is_the_same_without_its_ridges(patch, whole):
    lean = extract(patch, lean=True)
    assert whole.waves is not None and lean.waves is None
    assert lean == whole.lean() == extract(whole.to_bytes(), lean=True)


def test_a_saved_template_can_become_a_mark_and_then_stays_one(whole, templates):
    for template in (whole, templates[0], pair(1, 40)[0]):
        mark = extract(template.to_bytes(), mark=True)
        assert mark.mark and not template.mark
        assert np.array_equal(mark.core.rows(), template.core.rows())
        assert np.array_equal(mark.core.waves(), template.core.waves())
        assert mark.to_bytes() == template.as_mark().to_bytes()
        grid = np.indices((260, 260)).T * 8
        assert np.array_equal(mark.covers(grid), template.covers(grid))
        assert extract(mark.to_bytes()) == extract(mark.to_bytes(), mark=False) == mark


def test_the_templates_of_another_reader_say_so_and_are_uncalibrated(run, files, whole):
    assert run("extract", "a.png", "-o", "out", "--reader", SHIPPED).status == 0
    own = Template.load("out/a.thenar")
    assert own.extraction_changes.startswith("reader=")
    assert np.array_equal(own.minutiae, whole.minutiae)
    assert (compare(whole, whole).calibrated, compare(own, whole).calibrated) == (True, False)
    assert "mask.png: the network is damaged" in run("inspect", "a.png", "--reader", "mask.png").err


def test_each_option_changes_the_fingerprint(files, inside):
    options = [{}, {"mark": True}, {"mark": False}, {"lean": True}, {"reader": SHIPPED}, {"reader": "a.png"}]
    options += [{"region": region} for region in (CORNERS, CORNERS[:3], inside, ~inside)]
    assert len({ReadOptions(**one).fingerprint() for one in options}) == len(options)
    assert ReadOptions(region="mask.png").fingerprint() == ReadOptions(region=inside).fingerprint()


@pytest.mark.parametrize("call", [extract, extract_all, stages])
def test_help_shows_every_option_and_no_other_is_taken(call):
    shown = pydoc.render_doc(call, renderer=pydoc.plaintext)
    for option in fields(ReadOptions):
        assert f" {option.name}: " in shown
        assert f"\n    {option.name}\n" in extract.__doc__
    assert inspect.signature(call).parameters["afresh"].default is (call is stages)
    with pytest.raises(TypeError, match="dpi"):
        call(b"", dpi=500)
