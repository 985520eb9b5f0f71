"""How well slaps and cards are split: python -m bench.accuracy.slaps tuning|held-out

The fingers are real, and the layouts synthetic: each person's MINEX fingers are laid out as slaps that lean and may
touch. A card adds two rows of CrossMatch fingers in printed boxes. Each layout is split upright, at the three other
quarter turns, and at one angle drawn at random.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from bench.common import real_data
from thenar.extraction.inputs import list_prints
from thenar.formats.images import encode_png
from thenar.formats.transaction import write_record
from thenar.model.positions import LEFT_SLAP, RIGHT_SLAP, SLAPS
from thenar.synthesis import Palm

DROPS = np.array([170, 0, 70, 330])  # px below the middle finger, from the index finger to the little one
Placed = list[tuple[int, complex]]  # each finger's position and centre


def press(sheet: np.ndarray, finger: np.ndarray, centre: complex, degrees: float = 0) -> None:
    turned = Image.fromarray(finger).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    layer = Image.new("L", sheet.shape[::-1], 255)
    layer.paste(turned, (round(centre.real - turned.width / 2), round(centre.imag - turned.height / 2)))
    np.minimum(sheet, np.asarray(layer), out=sheet)


def slap(fingers: list[np.ndarray], position: int, lean: float = 0, gap: float = 50) -> tuple[np.ndarray, Placed]:
    """From four fingers, left to right, `gap` px apart. They lean counter-clockwise, by degrees."""
    widths = np.array([finger.shape[1] for finger in fingers])
    across = np.cumsum(widths + gap) - widths / 2
    places = across + 1j * (DROPS if position == RIGHT_SLAP else DROPS[::-1])
    places = (places - places.mean()) * np.exp(-1j * np.radians(lean)) + (800 + 500j)
    sheet = np.full((1000, 1600), 255, np.uint8)
    for finger, place in zip(fingers, places, strict=True):
        press(sheet, finger, place, lean)
    return sheet, list(zip(SLAPS[position], places, strict=True))


def card(rolled: list[np.ndarray], slaps: list[tuple[np.ndarray, Placed]]) -> tuple[np.ndarray, Placed]:
    """Ten fingers in two rows of boxes, and below them the left slap, the first of each row again, and the right."""
    form = Image.new("L", (4000, 2700), 255)
    pen = ImageDraw.Draw(form)
    pen.text((60, 40), "LAST NAME   FIRST NAME   DATE OF BIRTH   SIGNATURE OF OFFICIAL", 0, font_size=70)
    placed = []
    for number in range(10):
        left, top = 800 * (number % 5), 200 + 750 * (number // 5)
        pen.rectangle((left, top, left + 800, top + 750), outline=0, width=4)
        pen.text((left + 20, top + 700), f"{number + 1}. FINGER", 0, font_size=36)
        placed.append((number + 1, complex(left + 400, top + 360)))
    sheet = np.array(form)
    placed += [(6, 1780 + 2250j), (1, 2220 + 2250j)]
    for position, centre in placed:
        press(sheet, rolled[position - 1], centre)
    for (image, own), centre in zip(slaps, (800 + 2200j, 3200 + 2200j), strict=True):
        press(sheet, image, centre)
        placed += [(position, place + centre - (800 + 500j)) for position, place in own]
    return sheet, placed


def turned(image: np.ndarray, placed: Placed, degrees: float) -> tuple[np.ndarray, Placed]:
    """Counter-clockwise, on a sheet that holds all of it."""
    paper = int(np.median(image))
    sheet = np.asarray(Image.fromarray(image).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=paper))
    before, after = (complex(*one.shape[::-1]) / 2 for one in (image, sheet))
    turn = np.exp(-1j * np.radians(degrees))
    return sheet, [(position, (place - before) * turn + after) for position, place in placed]


def emptied(image: np.ndarray, placed: Placed, position: int) -> tuple[np.ndarray, Placed]:
    """A card from `card`, without one of its rolled prints."""
    left, top = 800 * ((position - 1) % 5), 200 + 750 * ((position - 1) // 5)
    sheet = image.copy()
    sheet[top + 5 : top + 695, left + 5 : left + 795] = 255
    return sheet, placed[: position - 1] + placed[position:]


def as_record(image: np.ndarray, position: int) -> bytes:
    fields = {2: 1, 6: image.shape[1], 7: image.shape[0], 8: 1, 9: 500, 10: 500, 13: position, 999: encode_png(image)}
    return write_record(1, {2: "0500", 3: [(1, 1), (14, 1)]}) + write_record(14, fields)


def tally(source: bytes | np.ndarray, placed: Placed) -> Counter[str]:
    """A finger is found if a box holds its centre, and no other finger's."""
    counts = Counter(fingers=len(placed))
    unfound = list(placed)
    for one in list_prints(source, ppi=500)[1:]:
        left, top, width, height = one.box
        held = [pair for pair in placed if 0 <= pair[1].real - left < width and 0 <= pair[1].imag - top < height]
        if len(held) != 1 or held[0] not in unfound:
            counts["other boxes"] += 1
            continue
        unfound.remove(held[0])
        counts["found"] += 1
        counts["named" if one.position == held[0][0] else "misnamed" if one.position else "unnamed"] += 1
    return counts


def trimmed(path: Path, most: tuple[int, int]) -> np.ndarray:
    """The finger on white, within an oval of at most this width and height."""
    image = np.asarray(Image.open(path).convert("L"), float)
    image = (image * 255 / np.quantile(image, 0.9)).clip(0, 255)
    rows, columns = np.nonzero(image < np.quantile(image, 0.3))
    (left, right), (top, bottom) = np.quantile([columns, rows], [0.01, 0.99], axis=1).T.astype(int)
    spare = max(right - left - most[0], 0) // 2
    image = image[top : min(bottom, top + most[1]), left + spare : right - spare]
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in image.shape), indexing="ij")
    return np.where(np.abs(x) ** 2.5 + np.abs(y) ** 2.5 < 1, image, 255).astype(np.uint8)


def main(part: str) -> None:
    plain, rolls = real_data.fingers("minex", part), real_data.fingers("crossmatch", part)
    rng = np.random.default_rng(1)
    angles = np.random.default_rng(2)
    totals = defaultdict[tuple[str, str], Counter[str]](Counter)

    def measure(name: str, image: np.ndarray, placed: Placed, position: int | None = None) -> None:
        quarters = [("quarter turns", degrees) for degrees in (90, 180, 270)]
        for lie, degrees in [("upright", 0), *quarters, ("any angle", angles.uniform(0, 360))]:
            sheet, places = turned(image, placed, degrees)
            totals[name, lie] += tally(as_record(sheet, position) if position else sheet, places)

    for number, person in enumerate(sorted(set(map(real_data.person, plain)))):
        paths = {int(path.name.split("_")[1]): path for path in plain if real_data.person(path) == person}
        slaps = []
        for position in (LEFT_SLAP, RIGHT_SLAP):
            fingers = [trimmed(paths[code], (320, 520)) for code in SLAPS[position]]
            image, placed = slap(fingers, position, rng.uniform(-20, 20), rng.uniform(-10, 70))
            measure("slap in a record", image, placed, position)
            measure("slap as an image", image, placed)
            slaps.append((image, placed))
        if number % 2 == 0:
            whole = card([trimmed(path, (400, 600)) for path in rng.choice(rolls, 10)], slaps)
            measure("card", *whole)
            measure("card with an empty box", *emptied(*whole, angles.integers(1, 11)))
    for (name, lie), counts in totals.items():
        print(f"{name}, {lie}: {dict(counts)}")
    palms = (Palm(6 if part == "tuning" else 7, index) for index in range(5))
    images = (palm.impression(1, kind).image for palm in palms for kind in ("palm", "full", "upper", "lower"))
    cut = [len(list_prints(image, ppi=500)) > 1 for image in images]
    print(f"synthetic palms: {sum(cut)} of {len(cut)} cut")


if __name__ == "__main__":
    main(sys.argv[1])
