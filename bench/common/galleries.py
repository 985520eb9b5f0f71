"""Large galleries, and probes with their mates' identities. A gallery is built once, and then stays in its folder."""

import functools

import numpy as np

import thenar
from bench.common.discs import grey, palm_discs
from bench.common.real_data import ALL_FINGER_SETS, fingers, identity, palm_pair
from bench.common.sketches import SEED, Dealer, sketch, turned_fragment
from bench.common.templates import read_all
from thenar.base.parallel import chunks

MATES, MODELS = 600, 500  # sketches that are enrolled, and others from which the strangers are dealt
BATCH = 20_000


@functools.cache
def palm_dealer():
    return Dealer([sketch(MATES + index, 1) for index in range(MODELS)], reach=48)


def small_print(index, impression):
    """A finger's worth of a sketch, from the same skin for every impression."""
    palm = sketch(index, impression)
    distances = np.linalg.norm(palm.pose.to_palm(palm.minutiae[:, :2]) - (0, -400), axis=1)
    return thenar.Template.from_minutiae(palm.minutiae[np.argsort(distances)[:45]])


@functools.cache
def small_dealer():
    return Dealer([small_print(MATES + index, 1) for index in range(MODELS)], reach=48)


@functools.cache
def real_fingers(part):
    """Each readable print's template, and its identity."""
    paths = [path for name in ALL_FINGER_SETS for path in fingers(name, part)]
    return [(template, identity(path)) for template, path in zip(read_all(paths), paths, strict=True) if template]


def finger_dealer(reach):
    return Dealer([template.lean() for template, _ in real_fingers("tuning")], reach)


def strangers(dealer, numbers):
    return [(f"stranger {number}", dealer.deal(number)) for number in numbers]


def fill(path, size, make_dealer, make_mates):
    """Brings the gallery up to `size`, starting with the identities and templates that `make_mates` gives."""
    gallery = thenar.Gallery(path)
    if not len(gallery):
        gallery.enroll_many(make_mates())
    if missing := range(len(gallery), size):
        dealer = make_dealer()
        for numbers in chunks(missing, BATCH):
            gallery.enroll_many(strangers(dealer, numbers))
    return gallery


def palm_gallery(folder, size):
    return fill(folder / f"palms-{size}.db", size, palm_dealer, lambda: [(str(k), sketch(k, 1)) for k in range(MATES)])


def with_real_palms(gallery):
    gallery.enroll_many(zip(("real 0", "real 1"), read_all(palm_pair()), strict=True))
    return gallery


def finger_gallery(folder, size):
    """Real held-out fingers, among the real tuning fingers, each repeated with its minutiae moved by a pixel or two."""
    held_out = real_fingers("held-out")
    enrolled = {name: one for one, name in reversed(held_out)}
    gallery = fill(folder / f"fingers-{size}.db", size, lambda: finger_dealer(reach=2), enrolled.items)
    return gallery, [(one, name) for one, name in held_out if one is not enrolled[name]]


def whole_palms(count):
    return [(sketch(index, 2), str(index)) for index in range(count)]


def fragments(count):
    rng = np.random.default_rng(SEED)
    return [(turned_fragment(probe, rng), mate) for probe, mate in whole_palms(count)]


def discs(count, mark=False):
    """From each real impression, for the other. The seed is not the one that the screen was tuned with."""
    pair = [grey(path) for path in palm_pair()]
    cut = [(image, f"real {1 - side}") for side in (0, 1) for image, _ in palm_discs(pair, side, 250, count // 2, 2)]
    probes = read_all([image for image, _ in cut], mark)
    return [(probe, mate) for probe, (_, mate) in zip(probes, cut, strict=True) if probe]
