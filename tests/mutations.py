"""Mutation fuzzing of the parsers: whatever the bytes, the only failure allowed is a ThenarError."""

import contextlib
import random

import numpy as np
from constellations import scatter

from thenar import Pose, Template, ThenarError
from thenar.formats.exporting import SUFFIXES, encode
from thenar.formats.reading import read_records

PIECES = [
    b"",
    b"\0",
    b"\xff\xff",
    b"-",
    b"9" * 12,
    b"9" * 5000,
    b"nan",
    b"1e999",
    b"null",
    b"[",
    b"{}",
    b'"',
    b",",
    b"\n",
    b"\x1c",
    b"\x1d",
    b"\x1e",
    b"\x1f",
    b"\xb2",
    b"0",
]


def seeds():
    template = Template.from_minutiae(scatter(1, 6, 30), size=(32, 32), pose=Pose("left", 0, (0, 0)))
    image = np.arange(1024, dtype=np.uint8).reshape(32, 32)
    return [encode(template, format, image if format == "efs" else None, False, "m1") for format in SUFFIXES]


def mutate(content, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(min(len(content), rng.choice([40, 600, 10**7])) + 1)
        piece = rng.choice([*PIECES, rng.randbytes(1), rng.randbytes(1), rng.randbytes(2)])
        content = content[:at] + piece + content[at + rng.choice([len(piece), len(piece), len(piece), 0, 3]) :]
    return content[: rng.randrange(len(content) + 1)] if rng.random() < 0.1 else content


def fuzz(contents, rounds, seed=0, pixels=True):
    """Returns how many prints were read."""
    rng, read = random.Random(seed), 0
    for _ in range(rounds):
        with contextlib.suppress(ThenarError):
            for record in read_records(mutate(rng.choice(contents), rng), "m1"):
                for decode in filter(
                    None, [record.template and (lambda r=record: r.template(None)), pixels and record.pixels]
                ):
                    decode()
                    read += 1
    return read
