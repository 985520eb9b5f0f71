import numpy as np
import pytest

from thenar.extraction.period import measure_period


@pytest.mark.parametrize("period", [3.5, 9, 22, 32])
def test_the_period_is_measured_at_any_resolution(period):
    y, x = np.mgrid[:320, :320]
    stripes = 128 + 60 * np.cos(2 * np.pi * (x * np.sin(0.7) + y * np.cos(0.7)) / period)
    assert measure_period(stripes.astype(np.uint8)) == pytest.approx(period, rel=0.06)
