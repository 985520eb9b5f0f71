"""Speed of the hand pipeline, on random regions unless it says that they are real."""

import itertools

import cv2
import numpy as np
import pytest

from bench.timing.results import duration, least, median
from thenar.formats.labels import read_labels
from thenar.hand import Model, Region, find_region
from thenar.hand.evaluation import split
from thenar.hand.gist import gist


def region(seed):
    return find_region(cv2.GaussianBlur(np.random.default_rng(seed).random((128, 128)), (0, 0), 1.5), roi=True)


@pytest.mark.benchmark(group="hands")
def test_gist(benchmark, results):
    benchmark(gist, region(0).pixels)
    results.add("GIST of a region", duration(least(benchmark)), "", "about 5 ms", least(benchmark) < 0.0055)


@pytest.mark.benchmark(group="hands")
def test_identify(benchmark, results):
    model = Model()
    for person in range(200):
        model.enroll(str(person), [region(5 * person + k) for k in range(5)])
    assert benchmark.pedantic(model.identify, (region(7),), rounds=10, warmup_rounds=1)[0].identity == "1"
    results.add(
        "Identifying a region among 200 hands", duration(least(benchmark)), "", "about 50 ms", least(benchmark) < 0.055
    )


@pytest.mark.benchmark(group="hands")
@pytest.mark.parametrize("kind", ["region", "whole photo"])
def test_identify_a_real_file(benchmark, kind, real_data, results):
    model = Model()
    enrolled, probes = split(read_labels(real_data / "hands" / "tongji-roi" / "labels.csv"))
    for sample in enrolled:
        model.enroll(sample.identity, [find_region(sample.path, roi=True)])
    roi = kind == "region"
    paths = [sample.path for sample in probes[::100]] if roi else sorted(real_data.glob("hands/iitd-photos/*"))
    turns = itertools.cycle(paths)
    benchmark.pedantic(
        lambda: model.identify(find_region(next(turns), roi=roi)), rounds=3 * len(paths), warmup_rounds=1
    )
    results.add(f"Identifying a real {kind} among {len(model.identities)} hands", duration(median(benchmark)))


def scan(seed):
    ridges = np.random.default_rng(seed).integers(0, 256, (512, 512), np.uint8)
    return Region(region(seed).pixels, np.zeros((4, 2)), ridges)


@pytest.mark.benchmark(group="hands")
def test_identify_a_scan(benchmark, results):
    model = Model()
    for person in range(120):
        model.enroll(str(person), [scan(4 * person + k) for k in range(4)])
    assert benchmark.pedantic(model.identify, (scan(7),), rounds=5, warmup_rounds=1)[0].identity == "1"
    results.add("Identifying a scan among 120 hands", duration(least(benchmark)), "", "0.15 s", least(benchmark) < 0.15)
