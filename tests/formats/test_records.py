"""What scanners, ID programmes and agencies send, built here from the standards."""

import base64
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import packing
import pytest
from mutations import fuzz
from packing import fir_2005, fir_2011, saved, transaction, type14, xml, xml_image, xml_missing
from PIL import Image
from random_minutiae import scatter

from thenar import LimitError, NoRidgesError, Template, ThenarError, compare, export, extract, extract_all, stages
from thenar.extraction.inputs import list_prints
from thenar.formats.exporting import encode
from thenar.formats.folders import expand
from thenar.formats.images import encode_png
from thenar.formats.reading import Hints, read_records
from thenar.formats.transaction import write_record

NOISE = np.random.default_rng(1).integers(0, 256, (72, 96), np.uint8)
SIZE = 96, 72
RAW, PNG = NOISE.tobytes(), saved(NOISE, "PNG")
AT_500_PPI = 96 * 72 / 500, 72 * 72 / 500  # its size in points
TYPE_4 = "PackageHighResolutionGrayscaleImageRecord"

SAME_PIXELS = [
    ("ISO 19794-4:2005", fir_2005([(7, RAW)], SIZE)),
    ("ISO 19794-4:2005", fir_2005([(7, PNG)], SIZE, 5, unit=2, scale=197) + bytes(9)),
    ("ISO 19794-4:2005", fir_2005([(7, (NOISE.astype(">u2") * 257).astype(">u2").tobytes())], SIZE, depth=16)),
    ("ANSI 381-2004", fir_2005([(7, RAW)], SIZE, vendor=b"\0\x33\0\1")),
    ("ISO 19794-4:2011", fir_2011([(7, saved(NOISE, "JPEG2000"))], SIZE, 5)),
    ("ISO 19794-4:2011", fir_2011([(7, PNG)], (5, 5), 6)),
    ("ISO 19794-4:2011", packing.tagged(b"\x5f\x2e", fir_2011([(7, RAW)], SIZE))),
    ("ISO 19794-4:2005", packing.passport(fir_2005([(7, RAW)], SIZE))),
    ("ISO 19794-4:2011 in base64", base64.urlsafe_b64encode(fir_2011([(7, RAW)], SIZE)).rstrip(b"=")),
    ("IHead", packing.ihead(NOISE)),
    ("ANSI/NIST-ITL", transaction(packing.type7(NOISE))),
    ("ANSI/NIST-ITL", transaction(type14(NOISE, 7, data=packing.nist_jpegl(NOISE)))),
    ("ANSI/NIST-ITL XML", xml(xml_image(NOISE, 7))),
    ("ANSI/NIST-ITL XML", xml(xml_image(NOISE, 7, record=TYPE_4)).decode().encode("utf-16")),
    ("PDF", packing.pdf([(NOISE, (AT_500_PPI[0], 0, 0, AT_500_PPI[1], 30, 40))])),
    ("JPEG", packing.nist_jpegl(NOISE)),
    ("WebP", saved(NOISE, "WEBP", lossless=True)),
    ("GIF", saved(NOISE, "GIF")),
    ("PNG in base64", b"\xef\xbb\xbf" + base64.encodebytes(PNG).replace(b"\n", b" \r\n  ")),
    ("PNG in base64", b'"data:image/png;base64,' + base64.b64encode(PNG) + b'"\n'),
]


@pytest.mark.parametrize(("format", "content"), SAME_PIXELS, ids=[format for format, _ in SAME_PIXELS])
def test_each_format_gives_its_name_and_the_same_pixels(format, content):
    (record,) = read_records(content)
    assert (record.format, record.size) == (format, SIZE)
    assert np.array_equal(record.pixels(), NOISE)
    stated = format not in ("JPEG", "WebP", "GIF", "PNG in base64")
    assert (record.declared_ppi or record.tagged_ppi) == (500 if stated else None)


def test_avif_is_read(patch):
    assert compare(extract(saved(patch, "AVIF", quality=90, speed=10)), extract(patch)).match


def test_packed_pixels_are_spread_over_the_grey_scale():
    (record,) = read_records(fir_2005([(1, bytes([0x0F, 0x18, 0xF0]))], (3, 2), 1, 4))
    assert record.pixels().tolist() == [[0, 255, 17], [136, 255, 0]]


def test_each_view_of_an_image_record_is_a_print_and_a_latent_is_a_mark():
    for pack in (fir_2005, fir_2011):
        assert [one.position for one in list_prints(pack([(2, RAW), (7, RAW)], SIZE))] == [2, 7]
    for content in (fir_2011([(2, RAW)], SIZE, impression=4), transaction(packing.type7(NOISE))):
        assert list_prints(content)[0].mark


def test_type_7_takes_no_other_prints_number():
    content = transaction(packing.type7(NOISE), packing.type7(NOISE, impression=0), type14(NOISE, 2))
    assert [(one.position, one.mark) for one in list_prints(content)] == [(2, False), (8, True)]


@pytest.mark.parametrize("start", [b"", b"BM", b"\xff\xd8\xff\xe0", b"<a>", b"x,y,"])
def test_raw_pixels_are_read_at_the_given_size_whatever_they_begin_with(start):
    content = start + RAW[len(start) :]
    for source in (content, bytearray(content), np.frombuffer(content, np.uint8)):
        assert read_records(source, Hints(size=SIZE))[0].pixels().tobytes() == content


def test_raw_pixels_need_their_true_size_and_it_spoils_no_other_file(run, patch):
    Path("a.raw").write_bytes(patch[:400].tobytes())
    Image.fromarray(patch).save("b.png")
    assert "may be raw grey pixels, and if so give its width and height with --size" in run("inspect", "a.raw").err
    assert (
        "204,800 bytes, and raw grey pixels of 512 x 401 take 205,312"
        in run("inspect", "a.raw", "--size", "512x401").err
    )
    assert "such as 504x480" in run("inspect", "a.raw", "--size", "512").err
    assert run("compare", "a.raw", "b.png", "--size", "512x400").status == 0
    assert stages("a.raw", size=(512, 400)).template == extract(patch[:400])


@pytest.mark.parametrize("size", [(0, 5), (5.5, 2), 7, (1, 2, 3), "5x5", (10**6, 10**6)])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(ThenarError, match=r"whole pixels|over the limit"):
        extract(RAW, size=size)


def test_xml_minutiae_are_those_of_the_traditional_encoding():
    rows = [(500, 600, 10, "E"), (1500, 900, 200, "B")]
    mirrored = "<n:FrictionRidgeImageLateralReversalCode>L</n:FrictionRidgeImageLateralReversalCode>"
    fields = {2: 3, 300: [(3000, 3000, 100, 200)], 302: 3, 315: "L", 331: rows}
    found = extract(xml(packing.xml_efs(rows, 3, mirrored)))
    assert found == extract(transaction((9, fields)))
    assert (found.position, found.kinds.tolist()) == (3, [1, 2])


def test_an_amputated_finger_is_listed_keeps_its_number_and_is_no_error(run, patch, recwarn):
    gone, blank = (14, {2: 1, 13: 2, 18: [(2, "XX")]}), type14(patch * 0, 3, {18: [(3, "UP")]})
    Path("a.an2").write_bytes(transaction(gone, blank, type14(patch, 4, {18: [(4, "XX")]})))
    assert [one["missing"] for one in run("inspect", "a.an2", "--json").json["prints"]] == [
        "amputated",
        "unable to print",
        "amputated",
    ]
    written = run("extract", "a.an2", "-o", "out")
    assert (written.status, written.out, written.err) == (0, "out/a-3.thenar\n", "")
    assert run("enroll", "g.db", "a.an2").status == 0
    with pytest.raises(NoRidgesError, match="says 'amputated'"):
        extract("a.an2", number=1)
    tree = xml(xml_image(None, 2, xml_missing(2)), xml_image(patch, 3))
    assert [template.position for template in extract_all(tree)] == [extract(tree).position] == [3]
    assert not [warning for warning in recwarn if warning.category is UserWarning]


def test_cards_are_read_in_their_own_units_when_they_are_named():
    compact, normal = bytes([127, 254, 0x40 | 16]), bytes([0x80 | 0x04, 0xF6, 0x09, 0xEC, 64])
    wrapped = packing.tagged(b"\x7f\x2e", packing.tagged(b"\x81", compact))
    for content, card, kind in ((compact, "compact", 1), (wrapped, "compact", 1), (normal, "normal", 2)):
        template = extract(content, card=card)
        assert template.minutiae[0] == pytest.approx([250, 500, np.pi / 2], abs=1e-3)
        assert template.kinds.tolist() == [kind]
    with pytest.raises(ThenarError, match="name an ISO 19794-2 card with `card=`"):
        extract(compact)
    with pytest.raises(ThenarError, match="minutiae of 5 bytes, and this has 3"):
        extract(compact, card="normal")


def test_a_sorted_compact_card_goes_on_past_255():
    down = np.arange(10, 400, 20)
    content = np.column_stack([down * 7 % 256, down % 256, down * 0]).astype(np.uint8).tobytes()
    assert extract(content, card="compact").minutiae[:, 1] == pytest.approx(down * 500 / 254, abs=0.51)


def test_a_compact_card_keeps_a_finger_and_cuts_nothing_unasked(run):
    points = scatter(1, 40, 400) + np.array([300, 0, 0])
    Template.from_minutiae(points, kinds=2).save("a.thenar")
    assert run("convert", "a.thenar", "-o", ".", "--to", "compact").out == "a.card\n"
    moved = extract("a.card", card="compact").minutiae - points
    assert np.ptp(moved[:, :2], axis=0).max() < 4
    assert np.cos(moved[:, 2]).min() > np.cos(np.radians(3))
    assert run("compare", "a.card", "a.thenar", "--card", "compact").status == 0
    large = Template.from_minutiae(scatter(1, 200, 900))
    with pytest.raises(LimitError, match=r"25\.5 mm.*best=True"):
        encode(large, "compact", None, False, None)
    assert compare(extract(encode(large, "compact", None, True, None), card="compact"), large).match


def test_convert_writes_an_iso_image_record_by_the_standards_layout(run, patch):
    Image.fromarray(patch[:400]).save("a.png")
    run("convert", "a.png", "-o", ".", "--to", "iso-image", "--position", 12, "--ppi", 500)
    content = Path("a.fir").read_bytes()
    assert content[:16] == b"FIR\x00020\x00" + len(content).to_bytes(4) + b"\0\1\0\1"
    assert content[16:20] == (len(content) - 16).to_bytes(4)
    assert content[34:57] == b"\0\6\0\1" + b"\1\xf4" * 4 + b"\x08\x05\x1d\2\0\1\x90" + (len(content) - 57).to_bytes(4)
    assert np.array_equal(Image.open(io.BytesIO(content[57:])), patch[:400])
    assert run("compare", "a.fir", "a.png").status == 0
    with pytest.raises(ThenarError, match="is an image, and this has none"):
        export(extract(patch), "b.fir", "iso-image")


def test_an_assumed_resolution_stays_assumed_or_convert_says_that_it_cannot(run, patch):
    Image.fromarray(patch).save("a.png")
    for options in (["csv"], ["json"], ["efs", "--image"], ["iso", "--best"], ["efs"], ["iso-image"]):
        written = run("convert", "a.png", "-o", "out", "--to", *options)
        kept = options in (["csv"], ["json"], ["efs", "--image"])
        assert extract(written.out.strip()).ppi_source == ("assumed" if kept else "declared")
        assert ("500 ppi was only assumed" in written.err) != kept
    assert extract("out/a.json").period == pytest.approx(extract(patch).period, abs=0.01)


@pytest.mark.parametrize(
    ("matrix", "rotate", "shown"),
    [
        ((-1, 0, 0, 1), 0, NOISE[:, ::-1]),
        ((1, 0, 0, -1), 0, NOISE[::-1]),
        ((0, 1, -1, 0), 0, np.rot90(NOISE)),
        ((1, 0, 0, 1), 90, np.rot90(NOISE, -1)),
        ((0, 1, -1, 0), 90, NOISE),
    ],
)
def test_a_pdfs_image_is_read_as_the_page_shows_it(matrix, rotate, shown):
    placed = (*np.multiply(matrix, np.repeat(AT_500_PPI, 2)), 99, 99)
    (record,) = read_records(packing.pdf([(NOISE, placed)], rotate=rotate))
    assert np.array_equal(record.pixels(), shown)
    assert (record.tagged_ppi, record.size) == (500, shown.shape[::-1])


def test_each_pdf_page_has_its_own_resolution_and_strips_are_joined():
    width, height = AT_500_PPI
    two = [(NOISE, (width, 0, 0, height, 0, 0)), (NOISE, (width / 2, 0, 0, height / 2, 99, 99))]
    assert [one.ppi for one in list_prints(packing.pdf(two, pages=2))] == [500, 1000] * 2
    strips = [(NOISE[:36], (width, 0, 0, height / 2, 0, height / 2)), (NOISE[36:], (width, 0, 0, height / 2, 0, 0))]
    (record,) = read_records(packing.pdf(strips, size=AT_500_PPI))
    assert np.array_equal(record.pixels(), NOISE)


def test_a_pdf_names_its_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(ThenarError, match=r'pip install "\.\[pdf\]"'):
        extract(packing.pdf([]))


BOMB = b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "cccc"><!ENTITY d "&b;&b;&b;">]><a>&d;</a>'
FULL_PAGE = [(NOISE, (9, 0, 0, 9, 0, 0))]
REFUSALS = [
    (packing.tagged(b"\x64", b"\xa0\x07\x80\x01\x03\x81\x02\x07\xe3" + bytes(200)), "ISO 39794-4.*as ISO 19794-4"),
    (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), "HEIC image.*save it as PNG"),
    (b"PK\x03\x04" + b"x,y,angle\n" * 50, "ZIP archive.*unpack it"),
    (base64.b64encode(b"FAC\x00010\x00" + bytes(40)), "face record"),
    (packing.ihead(NOISE, 2), "IHead with Group 4 compression"),
    (packing.nist_jpegl(NOISE, 5), "predictor 5"),
    (BOMB, "entities, which are refused"),
    (b"<svg>" + b"x" * 9000 + b"</svg>", "XML of <svg>, not ANSI/NIST-ITL"),
    (xml("<a>" * 100_000), "nested over 64 deep"),
    (xml("<a/>" * 300_000), "limit of 200,000 elements"),
    (packing.ihead(NOISE, size=(9000, 9000)), "do not fill the stated 9000 x 9000"),
    (fir_2011([(1, RAW)], (65535, 65535)), "over the limit of 100 megapixels"),
    (fir_2011([(1, RAW)], SIZE)[:-900], "cut short"),
    (b"FIR\x00020\x00" + b"\xff" * 60, "more than 1000 images"),
    (fir_2005([(1, b"\0")] * 255, (1, 1))[:32] + b"\xff" * 60, "length or count"),
    (packing.pdf(FULL_PAGE, pages=10_000), "limit of 100 pages"),
    (packing.pdf(FULL_PAGE, stated=(20000, 20000)), "over the limit of 100 megapixels"),
    (packing.pdf([]), "no scanned image"),
    (b"%PDF-1.4 and no more", "PDF is damaged"),
    (transaction((2, {2: 1})).replace(b"2.00", b"7.00"), "holds no print"),
    (b"A" * 9001, "base64 text is damaged"),
    (b"x (" + b"m" * 3000 + b"),y,angle\n1,2,300\n", "not in pixels"),
]


@pytest.mark.parametrize(("content", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_a_refusal_is_one_short_line_that_names_the_cause(content, message):
    with pytest.raises(ThenarError, match=message) as refusal:
        extract(content)
    assert len(str(refusal.value)) < 200


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")  # of damaged tags
@pytest.mark.parametrize("group", packing.parser_seeds())
def test_mutated_records_are_read_or_refused_cleanly(group):
    seeds, all_hints = packing.parser_seeds()[group]
    assert all(fuzz(seeds, 1000, hints=hints) > 10 for hints in all_hints)


def test_inspect_names_the_format_and_lists_prints_that_it_cannot_extract(run):
    Path("two.iso").write_bytes(fir_2011([(2, RAW), (7, RAW)], SIZE))
    listed = run("inspect", "two.iso", "--json")
    assert (listed.status, listed.json["format"]) == (0, "ISO 19794-4:2011")
    assert [(one["position"], one["size"], one["ppi"]) for one in listed.json["prints"]] == [
        (2, [96, 72], 500),
        (7, [96, 72], 500),
    ]
    assert "2      left index finger   96 x 72  500  image" in run("inspect", "two.iso").out
    chosen = run("inspect", "two.iso", "--print", 2, "--json")
    assert (chosen.status, chosen.json["error"]["kind"], len(chosen.json["prints"])) == (2, "no_ridges", 2)


@pytest.mark.parametrize(("format", "name"), [("iso", "ISO 19794-2:2005"), ("ansi", "ANSI 378-2004"), ("csv", "CSV")])
def test_minutiae_formats_are_named(format, name):
    assert list_prints(encode(Template.from_minutiae(scatter(1, 9)), format, None, False, None))[0].format == name


def test_a_folder_gives_the_new_kinds_of_print_but_no_documents(tmp_path):
    prints = {"a.pdf": saved(NOISE, "PDF"), "b.txt": base64.b64encode(PNG), "c.xml": xml(), "d.raw": RAW}
    documents = {"e.pdf": packing.pdf([]), "f.txt": b"0123456789abcdef\n" * 8, "g.xml": b"<notes>a</notes>"}
    for name, content in (prints | documents).items():
        (tmp_path / name).write_bytes(content)
    assert [path.name for path in expand([tmp_path])] == list(prints)


def test_reading_a_template_loads_no_image_xml_or_pdf_library(tmp_path):
    Template.from_minutiae(scatter(1, 9)).save(tmp_path / "a.thenar")
    script = "import sys, thenar; thenar.extract(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.thenar"], text=True).split()
    assert {"PIL", "cv2", "defusedxml", "pypdfium2"}.isdisjoint(loaded)


def test_a_sole_is_read_and_a_record_of_a_type_that_is_not_is_named(patch):
    sole = {2: "01", 6: 512, 7: 512, 8: 1, 9: 500, 10: 500, 11: "PNG", 12: 8, 13: 61, 999: encode_png(patch)}
    header = write_record(1, {2: "0500", 3: [(1, 2), (6, "02"), (19, "01")]})
    content = header + (30).to_bytes(4) + bytes(26) + write_record(19, sole)
    with pytest.warns(UserWarning, match="Type-6, a binary finger"):
        assert extract_all(content) == [extract(patch).with_position(61)]
