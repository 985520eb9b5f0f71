import struct
import warnings

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

import thenar
from thenar import NoRidgesError, ResolutionError, ThenarError, compare, extract


def test_minutiae_sit_on_true_ones_and_point_their_way(impressions, templates):
    truth, found = impressions[0].minutiae, templates[0].minutiae[templates[0].qualities > 75]
    distance, nearest = KDTree(truth[:, :2]).query(found[:, :2])
    right = (distance < 10) & (np.cos(found[:, 2] - truth[nearest, 2]) > 0.85)
    assert len(found) > 200
    assert right.mean() > 0.8


def test_two_impressions_match(templates):
    assert compare(*templates).match


@pytest.mark.parametrize("degrees", [0, 20, 90, 180])
def test_the_real_pair_matches_however_it_is_turned(real_images, real_templates, degrees):
    turned = Image.fromarray(real_images[0]).rotate(degrees, Image.BICUBIC, expand=True, fillcolor=255)
    assert compare(extract(turned), real_templates[1]).score > 500


def test_a_mirrored_real_palm_does_not_match_even_with_the_gates_open(real_images, real_templates):
    mirrored = extract(real_images[0][:, ::-1])
    for template in real_templates:
        assert compare(mirrored, template, parameters=thenar.Parameters(gates=0)).score < 40


def test_an_off_centre_quarter_matches(real_images, real_templates):
    assert compare(extract(real_images[0][1020:, :1020]), real_templates[1]).match


def test_most_real_fragments_match_and_none_matches_the_mirror_image(real_images, real_templates):
    rng, mirrored, matches = np.random.default_rng(5), extract(real_images[1][:, ::-1]), 0
    for x in (650, 950, 1250, 1550):
        for y in (600, 900, 1200, 1500):
            piece = Image.fromarray(real_images[0][y - 300 : y + 300, x - 300 : x + 300])
            fragment = extract(piece.rotate(rng.uniform(0, 360), Image.BICUBIC, expand=True, fillcolor=255))
            assert fragment.pose is None
            assert not compare(fragment, mirrored).match
            matches += compare(fragment, real_templates[1]).match
    assert matches >= 13


def test_directions_have_the_sense_of_iso_19794(data):
    folder = data / "formats" / "iso-with-image"
    record = (folder / "a001_03p.ist").read_bytes()
    x, y, direction = np.frombuffer(record, ">u2", 3 * record[27], 28).reshape(-1, 3).T.astype(int)
    theirs = thenar.Template.from_minutiae(np.column_stack([x & 0x3FFF, y, (direction >> 8) * np.pi / 128]))
    assert compare(theirs, extract(folder / "a001_03p.pgm")).match


def test_light_ridges_on_dark_still_match(patch, templates):
    assert compare(extract(255 - patch), templates[1]).match


def test_a_region_confines_the_minutiae(patch):
    region = np.zeros(patch.shape, bool)
    region[:, :300] = True
    outlined = extract(patch, region=region)
    assert outlined.minutiae[:, 0].max() < 304
    assert compare(outlined, extract(patch)).match
    with pytest.raises(ThenarError, match="shaped like the image"):
        extract(patch, region=region[:100])


def test_quality_falls_with_the_detail_in_a_print(patch, templates):
    assert 1 <= extract(patch[:220, :220]).quality < extract(patch).quality < templates[0].quality <= 100


NOISE = np.random.default_rng(0).integers(0, 256, (700, 700), np.uint8)


@pytest.mark.parametrize(
    "image",
    [
        NOISE * 0,
        NOISE * 0 + 255,
        NOISE,
        cv2.GaussianBlur(NOISE, (0, 0), 2),
        NOISE[:1, :1],
        NOISE[:1],
        NOISE[:40, :40],
    ],
    ids=["black", "blank", "noise", "soft noise", "1 x 1", "one row", "tiny"],
)
def test_an_image_without_ridges_is_an_error(image):
    with pytest.raises(NoRidgesError, match="no ridges were found"):
        extract(image)


def test_a_print_of_one_grey_level_must_be_recaptured_and_decides_nothing(patch, templates):
    faint = extract(254 + (patch > 100).astype(np.uint8) * (NOISE[:512, :512] > 30))
    assert faint.verdict == "recapture"
    assert compare(faint, templates[1]).decision == "inconclusive"


def saved(image, folder, name="print.png", **options):
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(folder / name, **options)
    return folder / name


def test_coarse_prints_and_photos_are_refused(data):
    for path in [*(data / "palms-coarse").iterdir(), *(data / "hands" / "iitd-photos").iterdir()]:
        with pytest.raises((ResolutionError, NoRidgesError), match=r"500 ppi|`ppi=`"):
            extract(path)


def white_is_zero(patch, folder):
    path = saved(65535 - patch.astype(np.uint16) * 257, folder, "a.tif")
    entry = struct.Struct("<HHIH")  # PhotometricInterpretation
    path.write_bytes(path.read_bytes().replace(entry.pack(262, 3, 1, 1), entry.pack(262, 3, 1, 0), 1))
    return path


def test_a_16_bit_tiff_in_which_white_is_zero_is_not_inverted(patch, tmp_path):
    assert extract(white_is_zero(patch, tmp_path)) == extract(patch.astype(np.uint16) * 257)


def test_reading_an_image_leaves_other_threads_warnings_alone(patch, tmp_path, monkeypatch):
    path, seen, decode = saved(patch, tmp_path), [], Image.open
    monkeypatch.setattr(Image, "open", lambda *a, **k: seen.append(list(warnings.filters)) or decode(*a, **k))
    extract(path)
    assert seen[0][0] != ("ignore", None, Warning, None, 0)


def with_exif_rotation(patch, folder):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(np.rot90(patch), folder, exif=exif)


SAME = {
    "TIFF": lambda patch, folder: saved(patch, folder, "a.tif", compression="tiff_lzw"),
    "BMP": lambda patch, folder: saved(patch, folder, "a.bmp"),
    "PGM": lambda patch, folder: saved(patch, folder, "a.pgm"),
    "JPEG 2000": lambda patch, folder: saved(patch, folder, "a.jp2"),
    "palette": lambda patch, folder: saved(Image.fromarray(patch).convert("P"), folder),
    "RGB": lambda patch, folder: saved(np.dstack([patch] * 3), folder),
    "ink on transparent": lambda patch, folder: saved(np.dstack([patch * 0] * 3 + [255 - patch]), folder),
    "EXIF rotation": with_exif_rotation,
    "wrong extension": lambda patch, folder: saved(patch, folder, "a.jpg", format="PNG"),
    "non-ASCII path": lambda patch, folder: str(saved(patch, folder, "掌紋 é.png")),
    "padded bytes": lambda patch, folder: saved(patch, folder).read_bytes() + bytes(999),
    "float to 1": lambda patch, folder: patch / 255,
    "float to 255": lambda patch, folder: patch.astype(np.float32),
    "strided": lambda patch, folder: np.asfortranarray(patch.repeat(2, 1))[:, ::2],
    "PIL": lambda patch, folder: Image.fromarray(patch),
}
ALIKE = {
    "16-bit": lambda patch, folder: saved(patch.astype(np.uint16) * 257, folder),
    "12 of 16 bits": lambda patch, folder: saved(patch.astype(np.uint16) * 16, folder, "a.tif"),
    "1-bit": lambda patch, folder: saved(patch > cv2.blur(patch, (21, 21)), folder),
    "JPEG": lambda patch, folder: saved(patch, folder, "a.jpg"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_pixels_in_another_form_give_the_same_template(patch, tmp_path, form):
    assert extract(SAME[form](patch, tmp_path)) == extract(patch)


@pytest.mark.parametrize("form", ALIKE)
def test_other_depths_give_the_same_decision(patch, templates, tmp_path, form):
    assert compare(extract(ALIKE[form](patch, tmp_path)), templates[1]).match


@pytest.mark.parametrize(("size", "message"), [(0, "empty"), (5, "no format"), (5000, "cut short")])
def test_a_truncated_file_is_refused_by_name(patch, tmp_path, size, message):
    path = saved(patch, tmp_path)
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(ThenarError, match=rf"print\.png: .*{message}"):
        extract(path)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [10_100, 60_000])
def test_a_small_file_that_claims_a_huge_size_is_refused(side):
    with pytest.raises(ThenarError, match="over the limit of 100 megapixels"):
        extract(f"P5 {side} {side} 255 ".encode() + bytes(100))
