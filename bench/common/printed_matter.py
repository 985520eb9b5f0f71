"""Synthetic scans, at 500 ppi, of surfaces that hold no skin. Keep them out of training: they test what it never saw.

Each kind draws its darkness, from 0 to 1, given the period in px of its finest regular detail.
"""

import functools
import string
import zlib
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageFont

SIDE = 900
PERIODS = (9.3, 7.2, 12.5)  # px, for each variant in turn; ridges are about 9.5 px apart
Y, X = np.indices((SIDE, SIDE), np.float32)
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
ALPHABETS = {
    "latin": string.ascii_lowercase + "aeeinorst",
    "capitals": string.ascii_uppercase + "AEEINORST",
    "digits": string.digits,
    "greek": [chr(code) for code in range(0x3B1, 0x3CA)],
    "cyrillic": [chr(code) for code in range(0x430, 0x450)],
    "hebrew": [chr(code) for code in range(0x5D0, 0x5EB)],
    "georgian": [chr(code) for code in range(0x10D0, 0x10F1)],
    # Letters that join on both sides. Unicode follows each with its final, initial and medial shapes.
    "arabic": [chr(code) for code in (*range(0xFE95, 0xFEA9, 4), *range(0xFEB1, 0xFEED, 4), 0xFE8F, 0xFEF1)],
}


def blank():
    return np.zeros((SIDE, SIDE), np.float32)


def noise(rng, width, height=None):
    """Smooth noise of about unit deviation, with features of that size in px."""
    shape = (int(SIDE / (height or width)) + 2, int(SIDE / width) + 2)
    return cv2.resize(rng.standard_normal(shape, np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def lines(cycles, cover):
    """A soft-edged line at each whole number of `cycles`, filling the share `cover` of the period."""
    return np.clip(0.5 + 8 * (cover / 2 - np.abs(cycles - np.rint(cycles))), 0, 1)


def paste(sheet, piece, x, y):
    window = sheet[y : y + piece.shape[0], x : x + piece.shape[1]]
    np.maximum(window, piece[: window.shape[0], : window.shape[1]], out=window)


def spell(rng, script):
    letters = [str(letter) for letter in rng.choice(list(ALPHABETS[script]), rng.integers(2, 9))]
    if script == "arabic":  # joined here, left to right, as Pillow shapes text only where it has Raqm
        shapes = [1] + [3] * (len(letters) - 2) + [2]
        letters = [chr(ord(letter) + shape) for letter, shape in zip(letters, shapes, strict=True)]
    return "".join(letters)


def vocabulary(rng, script, size, face="DejaVuSans", count=24):
    """Pictures of made-up words on one baseline. Pasting them is far quicker than setting a page."""
    font = ImageFont.truetype(FONTS / f"{face}.ttf", size, layout_engine=ImageFont.Layout.BASIC)
    words = []
    for _ in range(count):
        mask, (_, top) = font.getmask2(spell(rng, script), "L")
        word = np.array(mask, np.float32).reshape(mask.size[::-1]) / 255
        words.append(np.pad(word, ((max(top, 0), 0), (0, round(size / 3)))))
    return words


def write(rng, sheet, words, leading):
    for y in np.arange(0, len(sheet) - leading, leading):
        x = 0
        for choice in rng.integers(len(words), size=sheet.shape[1] // 8):
            if x + words[choice].shape[1] > sheet.shape[1]:
                break
            paste(sheet, words[choice], x, round(y))
            x += words[choice].shape[1]


def form(rng, period):
    """A heading, a notice and ruled fields, around an empty box for a finger."""
    sheet = blank()
    size = round(3.2 * period)  # which sets upright strokes one period apart
    heading = vocabulary(rng, "capitals", 1.4 * size, "DejaVuSans-Bold", count=6)
    labels = vocabulary(rng, "capitals", 0.7 * size, count=10)
    body = vocabulary(rng, "latin", size, "DejaVuSerif")
    write(rng, sheet[10:80, 30:-20], heading, 60)
    write(rng, sheet[75:215, 30:-20], body, 1.1 * size)
    write(rng, sheet[720:, 30:-20], body, 1.1 * size)
    for top in range(210, 710, 100):
        for left, right in ((25, 215), (685, 875)):
            cv2.rectangle(sheet, (left, top), (right, top + 100), 1, 3)
            write(rng, sheet[top + 5 : top + 75, left + 8 : right], labels, 0.8 * size)
            sheet[top + 75 : top + 100, left:right:20] = 1
    cv2.rectangle(sheet, (215, 210), (685, 710), 1, 4)
    return 0.9 * sheet


def prose(script, rng, period):
    sheet = blank()
    size = round(3.2 * period)
    words = vocabulary(rng, script, size, rng.choice(["DejaVuSans", "DejaVuSans-Bold"]))
    write(rng, sheet[20:, 25:-15], words, 1.15 * size)
    return 0.85 * sheet


def barcodes(rng, period):
    """Labels whose bars and gaps are one to four modules wide, with digits beneath."""
    sheet = blank()
    digits = vocabulary(rng, "digits", 34, "DejaVuSansMono", count=8)
    for top in range(20, SIDE - 200, 220):
        for left in (25, 470):
            widths = rng.choice([1, 2, 3, 4], 130, p=[0.55, 0.27, 0.12, 0.06])
            edges = np.cumsum(widths) * period / 2
            sheet[top : top + 160, left : left + 400] = np.searchsorted(edges, np.arange(400)) % 2
            write(rng, sheet[top + 160 : top + 210, left + 20 : left + 400], digits, 45)
    return 0.9 * sheet


def matrix_codes(rng, period):
    """QR codes, with their three finder squares, and stacked codes like PDF417."""
    sheet = blank()
    count = round(400 / (period * 0.7))
    rings = np.abs(np.indices((9, 9)) - 4).max(axis=0)
    finder = np.isin(rings, (0, 1, 3))
    for x, y in ((30, 30), (470, 470)):
        modules = rng.integers(2, size=(count, count)).astype(np.float32)
        modules[:8, :8] = finder[1:, 1:]
        modules[:8, -8:] = finder[1:, :-1]
        modules[-8:, :8] = finder[:-1, 1:]
        paste(sheet, cv2.resize(modules, (400, 400), interpolation=cv2.INTER_NEAREST), x, y)
    for x, y in ((470, 30), (30, 470)):
        modules = (np.cumsum(rng.random((count // 2, 3 * count // 2)) < 0.6, axis=1) % 2).astype(np.float32)
        modules[:, :12] = [1, 1, 1, 1, 1, 1, 0, 1, 0, 1, 0, 0]
        modules[:, -12:] = [1, 1, 1, 1, 1, 0, 1, 0, 0, 1, 0, 1]
        paste(sheet, cv2.resize(modules, (400, 400), interpolation=cv2.INTER_NEAREST), x, y)
    return 0.9 * sheet


def guilloche(rng, period):
    """A rosette: bands of lobed rings, in which two families of waves cross, between bands of one family."""
    x, y = rng.uniform(350, 550, 2).tolist()
    radius, angle = cv2.cartToPolar(X - x, Y - y)
    lobes = int(rng.integers(6, 13))
    lobed = radius * (1 + 0.06 * np.cos(lobes * angle))
    swing = 0.035 * radius * np.sin(3 * lobes * angle)
    first = lines((lobed + swing) / period, 0.33)
    second = lines((lobed - swing) / period, 0.33) * lines(lobed / 210, 0.55)
    return 0.55 * np.maximum(first, second)


def engraving(rng, period):
    """Waves that swell and thin to give shading, cross-hatched in the shadows, as on a banknote."""
    tilt = float(rng.uniform(-0.4, 0.4))
    shade = noise(rng, 130)
    height = Y + tilt * X + 14 * np.sin(X / float(rng.uniform(25, 50)) + Y / 170) + 14 * noise(rng, 260)
    waves = lines(height / period, np.clip(0.4 + 0.14 * shade, 0.12, 0.75))
    hatching = lines((X - 0.6 * height) / (1.2 * period), 0.3) * np.clip(3 * (shade - 0.7), 0, 1)
    return 0.6 * np.maximum(waves, hatching)


def microprint(rng, period):
    """One phrase repeated in wavy rows, a period apart."""
    enlargement = 4
    phrase = np.hstack(
        [
            np.pad(word, ((0, 100), (0, 0)))[: round(enlargement * period)]
            for word in vocabulary(rng, "capitals", enlargement * period * 0.95, "DejaVuSans-Bold", count=4)
        ]
    )
    row = cv2.resize(phrase, None, fx=2 / enlargement, fy=2 / enlargement, interpolation=cv2.INTER_AREA)
    height = 2 * (Y + 18 * np.sin(X / float(rng.uniform(50, 90))))
    stagger = 37 * np.floor(height / len(row))
    return 0.7 * cv2.remap(row, 2 * X + stagger, height, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def graph_paper(rng, period):
    """Every fifth rule is heavier. Half-millimetre paper has the period of ridges, and millimetre paper twice that."""
    pitch = period if period < 10 else 1.6 * period
    steps = np.arange(SIDE, dtype=np.float32) + float(rng.uniform(0, 50))
    rules = np.maximum(0.35 * lines(steps / pitch, 2.2 / pitch), 0.6 * (steps % (5 * pitch) < 3))
    return np.maximum.outer(rules, rules) * (1 + 0.1 * noise(rng, 60))


def woven(rng, period):
    """Uneven threads, in a twill whose ribs are a period apart or, where coarse, a plain weave."""
    repeat, pitch = (3, period * 0.47) if period < 10 else (2, period * 0.8)
    across = (X + 3 * noise(rng, 150) + 0.5 * noise(rng, 14, 60)) / pitch
    down = (Y + 3 * noise(rng, 150) + 0.5 * noise(rng, 60, 14)) / pitch
    weft_on_top = (across.astype(np.int16) + down.astype(np.int16)) % repeat == 0
    warp = np.abs(np.sin(np.pi * across)) * (0.45 + 0.08 * noise(rng, pitch, 90))
    weft = np.abs(np.sin(np.pi * down)) * (0.9 + 0.1 * noise(rng, 90, pitch))
    return 0.55 - 0.5 * np.where(weft_on_top, weft, warp) + 0.04 * noise(rng, 2.5)


def knitted(rng, period):
    """Stocking stitch: stretched columns of Vs, whose legs are a period apart."""
    across = (X + 7 * noise(rng, 200) + 0.7 * noise(rng, 18)) / (2 * period)
    down = (Y + 5 * noise(rng, 200) + 0.9 * noise(rng, 18)) / (1.4 * period)
    from_middle = np.abs(across - np.rint(across))
    legs = np.sqrt(np.abs(np.sin(2 * np.pi * from_middle)))
    loops = np.abs(np.sin(np.pi * (down + 2.2 * from_middle)))
    return 0.62 - legs * (0.18 + 0.36 * loops) * (1 + 0.12 * noise(rng, period)) + 0.04 * noise(rng, 2.5)


def wood(rng, period):
    """A plank cut aslant through uneven growth rings, with a knot and pores."""
    x, y, knot_x, knot_y = rng.uniform(200, 700, 4).tolist()
    knot = np.exp(-np.minimum(((X - knot_x) ** 2 + 0.3 * (Y - knot_y) ** 2) / 60**2, 20))
    depth = 130 + 0.12 * (Y - y)
    radius = cv2.magnitude(X - x, depth) + 45 * knot + 5 * noise(rng, 90, 350) + 0.5 * noise(rng, 9, 50)
    years = np.cumsum(rng.lognormal(0, 0.3, 200)) * period
    age = np.interp(np.arange(8 * SIDE) / 8, years, np.arange(200))
    latewood = ((age % 1) ** 2 * rng.uniform(0.6, 1.2, 200)[age.astype(int)]).astype(np.float32)
    rings = latewood.take((8 * radius).astype(np.int32), mode="clip")
    pores = np.clip(noise(rng, 2.5, 22) - 0.9, 0, 1)
    return 0.2 + 0.36 * rings + 0.2 * pores + 0.25 * knot * knot + 0.04 * noise(rng, 50, 400)


KINDS = {
    "form": form,
    **{script: functools.partial(prose, script) for script in ("greek", "cyrillic", "hebrew", "arabic", "georgian")},
    "barcodes": barcodes,
    "matrix-codes": matrix_codes,
    "guilloche": guilloche,
    "engraving": engraving,
    "microprint": microprint,
    "graph-paper": graph_paper,
    "woven": woven,
    "knitted": knitted,
    "wood": wood,
}


def page(kind, variant=0, scan=0):
    """A grey image, `SIDE` px square. Each `scan` of one variant has the same design, with its own skew and noise."""
    seed = [zlib.crc32(kind.encode()), variant]
    darkness = KINDS[kind](np.random.default_rng(seed), PERIODS[variant % len(PERIODS)])
    rng = np.random.default_rng([*seed, scan + 1])
    skew = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(-1.5, 1.5), 1)
    darkness = cv2.warpAffine(darkness.astype(np.float32), skew, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    grey = cv2.GaussianBlur(1 - darkness, (0, 0), rng.uniform(0.6, 1.0)) * (238 + 3 * noise(rng, 200))
    return np.clip(grey + 3.5 * noise(rng, 1.6), 0, 255).astype(np.uint8)


def inked(sheet, finger):
    """The page with a finger inked in its middle. `finger` is the path of a print on white, at 500 ppi."""
    ink = np.array(Image.open(finger).convert("L"))
    height, width = ink.shape
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    result = sheet.copy()
    window = result[top : top + height, left : left + width]
    window[:] = window * np.minimum(ink / np.percentile(ink, 80), 1)
    return result
