"""Inputs for the benchmarks, and the table that ends a run. Everything is synthetic unless it says so."""

import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import thenar
from bench.timing.results import Results
from thenar import _core
from thenar.base.parallel import in_parallel
from thenar.synthesis import Palm

SEED, PALMS = 6000, 20
RESULTS = Results()


@pytest.fixture(scope="session", autouse=True)
def one_core():
    cv2.setNumThreads(1)


@pytest.fixture(scope="session")
def results():
    return RESULTS


@pytest.fixture(scope="session")
def mates():
    """Two registered templates each of left palms, extracted from images, of about 1,000 minutiae."""

    def extract(index):
        palm = Palm(SEED, index, "left")
        prints = [thenar.extract(palm.impression(number).image) for number in (1, 2, 3)]
        full = [template for template in prints if template.pose and template.pose.trust == "full"]
        return sorted(full, key=lambda template: abs(len(template) - 1000))[:2]

    pairs = [pair for pair in in_parallel(extract, range(PALMS + 10), -1) if len(pair) == 2]
    return sorted(pairs, key=lambda pair: abs(len(pair[0]) + len(pair[1]) - 2000))[:PALMS]


@pytest.fixture(scope="session")
def palm_image():
    """A label, and a real palm if THENAR_DATA has one."""
    path = Path(os.environ.get("THENAR_DATA", "")) / "palms" / "1_l_2.jpg"
    if path.exists():
        return "real", np.asarray(Image.open(path).convert("L"))
    return "synthetic", Palm(SEED, 0).impression(1).image


@pytest.fixture(params=_core.available_kernels())
def kernel(request):
    before = _core.active_kernel()
    _core.use_kernel(request.param)
    yield request.param
    _core.use_kernel(before)


def pytest_addoption(parser):
    parser.addoption("--plot", type=Path, help="save a picture of the results")


def pytest_unconfigure(config):
    if RESULTS.rows:
        print("\n" + "\n".join(RESULTS.table()))
        if config.getoption("--plot"):
            RESULTS.plot(config.getoption("--plot"))
