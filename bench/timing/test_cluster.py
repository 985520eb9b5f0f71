"""The processor time that a search costs the client of a cluster. It should not grow with the gallery."""

import time

import pytest

import thenar
from bench.common.galleries import fill, small_dealer, small_print
from bench.timing.results import duration, median


@pytest.mark.long
@pytest.mark.benchmark(group="a cluster's client", timer=time.process_time)
@pytest.mark.parametrize("size", [10_000, 100_000], indirect=True)
def test_client(benchmark, client, folder, size, results):
    with fill(folder / f"small-{size}.db", size, small_dealer, lambda: [("mate", small_print(0, 1))]) as local:
        path = local.path
    with thenar.Gallery(path, client=client) as gallery:
        found = benchmark.pedantic(gallery.search, (small_print(0, 1),), rounds=30, warmup_rounds=2)
    assert found[0].identity == "mate"
    results.add(f"A cluster's client, among {size:,} small prints", duration(median(benchmark)), "of processor time")
