"""Wrappers and layouts that hold an ordinary print: each is read, or refused by its true cause."""

import base64
import io
import json
import warnings
from pathlib import Path

import numpy as np
import packing
import pytest
from packing import bir, cbeff, fir_2011, niem4_image, piv, saved, tiff, xml
from PIL import Image
from random_minutiae import scatter

from thenar import Pose, Template, ThenarError, compare, extract
from thenar.extraction.inputs import list_prints
from thenar.formats.exporting import encode
from thenar.formats.reading import Hints, read_records

NOISE = np.random.default_rng(1).integers(0, 256, (72, 96), np.uint8)
DEEP = np.stack([NOISE] * 3 + [np.full_like(NOISE, 255)]).astype(np.uint16) * 256 + 128
DEEP[3] = 65535
FINGER = fir_2011([(7, NOISE.tobytes())], (96, 72))
FACE = b"FAC\x00010\x00" + bytes(40)
MINUTIAE = Template.from_minutiae(scatter(1, 80), pose=Pose("left", 0, (0, 0)))
ANSI_378, JSON = (encode(MINUTIAE, format, None, False, None) for format in ("ansi", "json"))


def only_pixels(content, **hints):
    (record,) = read_records(content, Hints(**hints))
    return record.pixels()


def test_cbeff_gives_its_fingers_and_palms_with_their_positions():
    content = cbeff(
        bir(FACE, "Face"),
        packing.element("BIR", bir(FINGER, subtype="Left IndexFinger")),
        bir(b"", subtype="Right Thumb"),
        bir(ANSI_378, "Face Finger", "Left LittleFinger"),
        bir(saved(NOISE, "PNG"), "Iris"),
        bir(saved(NOISE, "PNG"), "PalmGeometry Face"),
        bir(saved(NOISE, "PNG"), "Palm"),
    )
    finger, missing, minutiae, palm = read_records(content)
    assert (finger.format, finger.position, finger.declared_ppi) == ("ISO 19794-4:2011 in CBEFF XML", 7, 500)
    assert (missing.position, missing.missing) == (1, "not captured")
    assert minutiae.template(None) == extract(ANSI_378).with_position(10)
    assert np.array_equal(finger.pixels(), NOISE) and np.array_equal(palm.pixels(), NOISE)


@pytest.mark.parametrize("tags", [(), (b"\xbc",), (b"\xbc", b"\x53")])
def test_a_piv_container_gives_its_record(tags):
    assert extract(piv(ANSI_378, tags)) == extract(ANSI_378)
    assert np.array_equal(only_pixels(piv(FINGER, tags)), NOISE)


def test_every_wrapped_print_is_found_in_a_folder(run):
    wrapped = cbeff(bir(FACE * 200, "Face"), bir(ANSI_378))
    files = {
        "cbeff.xml": wrapped,
        "wide.xml": wrapped.decode().encode("utf-16"),
        "envelope.xml": b"<reply>%s</reply>" % wrapped.partition(b"\n")[2],
        "encoded.txt": base64.b64encode(wrapped),
        "card.txt": base64.b64encode(piv(ANSI_378)),
        "piv.bin": piv(ANSI_378),
        "last.json": json.dumps(dict(reversed(json.loads(JSON).items())), indent=1).encode(),
    }
    Path("in").mkdir()
    for name, content in files.items():
        Path("in", name).write_bytes(content)
    assert run("extract", "in", "-o", "out").status == 0
    assert {path.stem: len(Template.load(path)) for path in Path("out").iterdir()} == {
        Path(name).stem: 80 for name in files
    }


@pytest.mark.parametrize("command", [["extract"], ["convert", "--to", "csv"]])
def test_a_file_that_is_passed_over_is_named(run, command):
    Path("in").mkdir()
    Path("in/a.iso").write_bytes(ANSI_378)
    Path("in/notes.xml").write_text("<notes>a</notes>")
    written = run(*command, "in", "-o", "in", "--json")
    assert written.json["passed_over"] == [str(Path("in/notes.xml"))]
    assert "notes.xml" in written.err


def test_niem_4_gives_fingers_palms_and_latents_with_their_minutiae():
    features = packing.xml_efs([(500, 600, 10, "E")], 4)
    link = packing.element("ImageReferenceIdentification", IdentificationID=4)
    content = xml(
        niem4_image(NOISE, 2),
        niem4_image(NOISE, 21, "PalmPrint", "PalmPrintImage", "Palm"),
        niem4_image(NOISE, 4, "Latent", "FrictionRidge", "LatentFrictionRidge"),
        features.replace(link, packing.element("ImageReferenceID", "4")),
        niem4_image(NOISE, 5, "LegacyFingerprint", "FingerprintImage", "Finger"),
    )
    listed = [(one.position, one.ppi, one.mark, one.minutiae) for one in list_prints(content)]
    assert listed == [(2, 500, False, False), (21, 500, False, False), (4, 500, True, True), (5, 500, False, False)]
    assert all(np.array_equal(record.pixels(), NOISE) for record in read_records(content))


def test_raw_pixels_may_be_two_to_a_byte(patch):
    pixels = patch[:288, :256]
    packed = (pixels[:, ::2] & 240 | pixels[:, 1::2] >> 4).tobytes()
    assert np.array_equal(only_pixels(packed, size=(256, 288)), (pixels >> 4) * 17)
    assert compare(extract(packed, size=(256, 288)), extract(pixels)).match


def test_other_bytes_of_half_the_size_are_not_taken_for_packed_pixels(patch):
    with pytest.raises(ThenarError, match="check `size=`"):
        extract(patch[:144, :256].tobytes(), size=(256, 288))
    padded = saved(NOISE, "PNG").ljust(256 * 144, b"\0")
    assert np.array_equal(only_pixels(padded, size=(256, 288)), NOISE)


@pytest.mark.parametrize(
    "content",
    [
        tiff(DEEP[:3], planar=True),
        tiff(DEEP[:3], planar=True, order=">"),
        tiff(DEEP, planar=True),
        tiff(NOISE[None].astype(np.uint32) * 0x01010101),
    ],
    ids=["planar", "planar, high byte first", "planar with alpha", "32 bits"],
)
def test_a_deep_tiff_gives_its_pixels(content):
    assert np.array_equal(only_pixels(content), NOISE)


def test_a_lab_tiff_gives_its_lightness(patch):
    lab = Image.merge("LAB", [Image.fromarray(patch), *[Image.new("L", patch.shape[::-1], 128)] * 2])
    lab.save(buffer := io.BytesIO(), "TIFF")
    assert np.array_equal(only_pixels(buffer.getvalue()), patch)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_each_frame_of_an_animation_is_a_print(format):
    content = saved(NOISE, format, save_all=True, append_images=[Image.fromarray(~NOISE)], lossless=True)
    first, second = read_records(content)
    assert np.array_equal(second.pixels(), ~NOISE) and np.array_equal(first.pixels(), NOISE)


def test_a_cameras_preview_is_no_print():
    assert len(read_records(saved(NOISE, "MPO", save_all=True, append_images=[Image.fromarray(NOISE)]))) == 1


@pytest.mark.parametrize(("format", "options"), [("PNG", {}), ("TIFF", {"compression": "group4"})])
def test_a_letter_page_at_1000_ppi_gives_no_warning_and_leaves_pillow_as_it_was(format, options):
    Image.new("1", (8500, 11000)).save(buffer := io.BytesIO(), format, **options)
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert only_pixels(buffer.getvalue()).shape == (11000, 8500)
        assert not caught
        Image.open(buffer)
    assert [warning.category for warning in caught] == [Image.DecompressionBombWarning]


def changed(edit):
    value = json.loads(JSON)
    edit(value)
    return json.dumps(value).encode()


def test_json_may_have_its_keys_in_any_order():
    assert extract(changed(lambda value: value.update(format=value.pop("format")))) == extract(JSON)


def test_json_keeps_a_mark_and_its_examiner():
    mark = Template.from_minutiae(scatter(1, 9), mark=True, examiner=True)
    back = extract(encode(mark, "json", None, False, None))
    assert (back.mark, back.extractor) == (True, mark.extractor)


TWO_PAGES = saved(NOISE, "TIFF", save_all=True, append_images=[Image.fromarray(NOISE)])
REFUSALS = {
    "CBEFF XML holds no finger": cbeff(bir(FACE, "Face")),
    "are encrypted": cbeff(bir(bytes(99), Encryption="true")),
    "record in the CBEFF XML is damaged": cbeff(bir(cbeff(bir(FINGER)))),
    "face record": piv(FACE),
    "cut short": piv(ANSI_378)[:300],
    "TIFF of 16-bit grey with alpha, which": tiff(DEEP[2:]),
    "TIFF of 8-bit grey with alpha, in separate planes": tiff(np.stack([NOISE] * 2), planar=True),
    "TIFF of 32-bit floating-point colour": tiff(DEEP[:3].astype(np.float32)),
    "TIFF with compression 34712": tiff(DEEP[:1], changed={259: [34712]}),
    "TIFF is damaged": TWO_PAGES[: len(TWO_PAGES) // 2 + 20],
    r"field minutiae\[3\].y is missing": changed(lambda value: value["minutiae"][3].pop("y")),
    r"field minutiae\[0\].x must be a number": changed(lambda value: value["minutiae"][0].update(x="left")),
    r'field minutiae\[1\].kind must be "other" or': changed(lambda value: value["minutiae"][1].update(kind="dot")),
    r"field minutiae\[0\] must be an object": changed(lambda value: value.update(minutiae=[[1, 2, 3]])),
    "field ppi must be a number": changed(lambda value: value.update(ppi=None)),
    "field size must be a list of two": changed(lambda value: value.update(size=[5])),
    "field pose.shift is missing": changed(lambda value: value["pose"].pop("shift")),
    "field format is missing": changed(lambda value: value.pop("format")),
    "JSON is damaged or cut short at line 9": b"\n".join(JSON.splitlines()[:9]),
    "this is JSON, but not": b'{"name": "Ann"}',
}


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")  # of the TIFF that is cut short
@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_the_true_cause(message):
    with pytest.raises(ThenarError, match=message):
        extract(REFUSALS[message])
