"""Matching and start-up beside another release, on the same synthetic minutiae.

Usage: python -m bench.timing.beside OTHER_PYTHON, where that Python has the other release installed.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import thenar
from bench.common.sketches import sketch
from thenar import _core

PALMS, COPIES, ROUNDS = 20, 60, 5


def serve():
    """Times each job whose name comes in, in seconds."""
    first, second = ([sketch(index, number, hand="left") for index in range(PALMS)] for number in (1, 2))
    unposed = [sketch(index, 1, False, "left") for index in range(PALMS)]
    copies = [[thenar.Template.from_bytes(one.to_bytes()) for _ in range(COPIES)] for one in second]
    strangers = [
        [row[k * 3 % COPIES + j] for row in copies if row is not copies[k] for j in range(3)] for k in range(PALMS)
    ]
    batches = {
        "registered strangers": (first, strangers),
        "registered mates": (first, copies),
        "unregistered strangers": (unposed, strangers),
    }
    folder = tempfile.TemporaryDirectory()
    files = [Path(folder.name, name) for name in ("a.thenar", "b.thenar")]
    first[0].save(files[0])
    second[0].save(files[1])
    for line in sys.stdin:
        kernel, job = json.loads(line)
        _core.use_kernel(kernel)
        start = time.perf_counter()
        if job in batches:
            rows = zip(*batches[job], strict=True)
            count = sum(thenar.score_matrix([probe], some, workers=1).size for probe, some in rows)
        else:
            subprocess.run(
                [Path(sys.executable).with_name("thenar"), "compare", *files], check=True, capture_output=True
            )
            count = 1
        print((time.perf_counter() - start) / count, flush=True)


def main(other):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([other, __file__], **pipes) as theirs,
        subprocess.Popen([sys.executable, __file__], **pipes) as ours,
    ):

        def seconds(process, *job):
            print(json.dumps(job), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        kernels = [kernel for kernel in _core.available_kernels() if kernel != "scalar"]
        matches = ("registered strangers", "registered mates", "unregistered strangers")
        for job in [(kernel, work) for kernel in kernels for work in matches] + [(kernels[0], "thenar compare")]:
            rounds = [[seconds(process, *job) for process in (theirs, ours)] for _ in range(1 + ROUNDS)]
            before, now = map(min, zip(*rounds[1:], strict=True))
            print(f"{', '.join(job)}: {before * 1e6:,.0f} µs, now {now * 1e6:,.0f} µs; {now / before:.2f} of the time")


if __name__ == "__main__":
    main(sys.argv[1]) if sys.argv[1:] else serve()
