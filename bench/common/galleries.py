"""Large galleries, and probes with their mates' identities. A gallery is built once, and then stays in its folder."""

import functools

import numpy as np

import thenar
from bench.accuracy.real_marks import LOWER_FROM, UPPER_TO, mated_marks, turns_and_scales
from bench.common.discs import grey, palm_discs
from bench.common.real_data import ALL_FINGER_SETS, fingers, identity, palm_pair
from bench.common.sketches import SEED, Dealer, sketch, turned_fragment
from bench.common.templates import read_all
from bench.fitting.earlier_templates import SYNTHETIC, group_sources, synthetic_pairs
from thenar.base.parallel import chunks
from thenar.training.forms import tiling

MATES, MODELS = 600, 500  # sketches that are enrolled, and others from which the strangers are dealt
BATCH = 20_000
# Real minutiae cluster, and so agree by chance more often than scattered ones. Moving them in groups keeps that.
GROUP, GROUP_REACH = 100, 20  # px
PARTS = {"tuning": SYNTHETIC["tuning"], "held-out": (9300, 108)}  # a seed, and how many palms are cut
PART_MODELS = 8  # of those, from whose parts the strangers are dealt
TILINGS, TILES = 60, 4  # of real fingers; and how many along each side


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
    return Dealer([template for template, _ in real_fingers("tuning")], reach)


@functools.cache
def rolled_fingers():
    return list(filter(None, read_all(fingers("sd4"))))


@functools.cache
def ridged_palms():
    """Extracted synthetic palms, and real rolled fingers laid side by side to the size of one."""
    rng = np.random.default_rng(SEED)
    extracted = read_all([image for _, image in group_sources("synthetic", "tuning")])
    return [*extracted, *(tiling(rolled_fingers(), TILES, rng) for _ in range(TILINGS))]


def grouped_dealer(models):
    return Dealer(models, GROUP_REACH, GROUP)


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


def sketches():
    return [(str(k), sketch(k, 1)) for k in range(MATES)]


def palm_gallery(folder, size):
    return fill(folder / f"palms-{size}.db", size, palm_dealer, sketches)


def ridged_gallery(folder, size):
    """The real palm's first impression and the sketches, among palms that have ridges."""

    def mates():
        return [("real", *read_all(palm_pair()[:1])), *sketches()]

    return fill(folder / f"ridged-{size}.db", size, lambda: grouped_dealer(ridged_palms()), mates)


def parts_of(first, second, overlap):
    """Both ways across: a part of each image, such that the two share a band of about `overlap` px."""
    rows, columns = np.array(first.shape) // 2
    reach = overlap // 2
    yield first[: rows + reach], second[rows - reach :]
    yield first[:, : columns + reach], second[:, columns - reach :]


def parts_gallery(folder, size, part="held-out"):
    """Parts of extracted synthetic palms, and the real palm's lower part. Returns it, and the parts that meet them."""
    pairs = synthetic_pairs(*PARTS[part])
    # One cut of each palm, since the part from its other cut would be found in the mate's place.
    cut = [read_all(list(parts_of(*pair, 400))[number % 2]) for number, pair in enumerate(pairs[PART_MODELS:])]
    first, second = map(grey, palm_pair())
    real, *uppers = read_all([first[LOWER_FROM[1] :], *(second[:row] for row in UPPER_TO)])
    mates = [("real", real), *((str(number), enrolled) for number, (enrolled, _) in enumerate(cut) if enrolled)]
    trials = [(probe, str(number)) for number, (enrolled, probe) in enumerate(cut) if enrolled and probe]

    def dealer():
        sources = [image for pair in pairs[:PART_MODELS] for both in parts_of(*pair, 400) for image in both]
        return grouped_dealer(list(filter(None, read_all(sources))))

    gallery = fill(folder / f"parts-{part}-{size}.db", size, dealer, lambda: mates)
    return gallery, trials + [(upper, "real") for upper in uppers]


def sure_marks():
    return {name: images for name, images in mated_marks().items() if name != "G005"}


def rolled_gallery(folder, size):
    """The real marks' prints, among rolled fingers."""

    def mates():
        return [(name, *read_all([print_])) for name, (_, print_) in sure_marks().items()]

    return fill(folder / f"rolled-{size}.db", size, lambda: grouped_dealer(rolled_fingers()), mates)


def real_marks():
    """Each at every turn and scale."""
    views = ((name, read_all(turns_and_scales(image), mark=True)) for name, (image, _) in sure_marks().items())
    return [(view, name) for name, some in views for view in some]


def finger_gallery(folder, size):
    """Real held-out fingers, among the real tuning fingers, each repeated with its minutiae moved by a pixel or two."""
    held_out = real_fingers("held-out")
    enrolled = {name: one for one, name in reversed(held_out)}
    gallery = fill(folder / f"fingers-{size}.db", size, lambda: finger_dealer(reach=2), enrolled.items)
    return gallery, [(one, name) for one, name in held_out if one is not enrolled[name]]


def spread_over(trials, count):
    return [trials[number * len(trials) // count] for number in range(count)]


def whole_palms(count):
    return [(sketch(index, 2), str(index)) for index in range(count)]


def fragments(count):
    rng = np.random.default_rng(SEED)
    return [(turned_fragment(probe, rng), mate) for probe, mate in whole_palms(count)]


def half_palms(count):
    rng = np.random.default_rng(SEED)
    return [(turned_fragment(probe, rng, len(probe) // 2), mate) for probe, mate in whole_palms(count)]


def sparse_palms(count):
    """Left ones, since the ridged strangers are. Each has from a quarter to a half of its minutiae, the best."""
    rng = np.random.default_rng(SEED)
    lefts = [(probe, mate) for probe, mate in whole_palms(2 * count) if probe.pose.hand == "left"]
    return [(best_of(probe, rng.uniform(0.25, 0.5)), mate) for probe, mate in lefts]


def best_of(palm, share):
    best = np.argsort(palm.qualities, kind="stable")[-int(share * len(palm)) :]
    return thenar.Template.from_minutiae(palm.minutiae[best], qualities=palm.qualities[best], pose=palm.pose)


def discs(count, mark=False):
    """From the second real impression, for the first. The screen was tuned on those from the first."""
    pair = [grey(path) for path in palm_pair()]
    probes = read_all([image for image, _ in palm_discs(pair, 1, 250, count, 3)], mark)
    return [(probe, "real") for probe in probes if probe]
