import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

import thenar
from thenar import _core
from thenar.cli.app import main
from thenar.synthesis import Palm

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("THENAR_DATA", ""))
    if not (folder / "palms").is_dir():
        pytest.skip("real prints cannot ship with Thenar; set THENAR_DATA to run this")
    return folder


@pytest.fixture(scope="session")
def real_images(data):
    return [np.asarray(Image.open(data / "palms" / f"1_l_{n}.jpg").convert("L")) for n in (1, 2)]


@pytest.fixture(scope="session")
def real_templates(real_images):
    return [thenar.extract(image) for image in real_images]


@pytest.fixture(scope="session")
def palm():
    return Palm(seed=11, index=0)


@pytest.fixture(scope="session")
def impressions(palm):
    return [palm.impression(number) for number in (1, 2)]


@pytest.fixture(scope="session")
def templates(impressions):
    return [thenar.extract(impression.image) for impression in impressions]


@pytest.fixture(scope="session")
def patch(impressions):
    """A piece of the first impression's hypothenar, quick to extract."""
    x, y = impressions[0].pose.to_image((-420, 250)).astype(int)
    return np.ascontiguousarray(impressions[0].image[y - 256 : y + 256, x - 256 : x + 256])


@pytest.fixture(params=_core.available_kernels())
def kernel(request):
    before = _core.active_kernel()
    _core.use_kernel(request.param)
    yield request.param
    _core.use_kernel(before)


class Run:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command line in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))

    def command(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        return Run(stopped.value.code, *capsys.readouterr())

    return command
