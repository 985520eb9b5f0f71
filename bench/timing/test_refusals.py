"""How fast, and in how much memory, the whole of `thenar inspect` refuses synthetic hostile files."""

import struct
import subprocess
import sys

import numpy as np
import packing
import pytest

from bench.timing.results import duration, least, peak_memory

IMAGE = np.zeros((64, 64), np.uint8)
VIEWS = [(1, IMAGE.tobytes())]
PAGE = [(IMAGE, (9, 0, 0, 9, 0, 0))]
FILES = {
    "false size.fir": lambda: packing.fir_2011(VIEWS, (9000, 9000)),
    "false size.pct": lambda: packing.ihead(IMAGE, size=(99999999, 99999999)),
    "false size.pdf": lambda: packing.pdf(PAGE, stated=(60000, 60000)),
    "billions of bytes.fir": lambda: (
        packing.fir_2011(VIEWS, (64, 64))[:16] + struct.pack(">I", 4 * 10**9) + b"\xff" * 4000
    ),
    "billions of pixels.fir": lambda: packing.fir_2011(VIEWS, (65535, 65535)),
    "billions of pages.pdf": lambda: packing.pdf(PAGE, pages=200).replace(b"/Count 200", b"/Count 2000000000"),
    "100,000 deep.xml": lambda: packing.xml("<a>" * 100_000 + "</a>" * 100_000),
    "5,000,000 wide.xml": lambda: packing.xml("<a/>" * 5_000_000),
    "10,000 pages.pdf": lambda: packing.pdf(PAGE, pages=10_000),
}
COMMAND = """
import contextlib, runpy
with contextlib.suppress(SystemExit):
    runpy.run_module("thenar", run_name="__main__")
"""


@pytest.mark.benchmark(group="refusals")
@pytest.mark.parametrize("name", FILES)
def test_refusal(benchmark, name, results, tmp_path):
    path = tmp_path / name
    path.write_bytes(FILES[name]())
    command = [sys.executable, "-m", "thenar", "inspect", path]
    assert benchmark.pedantic(subprocess.run, (command,), {"capture_output": True}, rounds=3).returncode == 2
    peak = peak_memory(COMMAND, "inspect", path)
    met = least(benchmark) <= 1 and peak <= 200e6
    results.add(f"Refusing {name}", duration(least(benchmark)), f"peak {peak / 1e6:.0f} MB", "1 s and 200 MB", met)
