import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import map_coordinates
from scipy.spatial import KDTree

from thenar.extraction.minutiae.neighbours import close_pairs, nearest
from thenar.extraction.minutiae.sampling import sample
from thenar.model.minutiae import Minutiae
from thenar.synthesis import Palm


def points(count):
    """In rows, since equal heights are the hard case."""
    rng = np.random.default_rng(count)
    return np.column_stack([rng.uniform(0, 300, count), rng.integers(0, 60, count) * 5.0])


@pytest.mark.parametrize("count", [0, 1, 2, 400])
def test_close_pairs_are_those_of_a_tree(count):
    first, second, _ = close_pairs(points(count), 21.5)
    assert sorted(zip(first, second, strict=True)) == sorted(KDTree(points(count)).query_pairs(21.5))


@pytest.mark.parametrize("count", [0, 1, 2, 400])
def test_the_nearest_are_those_of_a_tree(count):
    xy = points(count)
    distances, indices = nearest(xy, 6, 21.5)
    expected, theirs = (part[:, 1:] for part in KDTree(xy).query(xy, 7, distance_upper_bound=21.5))
    np.testing.assert_allclose(distances, expected)
    assert indices[np.isfinite(expected)].tolist() == theirs[np.isfinite(expected)].tolist()


def test_memory_for_close_pairs_does_not_grow_with_the_width():
    xy = np.random.default_rng(0).uniform(0, (30_000, 3_300), (20_000, 2))
    tracemalloc.start()
    first, _, _ = close_pairs(xy, 100)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 400 * len(first)


def test_sampling_is_bilinear_and_repeats_the_edge():
    values, xy = np.random.default_rng(0).random((60, 70)), points(400) - 10
    minutiae = Minutiae.from_rows(np.column_stack([xy, np.zeros((len(xy), 3))]))
    expected = map_coordinates(values, (xy.T[::-1] + 0.5) / 4 - 0.5, order=1, mode="nearest")
    np.testing.assert_allclose(sample(values, minutiae, 4), expected, atol=1e-4)


def test_a_palm_is_extracted_without_scipy(tmp_path):
    Image.fromarray(Palm(1, 0).impression(1).image).save(tmp_path / "palm.png")
    script = "import sys, thenar; thenar.extract(sys.argv[1]); print(*sys.modules)"
    assert (
        "scipy" not in subprocess.check_output([sys.executable, "-c", script, tmp_path / "palm.png"], text=True).split()
    )
