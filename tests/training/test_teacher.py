import numpy as np
import pytest

from thenar.training.reader.teacher.filters import read_with_filters

Y, X = np.mgrid[:320, :320]
MIDDLE = np.s_[4:-4, 4:-4]


def stripes(degrees, period):
    angle = np.radians(degrees)
    return 128 + 60 * np.cos(2 * np.pi * (X * np.sin(angle) + Y * np.cos(angle)) / period)


def error(ridges, degrees):
    return np.abs(np.degrees(np.angle(ridges.field * np.exp(-2j * np.radians(degrees))) / 2))


@pytest.mark.parametrize(("degrees", "period"), [(0, 7), (30, 9), (90, 12), (125, 14)])
def test_orientation_and_period_are_those_of_the_ridges(degrees, period):
    ridges = read_with_filters(stripes(degrees, period).astype(np.uint8))
    assert ridges.mask.all()
    assert error(ridges, degrees)[MIDDLE].max() < 2
    assert ridges.period[MIDDLE] == pytest.approx(period, rel=0.04)


def test_creases_that_outweigh_the_ridges_do_not_turn_the_orientation():
    image = 128 + 0.45 * (stripes(60, 11) - 128)
    for y in np.random.default_rng(1).integers(100, 220, 8):
        image[y : y + 4, 100:220] = 230
    gy, gx = np.gradient(image[110:210, 110:210])
    assert abs(np.degrees(np.angle(((gy + 1j * gx) ** 2).sum()) / 2) - 60) > 30  # gradients are misled
    assert np.quantile(error(read_with_filters(image.astype(np.uint8)), 60)[MIDDLE], 0.95) < 6


def test_the_mask_ends_with_the_ridges():
    mask = read_with_filters(np.where(X < 160, stripes(20, 10), 250).astype(np.uint8)).mask
    assert mask[:, :10].all()
    assert not mask[:, 12:].any()
