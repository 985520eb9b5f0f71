"""Transactions as other systems write and read them. `nistitl` is the independent reader."""

import io
from pathlib import Path

import nistitl
import numpy as np
import packing
import pytest
from PIL import Image
from random_minutiae import scatter

from thenar import Template, ThenarError, compare, export, extract, extract_all
from thenar.formats.images import encode_png
from thenar.formats.transaction import write_record
from thenar.model.template import EXAMINER

UNITS = 5.08  # of 10 µm in a pixel


def transaction(*records):
    contents = [(1, len(records)), *((kind, 1) for kind, _ in records)]
    body = b"".join(write_record(kind, {2: 1} | fields) for kind, fields in records)
    return write_record(1, {2: "0500", 3: contents}) + body


def picture(image, kind=13, position=0, down=500, data=None):
    height, width = image.shape
    return kind, {6: width, 7: height, 8: 1, 9: 500, 10: down, 11: "PNG", 13: position, 999: data or encode_png(image)}


def features(points, more=(), side=512):
    minutiae = [(round(x * UNITS), round(y * UNITS), round(np.degrees(turn)) % 360, "X") for x, y, turn in points]
    return 9, {300: [(round(side * UNITS),) * 2], 302: 18, 331: minutiae} | dict(more)


def mirror(points):
    return points * (-1, 1, -1) + (511, 0, np.pi)


def parsed(path):
    message = nistitl.Message()
    message.parse(path.read_bytes())
    return {record.type: record for record in message}


def field(path, tag):
    """Its subfields, each as its items."""
    value = path.read_bytes().partition(f"\x1d{tag}:".encode())[2].split(b"\x1d")[0].split(b"\x1c")[0]
    return [part.split("\x1f") for part in value.decode().split("\x1e")]


@pytest.fixture(scope="module")
def mark(patch):
    return extract(patch)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "a.an2"


def test_a_registered_palm_goes_out_with_its_hand_and_orientation(real_images, out):
    directions = []
    for degrees in (0, 40):  # Pillow turns counter-clockwise
        export(
            extract(Image.fromarray(real_images[0]).rotate(degrees, fillcolor=255, expand=True)), out, "efs", best=True
        )
        assert field(out, "9.302") == [["23"]]
        directions.append(int(field(out, "9.301")[0][0]))
    assert directions[1] - directions[0] == pytest.approx(40, abs=6)


def test_a_print_of_unknown_skin_is_not_passed_off_as_an_upright_finger(mark, out):
    export(mark, out, "efs")
    assert (field(out, "9.302"), field(out, "9.301")) == ([["18"]], [["0", "180"]])


@pytest.mark.parametrize(
    ("position", "in_efs", "kind", "in_image"),
    [
        (11, 1, 14, 11),
        (12, 6, 14, 12),
        (13, 0, 14, 13),
        (19, 0, 14, 19),
        (40, 0, 14, 40),
        (33, 33, 15, 33),
        (60, 18, 15, 20),
    ],
)
def test_each_record_gets_a_position_that_is_legal_in_it(patch, out, position, in_efs, kind, in_image):
    export(Template.from_minutiae(scatter(1, 5, 300), position=position), out, "efs", image=patch)
    assert (field(out, "9.302"), field(out, f"{kind}.013")) == ([[str(in_efs)]], [[str(in_image)]])


def test_a_finger_of_unknown_position_stays_a_finger(patch, out):
    source = transaction(picture(patch, 14))
    export(extract(source), out, "efs", image=source)
    assert (field(out, "9.302"), field(out, "14.013")) == ([["0"]], [["0"]])


def test_a_latent_stays_a_latent_with_all_that_its_examiner_said(run, patch, mark, tmp_path):
    said = {301: [(-36, 30)], 302: [(2, "DST", "R"), (7,)]}
    (tmp_path / "a.an2").write_bytes(transaction(features(mark.minutiae, said), picture(patch)))
    assert run("convert", "a.an2", "-o", "out", "--to", "efs", "--image").status == 0
    path = tmp_path / "out/a.an2"
    assert list(parsed(path)) == [1, 2, 9, 13]
    assert (field(path, "9.301"), field(path, "9.302")) == ([["-36", "30"]], [["2", "DST", "R"], ["7"]])
    assert field(path, "13.013") == [["2"], ["7"]]


def test_users_set_the_agencies_and_the_kind_of_transaction(run, patch, tmp_path):
    Image.fromarray(patch).save(tmp_path / "a.png")
    options = "--transaction-type LFFS --destination-agency WVIAFIS0Z --originating-agency NY0303000 --position 36"
    assert run("convert", "a.png", "-o", "out", "--to", "efs", "--image", "--latent", *options.split()).status == 0
    records = parsed(tmp_path / "out/a.an2")
    assert (records[1].TOT, records[1].DAI, records[1].ORI) == ("LFFS", "WVIAFIS0Z", "NY0303000")
    assert field(tmp_path / "out/a.an2", "13.013") == field(tmp_path / "out/a.an2", "9.302") == [["36"]]


@pytest.mark.parametrize("agency", ["", "A\x1d1.009:X", "Zürich"])
def test_an_agency_that_would_break_the_record_is_refused(mark, out, agency):
    with pytest.raises(ThenarError, match="originating agency must be printable ASCII"):
        export(mark, out, "efs", originating_agency=agency)


def test_ansi_378_names_an_owner_and_keeps_a_plain_thumb(out):
    export(Template.from_minutiae(scatter(1, 5, 300), position=12), out, "ansi")
    assert (out.read_bytes()[10:12], extract(out).position) == (b"\x01\x03", 6)


def test_a_mirrored_mark_is_turned_back_with_its_image(patch, mark):
    reversed_ = features(mirror(mark.minutiae), {315: "L"})
    assert compare(extract(transaction(reversed_)), mark).match
    content = transaction(reversed_, picture(patch[:, ::-1]))
    assert extract(content).minutiae[:, :2] == pytest.approx(mark.minutiae[:, :2], abs=1)
    assert np.array_equal(extract(content, afresh=True, mark=False).minutiae, mark.minutiae)


def test_a_mark_that_may_be_mirrored_is_offered_both_ways(mark):
    content = transaction(features(mirror(mark.minutiae), {315: "U"}))
    assert [compare(template, mark).match for template in extract_all(content)] == [False, True]
    with pytest.raises(ThenarError, match="2: unknown skin, if it is mirrored"):
        extract(content)


def test_a_negative_image_is_inverted(patch, mark):
    content = transaction((9, {300: [(2601, 2601)], 314: "N"}), picture(255 - patch))
    assert np.array_equal(extract(content, mark=False).minutiae, mark.minutiae)


def test_a_stated_orientation_gives_a_palm_its_pose(templates):
    points, degrees = templates[0].minutiae, round(np.degrees(templates[0].pose.rotation))
    stated = extract(transaction(features(points, {301: [(degrees, 10)], 302: 20}, 2040)))
    result = compare(stated, templates[1])
    assert (result.match, result.gate) == (True, "rotation")
    assert stated.pose.rotation == pytest.approx(np.radians(degrees), abs=1e-3)
    for doubtful in ({301: [(90, 60)]}, {}):
        assert extract(transaction(features(points, doubtful, 2040))).pose is None


@pytest.mark.parametrize(("codes", "position"), [((21, 23), 20), ((2, 7), 0), ((2, 33), 18), ((8, 8), 8)])
def test_the_first_of_several_possible_positions_is_not_taken_for_the_truth(patch, mark, codes, position):
    listed = [(code,) for code in codes]
    assert extract(transaction(features(mark.minutiae, {302: listed}))).position == position
    assert extract(transaction(picture(patch, position=listed))).position == position


def test_each_region_without_minutiae_is_extracted_alone(patch):
    right = (9, {300: [(1300, 2600, 1300, 0)], 302: 18})
    corner = (9, {300: [(2600, 2600, 0, 0, "0,0-2600,0-0,2600")], 302: 18})
    first, second = extract_all(transaction(right, corner, picture(patch)))
    assert len(first) > 10 < len(second)
    assert first.minutiae[:, 0].min() > 250
    assert second.minutiae[:, :2].sum(1).max() < 530


def test_incits_minutiae_follow_their_vertical_scale(mark):
    rows = [
        (n, round(x), round(2 * y), int(np.degrees(turn) / 2), 0, 50) for n, (x, y, turn) in enumerate(mark.minutiae)
    ]
    template = extract(transaction((9, {130: 1, 131: 500, 132: 1000, 137: rows})))
    assert template.minutiae[:, :2] == pytest.approx(mark.minutiae[:, :2], abs=1)


def test_an_image_with_unequal_scales_is_made_square(patch, mark):
    template = extract(transaction(picture(patch.repeat(2, 0), down=1000)))
    assert (template.size, template.ppi_source, compare(template, mark).match) == ((512, 512), "declared", True)


def test_an_exif_rotation_does_not_turn_an_image_away_from_its_minutiae(patch):
    exif, turned, plain = Image.Exif(), io.BytesIO(), io.BytesIO()
    exif[0x0112] = 6
    Image.fromarray(patch).save(turned, "JPEG", exif=exif)
    Image.fromarray(patch).save(plain, "JPEG")
    first, second = (extract(transaction(picture(patch, data=data.getvalue()))) for data in (turned, plain))
    assert first == second


@pytest.mark.parametrize(
    ("methods", "examiner"),
    [
        ([], True),
        ([("ALL", "MAN")], True),
        ([("ALL", "AUTO", "vendor", "algorithm")], False),
        ([("9.320,9.331", "AUTO"), ("9.300", "MAN")], False),
        ([("ALL", "AUTO"), ("9.331", "EDIT")], True),
        ([("9.320", "AUTO")], True),
    ],
)
def test_a_latents_minutiae_are_an_examiners_unless_a_program_found_them(methods, examiner):
    content = transaction(features(scatter(1, 30, 500), {3: 4} | ({350: methods} if methods else {})))
    template = extract(content)
    assert (template.mark, template.extractor == EXAMINER) == (True, examiner)
    assert not extract(content, mark=False).mark


def test_the_minutiae_of_a_plain_print_are_neither_a_marks_nor_an_examiners():
    content = transaction(features(scatter(1, 30, 500), {3: 1}))
    assert (extract(content).mark, extract(content).extractor) == (False, None)
    assert (extract(content, mark=True).mark, extract(content, mark=True).extractor) == (True, None)


@pytest.mark.parametrize(("method", "extractor"), [("M", EXAMINER), ("A", None)])
def test_the_legacy_block_says_who_found_its_minutiae_too(method, extractor):
    content = transaction((9, {3: 4, 5: [("system", method)], 6: 0, 12: [(1, "01000100090"), (2, "02000300010")]}))
    assert extract(content).extractor == extractor


def test_a_latent_image_is_a_mark_unless_that_is_turned_off(patch):
    content = transaction(picture(patch))
    assert (extract(content).mark, extract(content, mark=False).mark) == (True, False)


def test_a_mark_goes_out_as_a_latent_and_comes_back_as_the_same_persons_work(mark, out):
    marked = Template.from_minutiae(mark.minutiae, mark=True, examiner=True)
    bare = Template.from_minutiae(mark.minutiae, mark=True)
    for template, extractor in ((marked, EXAMINER), (bare, None), (mark.as_mark(), None)):
        export(template, out, "efs")
        assert field(out, "9.003") == [["36"]]
        assert (extract(out).mark, extract(out).extractor) == (True, extractor)
    assert field(out, "9.350") == [["ALL", "AUTO", "thenar", "thenar 3"]]


def test_a_region_is_drawn_on_a_reversed_image_as_it_is_stored(patch):
    stored = transaction(picture(np.ascontiguousarray(patch[:, ::-1])), (9, {300: [(2601, 2601)], 315: "L"}))
    left = extract(stored, mark=False, region=[(0, 0), (250, 0), (250, 511), (0, 511)])
    assert left.minutiae[:, 0].min() > 250


def test_a_palm_of_over_999_minutiae_goes_out_with_its_best_and_says_so(run, out):
    qualities = np.arange(1037) % 100 + 1
    palm = Template.from_minutiae(scatter(1, 1037), qualities=qualities)
    palm.save("palm.thenar")
    written = run("convert", "palm.thenar", "-o", ".", "--to", "efs")
    assert written.status == 0 and "the best 999 of its 1,037 minutiae" in written.err
    assert "999 of 1037" in field(Path("palm.an2"), "9.351")[0][0]
    kept = set(map(tuple, extract("palm.an2").minutiae[:, :2].tolist()))
    left_out = [tuple(place) not in kept for place in palm.minutiae[:, :2].tolist()]
    assert (sum(left_out), qualities[left_out].max()) == (38, 4)
    with pytest.warns(UserWarning, match="the best 999"):
        export(palm, out, "efs")
    assert not run("convert", "palm.thenar", "-o", ".", "--to", "efs", "--best").err


def test_of_over_999_minutiae_with_no_quality_the_middle_goes_out(out):
    points = scatter(1, 1200, 2000)
    export(Template.from_minutiae(points), out, "efs", best=True)
    reach = np.hypot(*(extract(out).minutiae[:, :2] - 1000).T)
    assert len(reach) == 999 and reach.max() < 1150


@pytest.mark.parametrize(("position", "in_efs", "in_iso"), [(2, 4, 4), (36, 12, 12), (20, 12, 12), (18, 36, 4)])
def test_a_latent_has_the_impression_type_of_its_skin(patch, mark, out, position, in_efs, in_iso):
    export(mark, out, "efs", image=patch, latent=True, position=position)
    assert field(out, "9.003") == field(out, "13.003") == [[str(in_efs)]]
    export(mark, out, "efs", latent=True, position=position)
    assert extract(out).mark
    export(mark, out, "iso-image", image=patch, latent=True, position=position)
    assert out.read_bytes()[48] == in_iso


def test_a_latent_impression_type_makes_any_record_a_mark(patch, mark):
    assert extract(packing.transaction(packing.type14(patch, 2, {3: 4}))).mark
    assert extract(packing.transaction((9, {3: 36, 331: [(10, 20, 30, "E")]}))).mark


def test_convert_says_when_a_format_forgets_that_a_print_is_a_mark(run, mark):
    mark.as_mark().save("a.thenar")
    for format in ("iso", "csv", "json", "efs"):
        said = run("convert", "a.thenar", "-o", "out", "--to", format).err
        assert ("it is a mark" in said and "--mark" in said) == (format in ("iso", "csv"))


def test_an_outline_of_many_corners_is_smoothed_and_not_left_out(patch, out):
    turns = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    circle = 256 + 200 * np.column_stack([np.cos(turns), np.sin(turns)])
    export(extract(patch, region=circle), out, "efs")
    vertices = np.array([vertex.split(",") for vertex in field(out, "9.300")[0][4].split("-")], float) * 500 / 2540
    assert 30 < len(vertices) <= 99
    assert np.hypot(*(vertices - 256).T) == pytest.approx(200, abs=1.5)
