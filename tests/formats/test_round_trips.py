import io
import json

import nistitl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from random_minutiae import pair, scatter

from thenar import Template, ThenarError, compare, export, extract, extract_all
from thenar.formats.exporting import SUFFIXES, encode
from thenar.formats.images import encode_png
from thenar.formats.transaction import write_record

MINUTIAE = st.lists(
    st.tuples(st.integers(0, 4000), st.integers(0, 4000), st.floats(0, 6.28), st.integers(0, 2), st.integers(0, 100)),
    min_size=1,
    max_size=40,
)
FORMS = [
    ("efs", None),
    ("iso", None),
    ("ansi", None),
    ("xyt", "m1"),
    ("xyt", "nbis"),
    ("csv", None),
    ("json", None),
]


def through(template, format, convention=None, best=False):
    return extract(encode(template, format, None, best, convention), convention=convention)


@pytest.mark.parametrize(("format", "convention"), FORMS)
@given(MINUTIAE, st.sampled_from([500, 1000]))
def test_minutiae_survive_each_format(format, convention, rows, ppi):
    rows = np.array(rows)
    before = Template.from_minutiae(rows[:, :3], kinds=rows[:, 3], qualities=rows[:, 4], ppi=ppi)
    after = through(before, format, convention)
    moved = after.minutiae - before.minutiae
    assert not (moved[:, :2] - moved[0, :2] * (convention == "nbis")).any()  # that convention does not keep the height
    assert np.cos(moved[:, 2]).min() > np.cos(np.radians(1.05))
    assert format == "xyt" or np.array_equal(after.kinds, before.kinds)
    assert format == "efs" or np.array_equal(after.qualities, before.qualities)


def test_json_keeps_the_pose(templates):
    assert through(templates[0], "json").pose == templates[0].pose


@pytest.mark.parametrize("format", ["iso", "ansi"])
def test_a_format_of_255_minutiae_drops_none_unasked(templates, format):
    with pytest.raises(ThenarError, match=r"holds 255.*best=True"):
        through(Template.from_minutiae(scatter(1, 256)), format)
    best = through(templates[0], format, best=True)
    assert (len(best), best.qualities.min()) == (255, np.sort(templates[0].qualities)[-255])
    assert compare(best, templates[1]).match


@pytest.mark.parametrize("count", [0, 1, 999])
def test_efs_holds_up_to_999_minutiae(count):
    content = encode(Template.from_minutiae(scatter(1, count)), "efs", None, False, None)
    assert len(extract(content)) == count


def test_coordinates_that_a_format_cannot_hold_are_refused():
    with pytest.raises(ThenarError, match="coordinates from 0"):
        through(Template.from_minutiae([(-20, 5, 1)]), "iso")


def test_an_independent_reader_accepts_our_transaction(patch, tmp_path):
    template = extract(patch)
    export(template, tmp_path / "a.an2", "efs", image=patch)
    message = nistitl.Message()
    message.parse((tmp_path / "a.an2").read_bytes())
    assert [record.type for record in message] == [1, 2, 9, 15]
    assert len(message[2]._331) == len(template)
    assert np.array_equal(Image.open(io.BytesIO(message[3].DATA)), patch)


def test_the_real_palm_matches_its_mate_in_every_agency_format(real_images, real_templates, as_wsq, tmp_path):
    image, (template, mate) = real_images[0], real_templates
    large = Image.fromarray(image).resize((4080, 4088), Image.BICUBIC)
    large.save(tmp_path / "a.jp2", quality_layers=[30], irreversible=True)
    export(template, tmp_path / "a.an2", "efs", image=image, best=True)
    for other in (
        extract(as_wsq(image)),
        extract(tmp_path / "a.jp2", ppi=1000),
        extract(tmp_path / "a.an2", afresh=True),
        through(template, "efs"),
    ):
        assert compare(other, mate).score > 300


def transaction(*images):
    """Each image is its pixels, its ppi and its position."""
    records = [
        write_record(
            15,
            {
                2: idc,
                6: image.shape[1],
                7: image.shape[0],
                8: int(ppi > 0),
                9: ppi,
                10: ppi,
                11: "PNG",
                13: position,
                999: encode_png(image),
            },
        )
        for idc, (image, ppi, position) in enumerate(images)
    ]
    return write_record(1, {2: "0500", 3: [(1, len(images)), *((15, idc) for idc in range(len(images)))]}) + b"".join(
        records
    )


def test_one_ppi_never_overrides_records_that_differ(patch):
    content = transaction((patch, 500, 35), (patch.repeat(2, 0).repeat(2, 1), 1000, 36), (patch, 0, 20))
    assert [(t.ppi, t.position) for t in extract_all(content, ppi=520)] == [(500, 35), (1000, 36), (520, 20)]
    assert extract(transaction((patch, 1000, 20)), ppi=500).ppi == 500


def test_a_blank_record_does_not_cost_the_others(patch):
    with pytest.warns(UserWarning, match=r"print 1 \(right full palm\): no ridges"):
        assert [t.position for t in extract_all(transaction((patch * 0, 500, 21), (patch, 500, 36)))] == [36]


def test_each_page_of_a_tiff_is_a_print(patch, tmp_path):
    Image.fromarray(patch).save(tmp_path / "card.tif", save_all=True, append_images=[Image.fromarray(patch[:300])])
    assert extract_all(tmp_path / "card.tif") == [extract(patch), extract(patch[:300])]


@pytest.mark.parametrize("format", ["efs", "iso", "ansi", "xyt", "csv", "json"])  # the rest are in test_records.py
def test_convert_writes_what_compare_reads(run, tmp_path, format):
    for name, template in zip("ab", pair(1, 90), strict=True):
        template.save(tmp_path / f"{name}.thenar")
    written = run("convert", "a.thenar", "-o", "out", "--to", format, "--convention", "nbis", "--json").json["written"]
    assert written == [f"out/a{SUFFIXES[format]}"]
    assert run("compare", written[0], "b.thenar", "--convention", "nbis").status == 0
    assert "overwrite an input" in run("convert", "out", "-o", "out", "--to", format, "--convention", "nbis").err


def test_a_failed_conversion_leaves_no_file(run, tmp_path):
    pair(1, 300)[0].save(tmp_path / "a.thenar")
    assert run("convert", "a.thenar", "-o", "out", "--to", "iso").status == 2
    assert list((tmp_path / "out").iterdir()) == []


def test_json_is_plain_json():
    assert json.loads(encode(pair(1, 5)[0], "json", None, False, None))["minutiae"][0].keys() >= {
        "x",
        "y",
        "direction_degrees",
    }
