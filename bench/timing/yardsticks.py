"""Builds and runs the two C++ yardsticks: the floor, and the plain matcher."""

import ctypes
import functools
import os
import platform
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bench.timing.results import best_time
from thenar import Parameters
from thenar.matching.comparison import core_matcher

SCALAR = ["-fno-tree-vectorize", *(["-mpopcnt"] if platform.machine() == "x86_64" else [])]
FLAGS = {
    "avx512": ["-mavx512f", "-mavx512vpopcntdq"],
    "avx2": ["-mavx2"],
    "neon": ["-DNEON"],
    "scalar": SCALAR,
}


def build(source, flags):
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "yardstick.so"
        compiler = (
            [os.environ.get("CC", "cc")] if source.endswith(".c") else [os.environ.get("CXX", "c++"), "-std=c++17"]
        )
        words = [*compiler, "-O3", "-shared", "-fPIC", Path(__file__).with_name(source), *flags, "-o", library]
        subprocess.run(words, check=True)
        return ctypes.CDLL(str(library))


def pointer(array):
    return array.ctypes.data_as(ctypes.c_void_p)


@functools.cache
def floor(kernel):
    """A call that does the floor's work some number of times, in the fastest form for the instruction set."""
    library, rng = build("floor.cpp", FLAGS[kernel]), np.random.default_rng(0)
    rows, columns = (rng.integers(2**32, size=shape, dtype=np.uint32) for shape in ((375, 10), (10, 320)))
    expected = np.bitwise_count(rows[:, :, None] ^ columns).sum(1).min(0)

    def run(function, times):
        least = np.zeros(320, np.uint32)
        library.repeat(function, times, pointer(rows), pointer(columns), pointer(least))
        return least

    names = [name for name in (f"{kernel}_plain", f"{kernel}_carry_save") if hasattr(library, name)]
    forms = [functools.partial(run, getattr(library, name)) for name in names]
    assert all(np.array_equal(form(1), expected) for form in forms)
    return min(forms, key=lambda form: best_time(lambda: form(100)))


@functools.cache
def floor_seconds(kernel):
    """Timed once, so that every row of a run counts in the same floor."""
    return best_time(lambda: floor(kernel)(200), 20) / 200


def plain_match(a, b):
    """A call that gives the paper's similarity of two registered templates."""
    function = build("plain.cpp", SCALAR).plain_match
    function.restype = ctypes.c_double
    tables = []
    for template in (a, b):
        indices, words = core_matcher(Parameters("paper")).cylinders(template.core)
        points, pose = template.minutiae[indices], template.pose
        places = np.column_stack([pose.to_palm(points[:, :2]) * (1, -1), (points[:, 2] - pose.rotation) % (2 * np.pi)])
        tables.append(np.hstack([places.view(np.uint64), words]))
    return lambda: function(pointer(tables[0]), len(tables[0]), pointer(tables[1]), len(tables[1]))
