"""Runs the jobs of test_beside.py, in whichever Thenar it imports. So it uses only the names in the manual.

Its arguments are the folder of inputs, and an empty one to work in. Each line that comes in names a job. The answer is
the number of operations that the job did, and how many of them matched.
"""

import functools
import itertools
import json
import pickle
import sqlite3
import subprocess
import sys
import warnings
from pathlib import Path

import thenar

warnings.simplefilter("ignore")  # of old templates, as the sketches are

INPUTS, SCRATCH = map(Path, sys.argv[1:])
NUMBERS = itertools.count()
THRESHOLD = 60


@functools.cache
def templates(name):
    return [thenar.Template.from_bytes(content) for content in pickle.loads((INPUTS / name).read_bytes())]


def enrolled(name, count):
    gallery = thenar.Gallery(SCRATCH / f"{next(NUMBERS)}.db")
    gallery.enroll_many((str(number), template) for number, template in enumerate(templates(name)[:count]))
    return gallery


kept_gallery = functools.cache(enrolled)


def compare(probes, references):
    pairs = list(zip(templates(probes), templates(references), strict=False)) * 20
    return [thenar.compare(*pair).match for pair in pairs]


def score_matrix(probes, references):
    return (thenar.score_matrix(templates(probes), templates(references)[-300:], workers=1) >= THRESHOLD).ravel()


def search(probes, references, count):
    gallery = kept_gallery(references, count)
    return [gallery.search(probe)[0].match for probe in templates(probes)]


def enroll_many(references, count):
    with enrolled(references, count) as gallery:
        return [False] * len(gallery)


def enroll(references, count):
    with thenar.Gallery(SCRATCH / f"{next(NUMBERS)}.db") as gallery:
        for number, template in enumerate(templates(references)[:count]):
            gallery.enroll(str(number), template)
        return [False] * len(gallery)


def extract():
    return [thenar.compare(thenar.extract(INPUTS / "palm.png"), templates("palms")[0]).match]


def command(*words):
    return [subprocess.run([sys.executable, "-m", "thenar", *words], cwd=INPUTS, capture_output=True).returncode == 0]


opened = functools.cache(thenar.Gallery)


def search_in(path, probes, number):
    """For a gallery that is there already."""
    return [opened(path).search(templates(probes)[number])[0].match]


def copy(path, twin):
    """Copies what the twin lacks. It reads the store's table itself, since the gallery may be of a later format."""
    query = "SELECT identity, template FROM vault ORDER BY rowid LIMIT -1 OFFSET ?"
    with thenar.Gallery(twin) as gallery:
        rows = sqlite3.connect(path).execute(query, [len(gallery)])
        while some := rows.fetchmany(10_000):
            gallery.enroll_many((identity.decode(), thenar.Template.from_bytes(content)) for identity, content in some)
    return []


JOBS = {
    job.__name__: job for job in (compare, score_matrix, search, search_in, enroll_many, enroll, extract, command, copy)
}

print(thenar.__file__, flush=True)
for line in sys.stdin:
    name, *arguments = json.loads(line)
    matches = JOBS[name](*arguments)
    print(len(matches), sum(matches), flush=True)
