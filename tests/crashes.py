"""Killing a process in the middle of enrolment."""

import random
import subprocess
import sys
import time

import numpy as np

from thenar import Gallery, Template

ENROL = """
import itertools, sys, numpy, thenar
gallery = thenar.Gallery(sys.argv[1])
for k in itertools.count(int(sys.argv[2])):
    gallery.enroll(str(k), thenar.Template.from_minutiae(numpy.random.default_rng(k).random((200, 3)) * (700, 700, 6)))
    print(k, flush=True)
"""


def print_of(k):
    return Template.from_minutiae(np.random.default_rng(k).random((200, 3)) * (700, 700, 6))


def start_enrolling(path, first):
    return subprocess.Popen([sys.executable, "-c", ENROL, path, str(first)], stdout=subprocess.PIPE, text=True)


def kill_enrolments(path, kills):
    """Returns how many enrolments were acknowledged, and how many of those cannot be found."""
    rng, acknowledged, lost = random.Random(0), [], 0
    for kill in range(kills):
        with start_enrolling(path, 100_000 * kill) as process:
            first = process.stdout.readline()
            time.sleep(rng.uniform(0, 0.05))
            process.kill()
            latest = list(map(int, (first + process.stdout.read()).split()))
        acknowledged += latest
        lost += sum(Gallery(path).search(print_of(k), 1)[0].identity != str(k) for k in latest[-2:])
    gallery = Gallery(path)
    assert gallery.check() == []
    stored = {int(row.identity): gallery.template(row.print) for row in gallery.prints()}
    return len(acknowledged), lost + sum(stored.get(k) != print_of(k) for k in acknowledged)
