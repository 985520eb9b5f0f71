"""A PDF gives what its pages show, and nothing else."""

import zlib

import numpy as np
import packing
import pytest
from packing import pdf_file, pdf_image, pdf_stream

from thenar import LimitError, ThenarError, compare, extract
from thenar.formats.reading import read_records

SCAN = np.random.default_rng(2).integers(0, 200, (100, 200), np.uint8)
DRAW = b"q 28.8 0 0 14.4 0 0 cm /I Do Q "  # at 500 ppi, filling the page
RIGHT_HALF = b"14.4 0 14.4 14.4 re "
FORM = b"/Subtype/Form/BBox[%s]/Resources<</XObject<</I 5 0 R/F 7 0 R>>>>"
LAYER_OFF = b"/OCProperties<</OCGs[6 0 R]/D<</OFF[6 0 R]>>>>"
LAYER = b"<</Type/OCG/Name(hidden)>>"


def page(drawing=DRAW, keys=b"", more=(), image=b"", catalog=b"", tree=b"", scan=SCAN, box=b"0 0 28.8 14.4"):
    """The scan is /I. The objects in `more` are numbered from 6, and the first is also /X."""
    resources = b"<</XObject<</I 5 0 R/X 6 0 R>>/Properties<</X 6 0 R>>/ExtGState<</X 6 0 R>>>>"
    return pdf_file(
        b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        b"<</Type/Pages/Count 1/Kids[3 0 R]/MediaBox[%s]%s>>" % (box, tree),
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources%s%s>>" % (resources, keys),
        pdf_stream(b"", drawing),
        pdf_image(scan, image),
        *more,
    )


def annotated(kind, flags=4):
    cover = pdf_stream(FORM % b"0 0 1 1", b"1 g 0 0 1 1 re f")
    keys = b"/Annots[<</Subtype/%s/F %d/Rect[14.4 0 28.8 14.4]/AP<</N 6 0 R>>>>]" % (kind, flags)
    return page(keys=keys, more=[cover])


def shown(content):
    (record,) = read_records(content)
    pixels = record.pixels()
    assert (record.size, record.tagged_ppi) == (pixels.shape[::-1], 500)
    return pixels


WHITE_PIXEL = pdf_image(np.full((1, 1), 255, np.uint8))
LEFT_OPAQUE = pdf_image(np.repeat([[255] * 100 + [0] * 100], 100, 0).astype(np.uint8))
HALF_HIDDEN = {
    "crop box": page(keys=b"/CropBox[0 0 14.4 14.4]"),
    "inherited crop box": page(tree=b"/CropBox[-9 -9 14.4 99]"),
    "media box": page(box=b"0 0 14.4 14.4"),
    "clipping": page(b"0 0 14.4 14.4 re W n " + DRAW),
    "paint": page(DRAW + b"1 g " + RIGHT_HALF + b"f"),
    "a small image": page(DRAW + b"14.4 0 0 14.4 14.4 0 cm /X Do", more=[WHITE_PIXEL]),
    "an annotation": annotated(b"Square"),
    "an annotation with no appearance": page(
        keys=b"/Annots[<</Subtype/Square/IC[1 1 1]/C[1 1 1]/Border[0 0 0]/Rect[14.4 0 28.8 14.4]>>]"
    ),
    "a form field": annotated(b"Widget"),
    "soft mask": page(image=b"/SMask 6 0 R", more=[LEFT_OPAQUE]),
    "the box of a form in a form": page(
        b"2 0 0 2 0 0 cm /X Do",
        more=[
            pdf_stream(FORM % b"0 0 99 99" + b"/Matrix[.5 0 0 .5 0 0]", b"/F Do"),
            pdf_stream(FORM % b"0 0 14.4 14.4", DRAW),
        ],
    ),
}


@pytest.mark.parametrize("by", HALF_HIDDEN)
def test_the_half_that_is_hidden_is_not_read_and_the_rest_keeps_its_pixels(by):
    pixels = shown(HALF_HIDDEN[by])
    assert np.array_equal(pixels[:, :99], SCAN[:, :99])
    assert (pixels[1:-1, 101:-1] == 255).all()


@pytest.mark.parametrize("turns", range(4))
def test_a_crop_box_turns_with_its_page(turns):
    keys = b"/CropBox[1.44 2.88 14.4 12.96]/Rotate %d" % (90 * turns)
    assert np.array_equal(shown(page(keys=keys)), np.rot90(SCAN[10:80, 10:100], -turns))


def test_a_tilted_scan_keeps_its_pixels_up_to_the_edge_of_the_page():
    tilted = b".96 .28 -.28 .96 0 0 cm " + DRAW
    assert np.array_equal(shown(page(tilted, box=b"-50 -50 50 50")), SCAN)
    pixels = shown(page(tilted, box=b"-50 -50 14.4 50"))
    y, x = np.indices(pixels.shape)
    past_the_edge = 0.96 * x - 0.28 * (100 - y) - 100
    assert (past_the_edge > 2).any() and (pixels[past_the_edge > 2] == 255).all()
    assert np.array_equal(pixels[past_the_edge < -2], SCAN[:, : pixels.shape[1]][past_the_edge < -2])


BESIDE = b"1 0 0 1 40 0 cm "
UNSEEN = {
    "off the page": {"drawing": b"1 0 0 1 400 0 cm " + DRAW},
    "on a hidden layer": {"drawing": b"/OC /X BDC " + DRAW + b"EMC", "more": [LAYER], "catalog": LAYER_OFF},
    "transparent": {"drawing": b"/X gs " + DRAW, "more": [b"<</ca 0>>"]},
    "clipped away": {"drawing": b"-5 -5 1 1 re W n " + DRAW},
    "painted over": {"drawing": DRAW + b"0 g -1 -1 31 17 re f"},
}


@pytest.mark.parametrize("how", UNSEEN)
def test_an_image_that_cannot_be_seen_is_no_print(how):
    with pytest.raises(ThenarError, match=r"shows no scanned image|no ridges"):
        extract(page(**UNSEEN[how]))
    beside = UNSEEN[how] | {"drawing": DRAW + BESIDE + UNSEEN[how]["drawing"], "box": b"0 0 99 99"}
    assert np.array_equal(shown(page(**beside)), SCAN)


def test_a_hidden_layer_or_annotation_covers_nothing():
    other = pdf_image(255 - SCAN, b"/OC 7 0 R")
    layered = page(DRAW + DRAW.replace(b"/I", b"/X"), more=[other, LAYER], catalog=LAYER_OFF.replace(b"6", b"7"))
    for content in (layered, annotated(b"Square", flags=2), annotated(b"Square", flags=32)):
        assert np.array_equal(shown(content), SCAN)


def test_a_scan_that_is_pasted_as_a_stamp_is_read(patch):
    stamp = pdf_stream(FORM % b"0 0 1 1", b"/I Do")
    keys = b"/CropBox[5 5 150 120]/Annots[<</Subtype/Stamp/Rect[10 20 83.728 93.728]/AP<</N 6 0 R>>>>]"
    content = page(b"", keys, [stamp], scan=patch, box=b"0 0 200 200")
    assert shown(content).shape == patch.shape
    assert compare(extract(content), extract(patch)).match


@pytest.mark.parametrize("unit", [b"2", b"2.0", b"6 0 R"])
def test_the_user_unit_scales_the_resolution(unit):
    content = page(b".5 0 0 .5 0 0 cm " + DRAW, b"/UserUnit " + unit, [b"2"])
    assert np.array_equal(shown(content), SCAN)


def test_each_page_has_its_own_user_unit_even_in_a_stream_of_objects():
    leaf = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 3 0 R/Resources<</XObject<</I 4 0 R>>>>%s>>"
    packed = zlib.compress(b"8 0 " + leaf % b"/UserUnit .5")
    content = pdf_file(
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 2/Kids[8 0 R 5 0 R]>>",
        pdf_stream(b"", DRAW),
        pdf_image(SCAN),
        leaf % b"",
        pdf_stream(b"/Type/ObjStm/N 1/First 4/Filter/FlateDecode", packed),
    )
    previous = int(content.split()[-2])
    table = pdf_stream(b"/Type/XRef/W[1 1 1]/Index[8 1]/Size 9/Root 1 0 R/Prev %d" % previous, bytes([2, 6, 0]))
    content += b"\n7 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF" % (table, len(content) + 1)
    assert [record.tagged_ppi for record in read_records(content)] == [1000, 500]


def test_a_scan_keeps_its_pixels_wherever_it_lies_and_in_any_strips():
    rng = np.random.default_rng(3)
    for _ in range(40):
        pixel, (left, bottom) = 72 / rng.uniform(300, 1200), rng.uniform(0, 500, 2)
        whole = [(SCAN, (200 * pixel, 0, 0, 100 * pixel, left, bottom))]
        assert np.array_equal(read_records(packing.pdf(whole))[0].pixels(), SCAN)
        strips = [
            (SCAN[top : top + 20], (200 * pixel, 0, 0, 20 * pixel, 0, (80 - top) * pixel)) for top in range(0, 100, 20)
        ]
        assert np.array_equal(read_records(packing.pdf(strips, size=(200 * pixel, 100 * pixel)))[0].pixels(), SCAN)


def test_a_finger_beside_a_far_larger_scan_is_a_print_and_a_logo_is_not():
    finger, palm = np.tile(SCAN, (2, 1)), np.tile(SCAN, (15, 8))
    placed = [
        (finger, (28.8, 0, 0, 28.8, 300, 0)),
        (SCAN, (28.8, 0, 0, 14.4, 400, 0)),
        (palm, (230.4, 0, 0, 216, 0, 0)),
    ]
    assert [record.size for record in read_records(packing.pdf(placed))] == [(1600, 1500), (200, 200)]


def test_a_page_of_too_many_strokes_is_not_drawn():
    with pytest.raises(LimitError, match="100,000 objects"):
        read_records(page(DRAW + b"0 0 m 1 1 l S\n" * 100_000))


STROKES = pdf_stream(FORM % b"0 0 1 1" + b"/Filter/FlateDecode", zlib.compress(b"0 0 m 1 1 l S\n" * 400_000))
OVERFULL = {
    "its own strokes": packing.pdf_of_strokes(4_000_000),
    "a form's": page(DRAW + b"/X Do", more=[STROKES]),
    "an annotation's": page(keys=b"/Annots[<</Subtype/Stamp/Rect[0 0 9 9]/AP<</N 6 0 R>>>>]", more=[STROKES]),
    "a soft mask's": page(b"/X gs " + DRAW, more=[b"<</SMask<</S/Luminosity/G 7 0 R>>>>", STROKES]),
    "forms within forms": page(
        DRAW + b"/#58 Do " * 200,
        more=[pdf_stream(FORM % b"0 0 1 1", b"/F Do " * 200), pdf_stream(FORM % b"0 0 1 1", b"0 0 m S " * 200)],
    ),
    "blanks": page(DRAW + b"/X Do " * 70, more=[pdf_stream(FORM % b"0 0 1 1", b" " * 2**20)]),
}


@pytest.mark.parametrize("by", OVERFULL)
def test_too_much_drawing_is_refused_before_pdfium_parses_a_page(by, monkeypatch):
    monkeypatch.setattr("pypdfium2.PdfDocument.get_page", lambda *_: pytest.fail("a page was parsed"))
    with pytest.raises(LimitError, match="1,000,000 operators"):
        read_records(OVERFULL[by])


def test_a_scan_inside_the_drawing_does_not_count_as_operators():
    scan = np.random.default_rng(0).integers(0, 200, (2000, 4000), np.uint8)
    inline = b"576 0 0 288 0 0 cm BI /W 4000 /H 2000 /CS /G /BPC 8 ID " + scan.tobytes() + b" EI"
    assert [record.size for record in read_records(page(inline, box=b"0 0 576 288"))] == [(4000, 2000)]


def test_the_images_of_all_pages_have_a_limit():
    with pytest.raises(LimitError, match="400 megapixels"):
        read_records(packing.pdf([(SCAN, (600, 0, 0, 600, 0, 0))], pages=5, stated=(10_000, 10_000)))
