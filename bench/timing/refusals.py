"""How fast, and in how much memory, `thenar inspect` refuses hostile files: python -m bench.timing.refusals

The files are synthetic. Each must be refused within a second and 200 MB, with the start of the process included.
"""

import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_SECONDS, MOST_MEGABYTES = 1.0, 200


def write_files(folder: Path) -> None:
    sys.path.append(str(Path(__file__).parents[2] / "tests"))
    import numpy as np
    import packing

    image = np.zeros((64, 64), np.uint8)
    page = [(image, (9, 0, 0, 9, 0, 0))]
    record = packing.fir_2011([(1, image.tobytes())], (64, 64))
    files = {
        "false size.fir": packing.fir_2011([(1, image.tobytes())], (9000, 9000)),
        "false size.pct": packing.ihead(image, size=(99999999, 99999999)),
        "false size.pdf": packing.pdf(page, stated=(60000, 60000)),
        "billions of bytes.fir": record[:16] + struct.pack(">I", 4 * 10**9) + b"\xff" * 4000,
        "billions of pixels.fir": packing.fir_2011([(1, image.tobytes())], (65535, 65535)),
        "billions of pages.pdf": packing.pdf(page, pages=200).replace(b"/Count 200", b"/Count 2000000000"),
        "100,000 deep.xml": packing.xml("<a>" * 100_000 + "</a>" * 100_000),
        "5,000,000 wide.xml": packing.xml("<a/>" * 5_000_000),
        "10,000 pages.pdf": packing.pdf(page, pages=10_000),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # In a process of their own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, folder], check=True)
        missed = False
        for path in sorted(Path(folder).iterdir()):
            command = [sys.executable, "-m", "thenar", "inspect", path.name]
            child = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)
            message = child.stderr.read().strip()
            _, status, usage = os.wait4(child.pid, 0)
            seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
            missed |= os.waitstatus_to_exitcode(status) != 2 or seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES
            print(f"{seconds:.2f} s of CPU, {megabytes:3.0f} MB: {message}")
    sys.exit(missed)


if __name__ == "__main__":
    write_files(Path(sys.argv[1])) if sys.argv[1:] else main()
