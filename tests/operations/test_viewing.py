"""An original is shown at its own resolution, depth and colour."""

import cv2
import numpy as np
import pytest
from random_minutiae import pair

from thenar import Gallery, ThenarError, compare
from thenar.extraction.inputs import ReadOptions
from thenar.model.cases import Markup
from thenar.model.views import Ruler
from thenar.operations import cases, viewing
from thenar.operations.inputs import Input
from thenar.pictures.exhibits import laid_on
from thenar.pictures.labels import place_labels


def levels_in(content):
    width, height, channels, size = np.frombuffer(content, "<u4", 4).tolist()
    rest, levels = np.frombuffer(content, f"<u{size}", offset=16), []
    while len(rest):
        first, rest = np.split(rest, [width * height * channels])
        levels.append(first.reshape(height, width, channels).squeeze())
        width, height = width // 2, height // 2
    return levels


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("colour", [False, True])
def test_every_sample_arrives(suffix, dtype, colour):
    white = np.iinfo(dtype).max
    image = np.random.default_rng(0).integers(white + 1, size=(41, 2101, 3) if colour else (41, 2101), dtype=dtype)
    image[0, 0] = white
    content = cv2.imencode(suffix, image[..., ::-1] if colour else image)[1].tobytes()
    levels = levels_in(viewing.pixels(Input(content), ReadOptions(ppi=1000)))
    assert np.array_equal(levels[0], image)
    assert [level.shape[1] for level in levels] == [2101, 1050, 525]


def test_an_outlined_mark_is_filed_in_its_own_colours(patch, tmp_path):
    image = np.dstack([patch, patch // 2, np.full_like(patch, 90)])
    content = cv2.imencode(".png", image[..., ::-1])[1].tobytes()
    gallery = Gallery(tmp_path / "g.db")
    options = ReadOptions(ppi=500, region=[(50, 50), (450, 50), (450, 450), (50, 450)])
    filed = cases.file_mark(gallery, "case", Input(content, "lift.png"), options, Markup(mark=0))
    (kept,) = levels_in(viewing.stored_pixels(gallery, filed.mark))
    assert np.array_equal(kept[60:440, 60:440], image[60:440, 60:440])
    assert not np.ptp(kept[:40], (0, 1)).any()


def test_a_ruler_gives_the_resolution_or_is_refused():
    assert Ruler.parse("10,10,310,410,12.7").ppi == 1000
    for wrong in ("1,1,5,5,10", "0,0,100,0,0", "0,0,100,0", "0,0,nan,0,1"):
        with pytest.raises(ThenarError, match="ruler"):
            Ruler.parse(wrong)


def test_labels_cover_neither_each_other_nor_a_point():
    points = np.random.default_rng(0).normal(50, 6, (60, 2)) @ (1, 1j)
    middles = place_labels(points, 4 + 3j, 1, np.array([(0, 0), (100, 100)]))
    apart, off = (middles[:, None] - middles)[~np.eye(60, dtype=bool)], middles[:, None] - points
    assert ((abs(apart.real) >= 4) | (abs(apart.imag) >= 3)).all()
    assert ((abs(off.real) >= 2) | (abs(off.imag) >= 1.5)).all()


def test_an_examiners_pairs_lay_the_print_only_where_they_lie_far_from_the_matchers():
    comparison = compare(*pair(0, 80))
    by_matcher = np.vstack([comparison.placement.matrix, (0, 0, 1)])
    assert np.array_equal(laid_on(comparison, comparison.points[:3]), by_matcher)
    quarter_turn = np.array([(0, 0, 2000, 0), (100, 0, 2000, 100)])
    assert np.allclose(laid_on(comparison, quarter_turn), [(0, -1, 2000), (1, 0, 0), (0, 0, 1)])
