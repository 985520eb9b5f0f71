"""Matching speed, in floors. A batch runs one probe over a gallery several times the size of the cache."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bench.common.sketches import turned_fragment
from bench.timing.results import best_time, duration, least
from bench.timing.yardsticks import floor, floor_seconds, plain_match
from thenar import Parameters, Pose, Template, _core, compare, score_matrix
from thenar.matching.comparison import core_matcher
from thenar.matching.stages import comparison_tables
from thenar.training.forms import fragment, with_pose

GALLERY = 3000  # about 145 MB, and as much again of ridges, which few matches read
PAPER = Parameters("paper")


def copies(templates, count=GALLERY):
    """Each in memory of its own."""
    return [Template.from_bytes(t.to_bytes()) for t in itertools.islice(itertools.cycle(templates), count)]


def per_pair(benchmark, probes, references, rounds=5, workers=1):
    """Seconds a pair, with each probe against its own stretch of the references."""
    size = len(references) // len(probes)
    stretches = [(probe, references[k * size : (k + 1) * size]) for k, probe in enumerate(probes)]

    def run():
        return [score_matrix([probe], stretch, workers=workers) for probe, stretch in stretches]

    scores = benchmark.pedantic(run, rounds=rounds, warmup_rounds=1)
    return least(benchmark) / (size * len(probes)), np.hstack(scores)


@pytest.fixture(scope="module")
def probes(mates):
    return [first for first, _ in mates[::2]]


@pytest.fixture(scope="module")
def gallery(mates):
    return copies([template for pair in mates[1::2] for template in pair])


@pytest.fixture(scope="module")
def paper_pair(mates):
    """Strangers of 1,000 minutiae each, with about 120,000 pairs within the gate, as the paper counts.

    Ours pass far fewer, so the minutiae are given one sense and drawn together until that many do.
    """

    def crowded(template, scale):
        points = template.minutiae[np.argsort(-template.qualities)[:1000]]
        directions = (points[:, 2] - template.pose.rotation + 0.7) % np.pi
        rows = np.column_stack([scale * template.pose.to_palm(points[:, :2]), directions])
        return Template.from_minutiae(rows, pose=Pose("left", 0, (0, 0)))

    a, b = sorted((max(pair, key=len) for pair in mates), key=len)[-2:]
    pairs = [(crowded(a, scale), crowded(b, scale)) for scale in np.arange(0.5, 1.2, 0.02)]
    return min(pairs, key=lambda pair: abs(gated_pairs(*pair) - 120_000))


def gated_pairs(a, b):
    return comparison_tables(core_matcher(PAPER), a, b)["gate"]["passed"][0]


@pytest.mark.benchmark(group="floor, 100 times")
def test_floor(benchmark, kernel, results):
    benchmark(floor(kernel), 100)
    results.add(f"Floor, {kernel}", duration(floor_seconds(kernel)))


@pytest.mark.benchmark(group="the paper's match")
def test_paper_preset(benchmark, paper_pair, results):
    benchmark(compare, *paper_pair, parameters=PAPER)
    gated = gated_pairs(*paper_pair)
    results.add_floors(f"Paper preset, {gated:,} pairs", least(benchmark), floor_seconds(_core.active_kernel()), 12)


@pytest.mark.benchmark(group="the paper's match")
def test_plain_cpp(benchmark, paper_pair, results):
    similarity = benchmark(plain_match(*paper_pair))
    assert similarity == pytest.approx(
        compare(*paper_pair, parameters=PAPER).similarity, rel=0.25
    )  # its gate has no grid
    results.add_floors("The same in plain scalar C++", least(benchmark), floor_seconds(_core.active_kernel()))


@pytest.mark.benchmark(group="one match on several threads")
@pytest.mark.parametrize("threads", [n for n in (1, 2, 4) if n <= _core.available_threads()])
@pytest.mark.parametrize("gate", ["full", "open"])
def test_threads_in_one_match(benchmark, paper_pair, gate, threads, results):
    benchmark(compare, *paper_pair, parameters=PAPER.replace(gates=gate == "full"), workers=threads)
    results.add(f"Paper preset, {gate} gate, threads: {threads}", duration(least(benchmark)))


@pytest.mark.benchmark(group="batches")
def test_registered_strangers(benchmark, kernel, probes, gallery, results):
    seconds, scores = per_pair(benchmark, probes, gallery, rounds=2 if kernel == "scalar" else 7)
    assert scores.max() < 60
    results.add_floors(
        f"Registered strangers, {kernel}", seconds, floor_seconds(kernel), None if kernel == "scalar" else 3
    )


@pytest.mark.benchmark(group="batches")
def test_registered_mates(benchmark, mates, results):
    references = [copy for _, second in mates for copy in copies([second], GALLERY // len(mates))]
    seconds, scores = per_pair(benchmark, [first for first, _ in mates], references, rounds=3)
    assert scores.min() > 60
    results.add_floors("Registered mates", seconds, floor_seconds(_core.active_kernel()), 15)


@pytest.mark.benchmark(group="batches")
def test_unregistered_palms(benchmark, probes, gallery, results):
    seconds, _ = per_pair(benchmark, [with_pose(probe, None) for probe in probes], gallery, rounds=3)
    results.add_floors("Unregistered strangers", seconds, floor_seconds(_core.active_kernel()), 15)


@pytest.mark.benchmark(group="batches")
def test_fragments(benchmark, probes, gallery, results):
    rng = np.random.default_rng(1)
    seconds, _ = per_pair(benchmark, [turned_fragment(probe, rng) for probe in probes * 3], gallery)
    results.add_floors("Fragment of 100 against a palm", seconds, floor_seconds(_core.active_kernel()), 3)


@pytest.mark.benchmark(group="batches")
@pytest.mark.parametrize("mark", [False, True], ids=["piece", "mark"])
def test_discs(benchmark, probes, gallery, mark, results):
    rng = np.random.default_rng(1)
    discs = [fragment(probe, 125, rng) for probe in probes * 3]
    seconds, _ = per_pair(benchmark, [disc.as_mark() for disc in discs] if mark else discs, gallery[:900], rounds=3)
    label = f"A 250 px {'mark' if mark else 'piece'} against a stranger's palm"
    results.add(label, duration(seconds), "", "at most 2 ms" if mark else "", seconds < 2e-3)


@pytest.mark.benchmark(group="batches")
@pytest.mark.skipif(_core.available_threads() < 2, reason="there is one core")
def test_two_cores(benchmark, probes, gallery, results):
    benchmark.pedantic(score_matrix, (probes[:3], gallery), {"workers": 2}, rounds=7, warmup_rounds=1)
    gain = best_time(lambda: score_matrix(probes[:3], gallery, workers=1), 5) / least(benchmark)
    work = floor(_core.active_kernel())
    with ThreadPoolExecutor(2) as pool:
        floor_gain = best_time(lambda: work(20000), 3) / best_time(lambda: list(pool.map(work, (10000, 10000))), 5)
    relative = f"{gain:.2f} times one core; the floor {floor_gain:.2f}"
    results.add(
        "A batch on two cores",
        duration(least(benchmark) / (3 * GALLERY)),
        relative,
        "1.8 times, or the floor's",
        gain >= min(1.8, floor_gain),
    )


@pytest.mark.benchmark(group="batches")
def test_python_loop(benchmark, probes, gallery, results):
    benchmark.pedantic(lambda: [compare(probes[0], other).score for other in gallery], rounds=7, warmup_rounds=1)
    extra = (least(benchmark) - best_time(lambda: score_matrix(probes[:1], gallery, workers=1), 7)) / GALLERY
    results.add(
        "A Python loop over compare",
        duration(least(benchmark) / GALLERY),
        f"{duration(extra)} over the batch",
        "within 10 µs",
        extra < 1e-5,
    )


@pytest.mark.benchmark(group="cylinders")
def test_building_cylinders(benchmark, kernel, paper_pair, results):
    benchmark(core_matcher().build_cylinders, paper_pair[0].core)
    target = "about 1 ms" if kernel == _core.available_kernels()[0] else ""
    results.add(f"Building cylinders, {kernel}", duration(least(benchmark)), "", target, least(benchmark) < 1.2e-3)


def test_memory(mates, results):
    largest = max(len(template.to_bytes()) for pair in mates for template in pair)
    results.add(
        "The largest template, with its ridges", f"{largest / 1000:.1f} KB", "", "at most 45", largest <= 45_000
    )
    prints = [template.lean() for pair in mates for template in pair]
    score_matrix(prints[:1], prints)
    count = sum(map(len, prints))
    each, stored = (
        sum(t.core.memory() for t in prints) / count,
        sum(len(t.to_bytes()) for t in prints) / count,
    )
    results.add(
        f"Lean memory, at {count / len(prints):.0f} minutiae a palm",
        f"{each:.1f} B a minutia",
        f"{stored:.1f} B on disk",
        "at most 50",
        each <= 50,
    )


@pytest.mark.benchmark(group="growth with minutiae")
@pytest.mark.parametrize("count", [100, 300, 1000, 3000, 10000])
@pytest.mark.parametrize("case", ["registered strangers", "unregistered strangers", "registered mates"])
def test_growth_with_minutiae(benchmark, case, count, results):
    rng, side = np.random.default_rng(count), (2500 * count) ** 0.5
    a, b = rng.random((2, count, 3)) * (side, side, 2 * np.pi)
    if "mates" in case:
        b[::2] = a[::2] + rng.normal(0, 1, a[::2].shape) * (2, 2, 0.05)
    pose = None if "unregistered" in case else Pose("left", 0, (-side / 2, -side / 2))
    result = benchmark(compare, Template.from_minutiae(a, pose=pose), Template.from_minutiae(b, pose=pose))
    assert result.match == ("mates" in case)
    results.add_point(("Minutiae", case), count, least(benchmark))
