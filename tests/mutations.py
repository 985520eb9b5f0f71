"""Mutation fuzzing of the parsers: whatever the bytes, the only failure allowed is a ThenarError."""

import random

import numpy as np
from random_minutiae import scatter

from thenar import Pose, Template, ThenarError
from thenar.formats.exporting import encode
from thenar.formats.reading import Hints, read_records

LONGEST_MESSAGE = 300
XYT = Hints("m1")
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
    formats = "efs", "iso", "ansi", "xyt", "csv", "json"
    return [encode(template, format, image if format == "efs" else None, False, "m1") for format in formats]


def mutate(content, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(min(len(content), rng.choice([40, 600, 10**7])) + 1)
        piece = rng.choice([*PIECES, rng.randbytes(1), rng.randbytes(1), rng.randbytes(2)])
        content = content[:at] + piece + content[at + rng.choice([len(piece), len(piece), len(piece), 0, 3]) :]
    return content[: rng.randrange(len(content) + 1)] if rng.random() < 0.1 else content


def decode_all(content, hints, pixels=True):
    """Returns how many prints were read. A refusal must be one short line."""
    read = 0
    try:
        for record in read_records(content, hints):
            if record.template:
                record.template(None)
                read += 1
            if record.pixels and pixels:
                image = record.pixels()
                assert image.dtype == np.uint8 and image.ndim >= 2 and image.shape[2:] in ((), (3,))  # grey or RGB
                read += 1
    except ThenarError as error:
        assert len(str(error)) <= LONGEST_MESSAGE and "\n" not in str(error), error
    return read


def fuzz(contents, rounds, seed=0, pixels=True, hints=XYT):
    """Returns how many prints were read."""
    rng = random.Random(seed)
    return sum(decode_all(mutate(rng.choice(contents), rng), hints, pixels) for _ in range(rounds))
