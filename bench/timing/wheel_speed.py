"""Times this installation and another, such as a wheel's, in turns.

Usage: python -m bench.timing.wheel_speed OTHER_PYTHON
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import thenar
from bench.timing.yardsticks import best_time
from thenar.synthesis import Palm
from thenar.synthesis.sketch import Sketch

TURNS = 6


def measure(image):
    probes, references = ([Sketch(1, 2 * k).template(number) for k in range(30)] for number in (1, 2))
    matching = best_time(lambda: thenar.score_matrix(probes, references, workers=1), 15)
    print(matching, best_time(lambda: thenar.extract(image), 5))


def main(other):
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(Palm(1, 0).impression(1).image).save(image := Path(folder, "palm.png"))
        commands = [[python, __file__, "--measure", image] for python in (sys.executable, other)]
        times = [[subprocess.check_output(command).split() for command in commands] for _ in range(TURNS)]
    own, others = np.array(times, float).min(0)
    print("The other takes {:.2f} times as long to match, and {:.2f} times to extract".format(*others / own))


if __name__ == "__main__":
    (measure if sys.argv[1] == "--measure" else main)(sys.argv[-1])
