"""Extraction, stage by stage and whole, on one core."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import thenar
from bench.timing.results import duration, least, peak_memory
from thenar.extraction.minutiae.enhancement import enhance
from thenar.extraction.minutiae.finding import find_minutiae
from thenar.extraction.registration.registrar import register_ridges
from thenar.extraction.resolution import settle_ppi
from thenar.extraction.ridges.analysis import analyse
from thenar.extraction.waves import describe_waves


def peak_of_extraction(image, folder):
    Image.fromarray(image).save(folder / "palm.bmp")
    return peak_memory("thenar.extract(sys.argv[1], ppi=500)", folder / "palm.bmp")


@pytest.fixture(scope="module")
def stages(palm_image):
    image, parameters = palm_image[1], thenar.Parameters()
    ridges = analyse(image)
    pattern = enhance(ridges, parameters)
    return {
        "resolution check": lambda: settle_ppi(image, None),
        "ridge reader": lambda: analyse(image),
        "registration": lambda: register_ridges(ridges),
        "enhancement": lambda: enhance(ridges, parameters),
        "minutiae": lambda: find_minutiae(ridges, pattern, parameters),
        "waves": lambda: describe_waves(ridges, pattern, 1000),
    }


@pytest.mark.benchmark(group="extraction")
def test_extract(benchmark, palm_image, results, tmp_path):
    label, image = palm_image
    assert benchmark.pedantic(thenar.extract, (image,), rounds=7, warmup_rounds=1).pose
    peak = peak_of_extraction(image, tmp_path)
    results.add(
        f"Extracting a {label} palm",
        duration(least(benchmark)),
        f"peak {peak / 1e6:.0f} MB",
        "under 400 MB",
        peak < 400e6,
    )


@pytest.mark.benchmark(group="extraction")
@pytest.mark.parametrize(
    "stage",
    [
        "resolution check",
        "ridge reader",
        "registration",
        "enhancement",
        "minutiae",
        "waves",
    ],
)
def test_stage(benchmark, stages, stage, results):
    benchmark.pedantic(stages[stage], rounds=7, warmup_rounds=1)
    results.add(
        f"  {stage}",
        duration(least(benchmark)),
        "",
        "about 0.15 s" if stage == "registration" else "",
        least(benchmark) < 0.16,
    )


@pytest.mark.benchmark(group="extraction")
def test_mark(benchmark, palm_image, results):
    """On stripes, since a patterned ground doubles the readings."""
    stripes = np.where(np.add.outer(0.35 * np.arange(800), 0.45 * np.arange(800)) % (2 * np.pi) < np.pi, 0.6, 1)
    image = (palm_image[1][800:1600, 400:1200] * stripes).astype(np.uint8)
    benchmark.pedantic(thenar.extract, (image,), {"ppi": 500, "mark": True}, rounds=3, warmup_rounds=1)
    results.add("Extracting an 800 x 800 mark", duration(least(benchmark)), "", "at most 2 s", least(benchmark) < 2)


@pytest.mark.benchmark(group="growth with megapixels")
@pytest.mark.parametrize("shape", [(2040, 2040), (4250, 2750), (6000, 4000), (8500, 5500)], ids=str)
def test_growth_with_megapixels(benchmark, palm_image, shape, results, tmp_path):
    image = np.ascontiguousarray(np.tile(palm_image[1], (5, 3))[: shape[0], : shape[1]])  # ridges all over
    benchmark.pedantic(thenar.extract, (image,), rounds=2)
    results.add_point(("Megapixels", "palms tiled at 500 ppi"), image.size / 1e6, least(benchmark))
    if image.size > 40e6:
        peak = peak_of_extraction(image, tmp_path)
        results.add(
            "Extracting 47 megapixels at 500 ppi",
            duration(least(benchmark)),
            f"peak {peak / 1e6:.0f} MB",
            "under 2 GB",
            peak < 2e9,
        )


@pytest.mark.benchmark(group="whole process")
def test_command_line(benchmark, mates, results, tmp_path):
    for name, template in zip("ab", mates[0], strict=True):
        template.save(tmp_path / name)
    command = [sys.executable, "-m", "thenar", "compare", tmp_path / "a", tmp_path / "b", "--json"]
    assert json.loads(benchmark.pedantic(subprocess.check_output, (command,), rounds=7, warmup_rounds=1))["match"]
    results.add(
        "thenar compare on two templates",
        duration(least(benchmark)),
        "",
        "about 0.4 s",
        least(benchmark) < 0.44,
    )
