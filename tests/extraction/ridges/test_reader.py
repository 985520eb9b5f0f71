"""The ridge reader, on a synthetic palm whose true ridges are known."""

import numpy as np
import pytest

from thenar.extraction.ridges import marks, network
from thenar.extraction.ridges.analysis import analyse
from thenar.extraction.ridges.band import halve, ridge_band
from thenar.extraction.ridges.fields import gradient_field, unit
from thenar.extraction.ridges.grounds import without_patterned_ground
from thenar.extraction.ridges.spacing import local_period
from thenar.extraction.ridges.view import reader_view


def view_of(image):
    half = halve(image)
    return reader_view(half, ridge_band(half)[0])


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@pytest.fixture(scope="module")
def ridges(impressions):
    return analyse(impressions[0].image)


def test_the_pattern_and_the_flow_are_those_of_the_true_ridges(impressions, ridges):
    truth = halve(impressions[0].pattern)
    inside = ridges.mask.repeat(8, 0).repeat(8, 1)
    assert correlation(ridges.reading.pattern[inside], truth[inside]) > 0.85
    assert correlation(ridges.band[inside], truth[inside]) < 0.75  # so the image alone would not pass
    errors = np.degrees(np.abs(np.angle(ridges.reading.flow * gradient_field(truth).conj()))) / 2
    assert np.quantile(errors[inside[::4, ::4]], 0.9) < 8


def test_the_mask_is_where_the_skin_touched(impressions, ridges):
    touched = halve(impressions[0].mask.view(np.uint8))[4::8, 4::8] > 0.5
    assert ridges.mask[touched].mean() > 0.85
    assert touched[ridges.mask].mean() > 0.9


def test_confidence_is_lower_where_the_pattern_is_wrong(impressions, ridges):
    agreement = (ridges.reading.pattern * halve(impressions[0].pattern)).reshape(128, 8, 128, 8).mean((1, 3))
    sure = ridges.quality > np.median(ridges.quality[ridges.mask])
    assert (agreement[ridges.mask & ~sure] < 0).mean() > 5 * (agreement[ridges.mask & sure] < 0).mean()


def test_tiles_read_as_the_whole_does(patch, monkeypatch):
    view = view_of(patch[:, :430])
    whole = network.shipped_network().read(view)
    monkeypatch.setattr(network, "TILE", 200)
    tiled = network.shipped_network().read(view)
    assert not np.array_equal(whole.pattern, tiled.pattern)
    assert correlation(whole.pattern, tiled.pattern) > 0.995
    assert np.abs(whole.confidence - tiled.confidence).mean() < 0.02


@pytest.mark.parametrize(("degrees", "mirrored"), [(0, True), (90, False), (34, False), (124, True), (259, True)])
def test_a_reading_at_another_turn_is_turned_back(patch, degrees, mirrored):
    view = view_of(patch[:320, :416])
    plain = network.shipped_network().read(view)
    turned = marks.read_turned(network.shipped_network().read, view, degrees, mirrored)
    assert correlation(plain.pattern, turned.pattern) > 0.9
    assert (unit(plain.flow) * unit(turned.flow).conj()).real.mean() > 0.95


def test_a_patterned_ground_goes_and_the_ridges_stay(patch):
    y, x = np.indices(patch.shape)
    striped = patch * (1 - 0.4 * (np.sin(0.35 * y + 0.45 * x) > 0))
    cleaned, share = without_patterned_ground(halve(striped.astype(np.uint8)))
    true_band = ridge_band(halve(patch))[0]
    assert share > 0.3 > 3 * without_patterned_ground(halve(patch))[1]
    assert correlation(ridge_band(cleaned)[0], true_band) > 0.75
    assert correlation(ridge_band(halve(striped.astype(np.uint8)))[0], true_band) < 0.65


@pytest.mark.parametrize(("degrees", "period"), [(0, 7), (30, 9), (90, 12), (125, 14)])
def test_the_local_period_is_that_of_the_pattern(degrees, period):
    y, x = 2 * np.indices((160, 160), np.float32)
    angle = np.radians(degrees)
    pattern = np.cos(2 * np.pi * (x * np.sin(angle) + y * np.cos(angle)) / period).astype(np.float32)
    assert local_period(pattern, np.ones((40, 40), np.float32))[3:-3, 3:-3] == pytest.approx(period, rel=0.04)


def test_the_network_is_under_two_megabytes():
    assert network.SHIPPED.stat().st_size < 2e6
