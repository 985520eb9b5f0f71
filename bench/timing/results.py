"""How the benchmarks measure, and what they measured, beside their targets and the paper."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass, field

import pytest

from thenar import _core
from thenar.cli.output import columns
from thenar.pictures import figures

# Tables 1 and 2 of Ahmadi and Soleimani, on processors of about 2010.
PUBLISHED = [
    ("Ahmadi and Soleimani, one core", "21 ms", "45 KB"),
    ("Ahmadi and Soleimani, four cores", "6 ms", "45 KB"),
    ("Tariq et al.", "31 ms", "18 KB"),
    ("Cappelli and Ferrara, four cores", "38 ms", "161 KB"),
    ("Chen and Guo", "89 ms", "under 8 KB"),
    ("Jain and Feng", "1,097 ms", "240 KB"),
    ("Dai and Zhou", "5,160 ms", "4,084 KB"),
]


# Linux hands a child its parent's peak in ru_maxrss, so the kernel's own record is read.
PEAK = """
import pathlib, re, sys, thenar
{script}
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
SEARCH = """
gallery = thenar.Gallery(sys.argv[1])
for path in sys.argv[3:]:
    gallery.search(thenar.Template.load(path), exhaustive=sys.argv[2] == "True")
"""


def duration(seconds):
    if seconds >= 0.1:
        return f"{seconds:.2f} s"
    if seconds >= 1e-3:
        return f"{seconds * 1e3:.2f} ms"
    return f"{seconds * 1e6:.1f} µs"


def statistics(benchmark):
    if not benchmark.stats:
        pytest.skip("timing is disabled")
    return benchmark.stats.stats


def least(benchmark):
    """The fastest round, which is the one that the rest of the machine disturbed least."""
    return statistics(benchmark).min


def median(benchmark):
    """For rounds that differ in their work."""
    return statistics(benchmark).median


def seconds_of(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def best_time(call, rounds=30):
    return min(seconds_of(call) for _ in range(rounds))


def in_turns(benchmark, call, other, rounds):
    """Benchmarks `call`, and gives the least time of `other`. They alternate, so a drifting host slows both alike."""
    times = []
    benchmark.pedantic(call, setup=lambda: times.append(seconds_of(other)), rounds=rounds, warmup_rounds=1)
    benchmark.extra_info["other"] = min(times[1:], default=None)
    return benchmark.extra_info["other"]


def peak_memory(script, *arguments, installed=None):
    """In bytes, of a new Python that runs the script, with the Thenar in the folder `installed` or else this one."""
    if sys.platform != "linux":
        pytest.skip("peak memory is read from /proc")
    command = [sys.executable, "-c", PEAK.format(script=script), *map(str, arguments)]
    output = subprocess.check_output(command, env=installed and os.environ | {"PYTHONPATH": str(installed)})
    return int(output.split()[-1]) * 1024


def peak_of_searches(gallery_path, probes, scratch, exhaustive=False, installed=None):
    """It counts what they read of the mapped cache."""
    paths = [scratch / f"{number}.thenar" for number in range(len(probes))]
    for probe, path in zip(probes, paths, strict=True):
        probe.save(path)
    return peak_memory(SEARCH, gallery_path, exhaustive, *paths, installed=installed)


@dataclass
class Results:
    rows: list = field(default_factory=list)
    floors: dict = field(default_factory=dict)
    curves: dict = field(default_factory=dict)

    def add(self, name, measured, relative="", target="", met=True):
        self.rows.append((name, measured, relative, target and f"{target}: {'met' if met else 'MISSED'}"))

    def add_floors(self, name, seconds, floor, most=None):
        self.floors[name] = seconds / floor, most
        self.add(
            name,
            duration(seconds),
            f"{seconds / floor:.1f} floors",
            f"at most {most}" if most else "",
            seconds <= (most or 0) * floor,
        )

    def add_point(self, curve, x, seconds):
        self.curves.setdefault(curve, []).append((x, seconds))

    def table(self):
        heading = (
            f"Thenar {_core.VERSION}, {_core.active_kernel()}, {_core.available_threads()} cores",
            "Measured",
            "",
            "Target",
        )
        paper = [(f"Published: {name}", time, f"{size} a palm", "") for name, time, size in PUBLISHED]
        return [
            *columns([heading, *self.rows, *paper]),
            "The published times come from far older processors.",
        ]

    def plot(self, path):
        figure = figures.new_figure(14, 4.6)
        bars, *lines = figure.subplots(1, 3, width_ratios=(1.2, 1, 1))
        targets = {name: pair for name, pair in self.floors.items() if pair[1]}
        bars.barh(list(targets), [floors for floors, _ in targets.values()], color=figures.BLUE, label="measured")
        bars.plot(
            [most for _, most in targets.values()],
            list(targets),
            "|",
            ms=22,
            mew=3,
            color=figures.ORANGE,
            label="target",
        )
        bars.set(xlabel="Floors", title="Matching, one core")
        bars.invert_yaxis()
        bars.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2, frameon=False, markerscale=0.5)
        for axes, unit, title in zip(lines, ("Minutiae", "Megapixels"), ("Matching", "Extraction"), strict=True):
            for (kind, label), points in self.curves.items():
                if kind == unit:
                    axes.loglog(*zip(*points, strict=True), "o-", label=label)
                    axes.set_xticks([x for x, _ in points], [f"{x:,.0f}" for x, _ in points])
            axes.set(xlabel=unit, ylabel="Seconds", title=f"{title} by size")
            axes.tick_params("x", which="minor", bottom=False, labelbottom=False)
            axes.grid(alpha=0.3)
            axes.legend()
        figures.save(figure, path)
