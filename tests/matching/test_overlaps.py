"""Marks and parts of a palm are found wherever they lie, and only skin is paired."""

import itertools

import numpy as np
import pytest
from random_minutiae import mate, scatter, upper_and_lower

import thenar
from bench.accuracy.real_marks import LOWER_FROM, UPPER_TO, turns_and_scales
from bench.common.discs import grey
from thenar import Parameters, Template, compare
from thenar.extraction.edits import Edits
from thenar.extraction.inputs import ReadOptions


@pytest.mark.parametrize("posed", [False, True])
def test_an_upper_and_a_lower_palm_are_tried_where_they_meet(posed):
    """With so short a shortlist, relaxation loses their few shared minutiae."""
    parts = [upper_and_lower(seed, 1100, posed, overlap=160) for seed in range(0, 24, 2)]

    def found(**changes):
        return sum(compare(*pair, parameters=Parameters(n_r=2, n_r_open=0, **changes)).match for pair in parts)

    assert found() >= 8
    assert found(narrow_seeds=0) <= 2


@pytest.mark.parametrize("posed", [False, True])
def test_strangers_parts_gain_nothing_by_that(posed):
    uppers, lowers = zip(*(upper_and_lower(seed, 1100, posed) for seed in range(0, 24, 2)), strict=True)
    assert thenar.score_matrix(uppers[:6], lowers[6:]).max() < 30


def test_the_parts_of_the_real_palm_match_however_little_they_share(real_images):
    lower = [thenar.extract(real_images[0][row:], ppi=500) for row in LOWER_FROM[::3]]
    upper = [thenar.extract(real_images[1][:row], ppi=500) for row in UPPER_TO[::3]]
    assert all(compare(*pair) for pair in itertools.product(lower, upper))


@pytest.mark.parametrize("name", ["G002", "G006"])
def test_a_real_mark_is_found_however_it_was_photographed(data, name):
    image, known = (grey(data / "marks" / "real" / f"{name}_{kind}.png") for kind in ("mark", "print"))
    marks = [thenar.extract(view, ppi=500, mark=True) for view in turns_and_scales(image)[1::5]]
    assert thenar.score_matrix(marks, [thenar.extract(known, ppi=500)]).min() >= 45


@pytest.mark.parametrize("mark", [False, True])
def test_no_minutia_off_the_skin_is_paired(mark):
    points = scatter(1, 120)
    mask = np.zeros((560, 560), bool)
    mask[:, :280] = True
    masked = Template.from_minutiae(points, mask=mask, mark=mark)
    for other in (mate(points, 2), mate(points, 2)[:70]):
        result = compare(masked, Template.from_minutiae(other))
        assert result.match
        assert result.points[:, 0].max() < 280 + 32


def test_a_minutia_that_a_person_placed_is_paired_where_the_reader_found_no_skin(patch):
    whole = thenar.extract(patch)
    read = ReadOptions(mark=True, region=[(0, 0), (250, 0), (250, 511), (0, 511)]).read(patch)
    beyond = whole.source_minutiae[(whole.minutiae[:, 0] > 290) & (whole.minutiae[:, 0] < 380)]
    edited = Edits(added=tuple(map(tuple, beyond))).apply(read).template
    assert (compare(edited, whole).points[:, 0] > 290).sum() > len(beyond) / 2
