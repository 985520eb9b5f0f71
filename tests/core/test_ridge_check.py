"""The ridge check and the partial-print search, on drawn skin: ridges that part around each of its minutiae."""

import struct
import zlib

import numpy as np
import pytest
from random_minutiae import scatter

from thenar import Parameters, Template, UnreadableError, _core, compare, comparison_stages
from thenar.model.minutiae import Minutiae
from thenar.model.template import CURRENT_EXTRACTOR
from thenar.model.waves import Waves
from thenar.training.forms import fragment

SIDE, PERIOD, SMOOTHING = 256, 9.5, 10  # px
CENTRES = (np.arange(SIDE // 8) + 0.5) * 8 - 0.5
PLACES = CENTRES - 1j * CENTRES[:, None]  # y points up


def skin(seed, count=20):
    """Minutiae along level ridges, as complex places and the sense in which each points."""
    rng = np.random.default_rng(seed)
    return rng.uniform(10, SIDE - 10, count) - 1j * rng.uniform(10, SIDE - 10, count), rng.choice([-1, 1], count)


def phase_at(places, forks):
    at, senses = forks
    return 2 * np.pi * places.imag / PERIOD + (senses * np.angle(places[..., None] - at)).sum(-1)


def slope_at(places, forks):
    """Of the phase, as a complex number. It is smoothed near a fork, as an extractor's flow and period are."""
    at, senses = forks
    offsets = places[..., None] - at
    return 2j * np.pi / PERIOD + (1j * senses * offsets / (np.abs(offsets) ** 2 + SMOOTHING**2)).sum(-1)


def print_of(listed, forks, noise=0, mark=False, mirrored=False, jitter=2):
    """A print that lists some minutiae, and has the ridges of some forks."""
    at, senses = listed
    places = (SIDE - 1 - PLACES.conj()) if mirrored else PLACES
    at = at + np.random.default_rng(noise).normal(0, jitter * bool(noise), (len(at), 2)) @ [1, 1j]
    x = SIDE - 1 - at.real if mirrored else at.real
    direction = np.where((senses > 0) != mirrored, 0, np.pi)
    minutiae = Minutiae(x, -at.imag, direction, np.zeros(len(at)), np.full(len(at), 80))
    phase = phase_at(places, forks) + np.random.default_rng(noise).normal(0, 0.25 * bool(noise), PLACES.shape)
    slope = slope_at(places, forks)
    slope = -slope.conj() if mirrored else slope
    waves = Waves.encode(8, phase, np.angle(slope), 2 * np.pi / np.abs(slope), np.full(PLACES.shape, 3))
    mask = np.ones((SIDE // 16,) * 2)
    return Template.assemble(
        minutiae, mask, None, size=(SIDE, SIDE), extractor=CURRENT_EXTRACTOR, mark=mark, waves=waves
    )


def first(forks, count):
    return tuple(column[:count] for column in forks)


def ridge_evidence(a, b):
    """What they add to the best placing. Its tiles carry half of the minutiae's evidence too."""
    made = comparison_stages(a, b, parameters=Parameters(ridges_from=0, ridges_below=1e6))
    tiles = made.tiles[made.placings["chosen"][made.tiles["placing"]]]
    assert len(tiles)  # the minutiae did place one print on the other
    return tiles["evidence"].sum() - made.placings["evidence"][made.placings["chosen"]].item() / 2


def test_the_same_ridges_turn_too_few_minutiae_into_a_match():
    forks = skin(1)
    listed = [tuple(np.append(column[:7], column[own]) for column in forks) for own in (np.s_[7:14], np.s_[14:])]
    a, b = (print_of(some, forks, noise, jitter=6) for noise, some in enumerate(listed, 1))
    result = compare(a, b)
    assert (result.match, result.ridges_checked) == (True, True)
    for lean in (compare(a.lean(), b), compare(a, b.lean())):
        assert (lean.match, lean.ridges_checked) == (False, False)


def test_other_ridges_between_the_same_minutiae_count_against():
    shared = first(skin(1), 6)
    a, b = (print_of(shared, tuple(map(np.append, shared, skin(seed, 14))), seed) for seed in (2, 3))
    assert ridge_evidence(a, b) < 0
    assert compare(a, b).score < compare(a.lean(), b).score


def test_ridges_make_no_match_of_four_minutiae():
    forks = skin(1)
    a, b = (print_of(first(forks, 4), forks, noise) for noise in (1, 2))
    assert ridge_evidence(a, b) > 25
    result = compare(a.as_mark(), b)
    assert (result.match, result.sufficient) == (False, False)


@pytest.mark.parametrize("noise", [0, 1], ids=["smooth", "rough"])
def test_parallel_ridges_are_no_evidence(noise):
    listed = first(skin(1), 8)
    a, b = (print_of(listed, first(listed, 0), noise * seed) for seed in (1, 2))
    forked = ridge_evidence(*(print_of(listed, skin(1), noise * seed) for seed in (1, 2)))
    assert ridge_evidence(a, b) < 0.03 * forked  # not quite 0, since both prints round their phases alike


def test_a_mirrored_marks_ridges_count_as_much():
    forks = skin(1)
    listed = first(forks, 8)
    as_it_lay, lifted = (print_of(listed, forks, 1, mark=True, mirrored=mirrored) for mirrored in (False, True))
    mate_ = print_of(listed, forks, 2)
    assert ridge_evidence(lifted, mate_) == pytest.approx(ridge_evidence(as_it_lay, mate_), rel=0.2)
    assert compare(lifted, mate_).mirrored
    assert not compare(print_of(listed, forks, 1, mirrored=True), mate_).match


def test_sure_mates_and_plain_strangers_are_spared_the_check():
    sure = compare(*(print_of(skin(1, 45), skin(1, 45), noise) for noise in (1, 2)))
    assert (sure.match, sure.ridges_checked) == (True, False)
    prints = [print_of(skin(seed), skin(seed), seed) for seed in range(1, 41)]
    strangers = [compare(a, b) for a, b in zip(prints[::2], prints[1::2], strict=True)]
    assert sum(result.ridges_checked for result in strangers) <= 12
    assert max(result.score for result in strangers) < 40


@pytest.mark.parametrize("mark", [False, True])
def test_the_score_is_the_same_in_either_order_and_on_every_kernel(kernel, mark):
    forks = skin(4)
    a, b = print_of(first(forks, 7), forks, 1, mark), print_of(first(forks, 9), forks, 2)
    scores = {compare(a, b).score, compare(b, a).score}
    _core.use_kernel("scalar")
    assert scores == {compare(a, b).score}


def test_the_partial_print_search_finds_pieces_that_relaxation_drops(templates):
    rng = np.random.default_rng(0)
    pieces = [fragment(templates[0], 100, rng) for _ in range(80)]

    def found(**changes):
        return sum(compare(piece, templates[1], parameters=Parameters(**changes)).score > 25 for piece in pieces)

    assert found() >= found(small_print=0) + 5


def test_an_examiners_minutiae_count_for_more():
    points = scatter(1, 300)
    palm = Template.from_minutiae(points)
    marked = points[np.hypot(*(points[:, :2] - 400).T) < 130]
    by_examiner, by_program = (Template.from_minutiae(marked, mark=True, examiner=flag) for flag in (True, False))
    assert compare(by_examiner, palm).score > compare(by_program, palm).score > 60


@pytest.mark.parametrize(("offset", "change"), [(0, b"\x02"), (1, b"\xff\xff"), (5, b"\xff\xff")])
def test_ridges_with_false_sizes_are_refused(offset, change):
    content = bytearray(print_of(skin(1), skin(1)).to_bytes()[:-4])
    start = content.index(b"RIDG") + 9 + offset
    content[start : start + len(change)] = change
    with pytest.raises(UnreadableError):
        Template.from_bytes(content + struct.pack("<I", zlib.crc32(content)))


@pytest.mark.parametrize("clarity", [1, 3])
def test_ridges_that_are_bent_everywhere_gain_nothing_on_real_ones(clarity):
    listed = first(skin(1), 8)
    honest = print_of(listed, skin(1, 60), 1)
    rows, columns = np.indices(PLACES.shape)
    level = np.ones(PLACES.shape)
    chequered = Waves.encode(
        8, np.pi / 2 * ((rows // 4 + columns // 4) % 2), level, 17 * level, clarity * level.astype(int)
    )
    assert ridge_evidence(honest, honest._with_parts(waves=chequered)) < 5
