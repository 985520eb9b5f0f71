import numpy as np
import pytest
from scipy import ndimage

from thenar.extraction.minutiae._gabor import filter_by_choice
from thenar.extraction.minutiae._skeleton import thin
from thenar.extraction.minutiae.candidates import read_minutiae, without_artefacts
from thenar.model.minutiae import BIFURCATION, ENDING

RING = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


def zhang_suen(image):
    image = image.astype(bool)
    while True:
        before = image.copy()
        for second in (False, True):
            ring = np.array([np.roll(image, (-dy, -dx), (0, 1)) for dy, dx in RING])
            n, e, s, w = ring[::2]
            count, crossings = ring.sum(0), (ring & ~np.roll(ring, 1, 0)).sum(0)
            kept = (n & e & w) | (n & s & w) if second else (n & e & s) | (e & s & w)
            image &= ~((count >= 3) & (count <= 6) & (crossings == 1) & ~kept)
        if (image == before).all():
            return image


def test_thinning_equals_its_plain_twin():
    blobs = np.pad(ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(150, 170)), 3) > 0, 1)
    assert np.array_equal(thin(blobs), zhang_suen(blobs))


def test_filtering_equals_its_plain_twin():
    rng = np.random.default_rng(2)
    image, kernels = rng.normal(size=(30, 41)).astype("f4"), rng.normal(size=(3, 15, 15)).astype("f4")
    choice = rng.integers(-1, 3, image.shape).astype("i2")
    expected = sum((choice == k) * ndimage.correlate(image, kernels[k], mode="constant") for k in range(3))
    assert np.allclose(filter_by_choice(image, np.pad(kernels, ((0, 0), (0, 0), (0, 1))), choice), expected, atol=1e-3)


def minutiae_of(*strokes, **options):
    """Strokes run from x, y for some steps of dx, dy."""
    skeleton = np.zeros((100, 200), np.uint8)
    for x, y, dx, dy, steps in strokes:
        skeleton[y + dy * np.arange(steps), x + dx * np.arange(steps)] = 1
    found = read_minutiae(skeleton)
    found = found[without_artefacts(found, np.full(len(found), 11.0), **options)]
    rows = np.column_stack([found.points, found.kind])
    return rows[(rows[:, 0] > 60) & (rows[:, 0] < 120)]


def test_an_ending_points_along_its_ridge():
    assert minutiae_of((100, 50, 1, -1, 40)).tolist() == [[100, 50, pytest.approx(np.pi / 4), ENDING]]


def test_a_bifurcation_points_between_its_branches():
    rows = minutiae_of((10, 50, 1, 0, 90), (100, 50, 1, 1, 40), (100, 50, 1, -1, 40))
    assert rows.tolist() == [[100, 50, pytest.approx(0), BIFURCATION]]


@pytest.mark.parametrize(
    "strokes",
    [
        [(10, 50, 1, 0, 85), (100, 50, 1, 0, 85)],
        [(10, 50, 1, 0, 180), (100, 50, 1, -1, 5)],
        [(10, 50, 1, 0, 180), (10, 55, 1, 0, 180), (100, 50, 1, 1, 5)],
        [(100, 50, 1, 0, 6)],
    ],
    ids=["break", "spur", "bridge", "island"],
)
def test_artefacts_leave_no_minutiae(strokes):
    assert len(minutiae_of(*strokes, size=0.7)) == 0


@pytest.mark.parametrize(("gap", "minutiae"), [(5, 0), (6, 2)])
def test_by_default_a_break_of_over_half_a_period_is_two_endings(gap, minutiae):
    assert len(minutiae_of((10, 50, 1, 0, 91 - gap), (100, 50, 1, 0, 85))) == minutiae
