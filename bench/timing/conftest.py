"""Inputs for the benchmarks, and the table that ends a run. Everything is synthetic unless it says so."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import thenar
from bench.common.galleries import palm_gallery
from bench.timing.results import Results
from thenar import _core
from thenar.base.parallel import in_parallel
from thenar.synthesis import Palm

SEED, PALMS = 6000, 20
RESULTS = Results()

# In a process of its own, so that the scheduler's time is not counted as the client's.
CLUSTER = """
import distributed, sys
options = dict(host="127.0.0.1", dashboard_address=None, silence_logs=50)
with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""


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


@pytest.fixture
def real_data():
    return Path(os.environ.get("THENAR_DATA") or pytest.skip("needs THENAR_DATA"))


@pytest.fixture(scope="session")
def folder(pytestconfig, tmp_path_factory):
    """Where the large galleries are kept."""
    folder = pytestconfig.getoption("--galleries") or tmp_path_factory.mktemp("galleries")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def shrink(pytestconfig):
    return pytestconfig.getoption("--shrink")


@pytest.fixture
def size(request, shrink):
    """Of a gallery."""
    return request.param // shrink


@pytest.fixture
def copy_of_palms(folder, size, tmp_path):
    """For a benchmark that changes the gallery."""
    with palm_gallery(folder, size) as original:
        original.backup(tmp_path / "palms.db")
        shutil.copyfile(f"{original.path}.cache", tmp_path / "palms.db.cache")
    with thenar.Gallery(tmp_path / "palms.db") as copy:
        yield copy
    shutil.rmtree(tmp_path)


@pytest.fixture
def client():
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    with (
        subprocess.Popen([sys.executable, "-c", CLUSTER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cluster,
        distributed.Client(cluster.stdout.readline().decode().strip()) as client,
    ):
        yield client


def pytest_addoption(parser):
    parser.addoption("--beside", type=Path, help="time against the `thenar` in this folder: a `src` or `site-packages`")
    parser.addoption("--galleries", type=Path, help="keep the large galleries in this folder, for later runs")
    parser.addoption("--million", action="store_true", help="search a million palms too, which take 70 GB of disk")
    parser.addoption("--shrink", type=int, default=1, help="divide the galleries' sizes by this, to try a suite")
    parser.addoption("--plot", type=Path, help="save a picture of the results")


def pytest_configure(config):
    # Sketches bear the first extractor's name.
    config.addinivalue_line("filterwarnings", "ignore::thenar.OutdatedWarning")


def pytest_unconfigure(config):
    if RESULTS.rows:
        print("\n" + "\n".join(RESULTS.table()))
        if config.getoption("--plot"):
            RESULTS.plot(config.getoption("--plot"))
