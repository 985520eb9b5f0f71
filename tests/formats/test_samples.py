"""Other people's files."""

import json
import warnings

import numpy as np
import pytest
from PIL import Image

from thenar import ThenarError, compare, export, extract, extract_all
from thenar.formats.reading import read_records


@pytest.fixture
def samples(data):
    return data / "formats"


def test_every_sample_is_read_or_refused_for_want_of_ridges(samples):
    for path in sorted(samples.glob("*/*")):
        if path.suffix == ".json":  # decodings of the records beside them
            continue
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                reasons = [] if all(map(len, extract_all(path, convention="m1"))) else ["no minutiae"]
            except ThenarError as error:
                reasons = [str(error)]
        for reason in reasons + [str(warning.message) for warning in caught]:
            assert "no ridges" in reason, path


@pytest.mark.parametrize(
    "name", ["iso19794p2v2005", "iso19794p2v2011", "ansi378v2004", "ansi378v2009", "ansi378v2009am1"]
)
def test_records_agree_with_their_published_decoding(samples, name):
    views = json.loads((samples / "iso-ansi" / f"{name}-sample.json").read_text())["fingerprints"]
    step = np.pi / 128 if name.startswith("iso") else np.pi / 90
    for template, view in zip(extract_all(samples / "iso-ansi" / f"{name}-sample.dat"), views, strict=True):
        expected = [(m["positionX"], m["positionY"], m["angle"] * step % (2 * np.pi)) for m in view["minutiae"]]
        assert np.allclose(template.minutiae, expected, atol=1e-3)
        assert template.kinds.tolist() == [{"ENDING": 1, "BIFURCATION": 2}.get(m["type"], 0) for m in view["minutiae"]]
        assert template.qualities.tolist() == [m["quality"] for m in view["minutiae"]]


@pytest.mark.parametrize(
    ("folder", "minutiae", "image"), [("iso-with-image", ".ist", ".pgm"), ("xyt-with-image", ".xyt", ".wsq")]
)
def test_other_vendors_minutiae_match_our_own_of_that_finger_alone(samples, folder, minutiae, image):
    paths = sorted((samples / folder).glob(f"*{minutiae}"))
    ours = [extract(path.with_suffix(image)) for path in paths]
    for path in paths:
        theirs = extract(path, convention="m1")
        for other, template in zip(paths, ours, strict=True):
            if other == path:
                assert compare(theirs, template).match, path
            elif minutiae == ".ist" or other.stem[:3] != path.stem[:3]:
                assert not compare(theirs, template).match, (path, other)


@pytest.mark.parametrize("name", ["type-9-13-std.an2", "type-9-13-9-14-m1.an2"])
def test_an_examiners_minutiae_are_used_and_lie_on_the_image(samples, name):
    path = samples / "ansi-nist" / name
    theirs, ours = extract(path, number=1), extract(path, number=1, afresh=True)
    result = compare(theirs, ours)
    offsets = theirs.minutiae[result.pairs[:, 0], :2] - ours.minutiae[result.pairs[:, 1], :2]
    assert (theirs.extracted, ours.extracted, result.match) == (False, True, True)
    assert np.abs(np.median(offsets, 0)).max() < 4


def test_efs_minutiae_are_measured_from_their_region_and_this_mirrored_one_is_turned_back(samples):
    first = extract(samples / "ansi-nist" / "type9-efs.an2k", number=1)
    assert first.position == 8
    assert first.minutiae[0] == pytest.approx(
        [round((3661 + 2708 - 1908) / 5.08), round(41 / 5.08), np.radians(354)], abs=1e-3
    )


def test_wsq_decodes_to_its_reference(samples):
    (record,) = read_records(samples / "images" / "sample.wsq")
    assert np.array_equal(record.pixels(), Image.open(samples / "images" / "sample.png").convert("L"))
    assert read_records(samples / "images" / "img.wsq")[0].declared_ppi == 500
    assert read_records(samples / "xyt-with-image" / "101_1.wsq")[0].declared_ppi is None


def test_a_file_of_several_prints_is_never_chosen_from_silently(run, samples, tmp_path):
    slaps = samples / "ansi-nist" / "type-4-14-slaps.an2"
    assert [template.position for template in extract_all(slaps, split=False)] == [14, 13, 15]
    assert "2: plain right four fingers" in run("compare", slaps, slaps).err
    assert run("compare", slaps, slaps, "--print-a", 3, "--print-b", 3).status == 0
    assert run("extract", slaps, "-o", "out").out.split() == [f"out/type-4-14-slaps-{n}.thenar" for n in range(1, 14)]
    run("enroll", "g.db", slaps, "--no-split")
    assert run("gallery", "list", "g.db", "--json").json["identities"] == [{"identity": "type-4-14-slaps", "prints": 3}]


def test_the_command_line_says_when_it_used_supplied_minutiae(run, samples):
    path = samples / "ansi-nist" / "type-9-13-std.an2"
    assert "--afresh" in run("inspect", path).err
    assert run("inspect", path, "--afresh").err == ""


@pytest.mark.parametrize(
    "name", ["iso19794p2v2005", "iso19794p2v2011", "ansi378v2004", "ansi378v2009", "ansi378v2009am1"]
)
def test_each_edition_of_a_minutiae_record_is_named(samples, name):
    format = read_records(samples / "iso-ansi" / f"{name}-sample.dat")[0].format
    assert (format[:3].lower(), format[-4:]) == (name[:3], name.partition("v")[2][:4])


def test_one_impression_matches_itself_across_iso_records_and_xml(data):
    fingers = extract_all(data / "records" / "ansi-nist-xml" / "SAMPLE.123456789.7M.87260.xml")
    assert [finger.position for finger in fingers] == list(range(1, 11))
    for name in ("auth-Left_Index", "auth-Left_Index_wsq", "registration-Left_Index"):
        template = extract(data / "records" / "iso-images" / f"{name}.iso")
        assert [finger.position for finger in fingers if compare(template, finger).match] == [template.position] == [7]


@pytest.mark.parametrize("name", ["FingerPrintLeft_Index.iso", "ISOImage.iso"])
def test_a_2005_image_record_matches_its_2011_copy(data, name, tmp_path):
    path = data / "records" / "iso-images" / name
    template = extract(path)
    export(template, tmp_path / "a.fir", "iso-image", image=path)
    assert len(template) > 20
    assert extract(tmp_path / "a.fir") == template


def test_fingers_in_lossless_jpeg_match_the_donors_card(data):
    folder = data / "records" / "ansi-nist"
    fingers = extract_all(folder / "type-10-14-17-piv-index-iris.an2")
    assert [finger.position for finger in fingers] == [2, 7]
    for finger in fingers:
        assert compare(finger, extract(folder / "type-14-tpcard-nqm.an2", number=finger.position)).match


def test_the_type_7_latent_is_its_type_13_twin_and_matches_its_rolled_mate(data, samples):
    twin = samples / "ansi-nist" / "type-9-13-9-14-m1.an2"
    mark = extract(data / "records" / "ansi-nist" / "type-7-latent.an2")
    assert mark == extract(twin, number=1, afresh=True)
    assert compare(mark, extract(twin, number=2, afresh=True)).match


def test_ordinary_jpeg_that_claims_to_be_lossless_and_at_500_ppi_is_read_at_its_true_scale(data):
    fingers = extract_all(data / "records" / "ansi-nist" / "mislabelled-jpegl.an2", ppi=200)
    assert [(finger.position, len(finger) > 20) for finger in fingers] == [(2, True), (7, True)]


def test_the_xml_latent_is_read_once_its_dummy_region_is_replaced(data):
    path = data / "records" / "ansi-nist-xml" / "Sample-MPS-INT-ITransaction.xml"
    mark = extract(path, region=[(30, 80), (600, 80), (600, 400), (30, 400)])
    assert (mark.mark, mark.size, len(mark) > 8) == (True, (680, 416), True)


def test_samples_without_a_print_still_decode(data):
    for name, shape in (("ihead/pcasys.pct", (82, 394)), ("iso-images/twofingers.fir", (250, 250))):
        assert read_records(data / "records" / name)[0].pixels().shape == shape
