"""What is not skin: the printing, writing and textures that prints lie on.

Each kind is drawn at 500 ppi, as darkness from 0 to 1. They are broad families, not likenesses of any document.
"""

import fnmatch
import functools
import string
from collections.abc import Callable
from pathlib import Path

import cv2
import matplotlib
import numpy as np
import scipy.fft
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import make_interp_spline

from thenar.synthesis.creases import Pen
from thenar.synthesis.noise import ramp, smooth_noise

SIDE = 512  # px
SHAPE = (SIDE, SIDE)
ALPHABETS = (
    string.ascii_uppercase + " " * 5,
    string.ascii_lowercase + "illmnnu" + " " * 6,
    string.digits + "11-./ ",
    string.printable[:95],
)
Random = np.random.Generator
Drawing = Callable[[Random], np.ndarray]


def log_uniform(rng: Random, least: float, most: float) -> float:
    return float(least * (most / least) ** rng.random())


def type_set(rng: Random) -> np.ndarray:
    return _lines_of_type(rng, log_uniform(rng, 13, 95), rng.choice([rng.uniform(0.85, 1.4), rng.uniform(1.5, 5)]))


def fine_type(rng: Random) -> np.ndarray:
    """Rows of type that are as close as ridges."""
    return _bent(rng, _lines_of_type(rng, rng.uniform(7, 16), rng.uniform(0.85, 1.25)), rng.choice([0, 5, 12]))


def bold_type(rng: Random) -> np.ndarray:
    """Heavy and close, so that the stems are as evenly spaced as ridges."""
    return _lines_of_type(rng, log_uniform(rng, 18, 64), rng.uniform(0.75, 1.3), "*Bold*")


def _lines_of_type(rng: Random, size: float, spacing: float, style: str = "*") -> np.ndarray:
    font = ImageFont.truetype(rng.choice(fnmatch.filter(_font_files(), style)), size)
    page = Image.new("L", SHAPE)
    letters = list(ALPHABETS[rng.integers(len(ALPHABETS))])
    boldness = int(rng.random() < 0.3) * round(size / 40)
    for top in np.arange(-rng.uniform(0, size), SIDE, size * spacing):
        line = "".join(rng.choice(letters, int(2.4 * SIDE / size)))
        ImageDraw.Draw(page).text((-rng.uniform(0, size), top), line, 255, font, stroke_width=boldness)
    return np.asarray(page) / np.float32(255)


def writing(rng: Random) -> np.ndarray:
    """Rows of small scrawls, or of straight strokes on a lattice."""
    page = np.zeros(SHAPE, np.uint8)
    size = log_uniform(rng, 22, 130)
    width = max(round(size * rng.uniform(0.03, 0.13)), 2)
    angular = rng.random() < 0.35
    for y in np.arange(0, SIDE, size * rng.uniform(1, 2.2)):
        for x in np.arange(0, SIDE, size * rng.uniform(0.5, 1.1)):
            if angular:
                strokes = list(rng.integers(0, 5, (rng.integers(2, 8), 2, 2)) / 5)
            else:
                strokes = [_curve(rng.random((rng.integers(4, 8), 2)))]
            cv2.polylines(page, [(stroke * size + (x, y)).astype(np.int32) for stroke in strokes], False, 255, width)
    return page / np.float32(255)


def pen_strokes(rng: Random) -> np.ndarray:
    page = np.zeros(SHAPE, np.uint8)
    for _ in range(rng.integers(1, 5)):
        points = _curve(rng.uniform(-0.2, 1.2, (rng.integers(4, 8), 2))) * SIDE
        cv2.polylines(page, [points.astype(np.int32)], False, 255, round(log_uniform(rng, 2, 45)))
    return page / np.float32(255) * ramp(rng.uniform(0.3, 2) + 0.3 * smooth_noise(rng, SHAPE, 4))


def rules(rng: Random) -> np.ndarray:
    """Parallel lines of uneven widths and gaps, which may cross others."""
    page = np.zeros(SHAPE, np.float32)
    for side in (page, page.T)[: rng.integers(1, 3)]:
        gap, width = log_uniform(rng, 5, 260), log_uniform(rng, 2, 9)
        unevenness = rng.choice([0, 0.5])
        at = rng.uniform(0, gap)
        while at < SIDE:
            end = at + width * rng.lognormal(0, unevenness)
            side[round(at) : round(end)] = 1
            at = end + gap * rng.lognormal(0, unevenness)
    return page


def hatching(rng: Random) -> np.ndarray:
    """Even stripes, straight, bent or wavy. Two sets make a halftone or a mesh."""
    period = log_uniform(rng, 5.5, 24)
    stripes = [_stripes(rng, period * rng.choice([1, rng.uniform(0.7, 1.4)])) for _ in range(rng.choice([1, 1, 2]))]
    bias = rng.uniform(-0.5, 0.8) + rng.choice([0, 0.4]) * smooth_noise(rng, SHAPE, 90)
    combined = np.mean(stripes, 0) if rng.random() < 0.5 else np.max(stripes, 0)
    return ramp((combined - bias) * log_uniform(rng, 0.5, 4))


def contours(rng: Random) -> np.ndarray:
    """The level lines of one or several smooth surfaces. They bend and crowd as ridges do, but never end or fork."""
    period = log_uniform(rng, 7, 26)
    levels = _rosette(rng) if rng.random() < 0.45 else _hills(rng)
    sawn = rng.random() < 0.35
    sets = rng.choice([1, 1, 2, 3])
    width = rng.uniform(0.15, 0.55) / sets**0.5 * (1 + rng.choice([0, 0.4]) * smooth_noise(rng, SHAPE, 70))
    page = np.zeros(SHAPE, np.float32)
    for _ in range(sets):
        cycle = (levels / period) % 1
        line = cycle ** rng.uniform(0.7, 4) if sawn else ramp((width / 2 - np.abs(cycle - 0.5)) * period)
        page = np.maximum(page, line)
        levels = levels + rng.uniform(2, 12) * smooth_noise(rng, SHAPE, rng.uniform(25, 120))
    flecks = rng.uniform(0.1, 0.6) * grain(rng) if sawn or rng.random() < 0.2 else 0
    return cv2.GaussianBlur((1 - (1 - page) * (1 - flecks)).astype(np.float32), (0, 0), rng.uniform(0.5, 1.2))


def motif(rng: Random) -> np.ndarray:
    """A small random tile, repeated."""
    height, width = (round(log_uniform(rng, 6, 60)) for _ in range(2))
    tile = rng.standard_normal((height, width), np.float32)
    repeated = np.tile(tile, (SIDE // height + 1, SIDE // width + 1))[:SIDE, :SIDE]
    smooth = cv2.GaussianBlur(repeated, (0, 0), rng.uniform(1, 3), sigmaY=rng.uniform(1, 5))
    smooth = (smooth - smooth.mean()) / smooth.std() + rng.uniform(0, 0.5) * smooth_noise(rng, SHAPE, 5)
    if rng.random() < 0.5:  # some rows and columns are darker than others
        smooth += rng.uniform(0.1, 0.5) * np.add.outer(*smooth_noise(rng, (SIDE, 32), rng.uniform(3, 10)).T[::31])
    return _bent(rng, ramp(smooth * log_uniform(rng, 0.25, 2)), rng.choice([0, 2, 5]))


def blocks(rng: Random) -> np.ndarray:
    """Squares and bars, from small modules to the black border of a scan."""
    side = log_uniform(rng, 5, 300)
    counts = [int(SIDE / (side * rng.choice([1, 1, 3]))) + 2 for _ in range(2)]
    cells = (rng.random(counts) < rng.uniform(0.2, 0.6)).astype(np.float32)
    return cv2.resize(cells, SHAPE, interpolation=cv2.INTER_NEAREST)


def grain(rng: Random) -> np.ndarray:
    """Noise with a falling spectrum, often drawn out in one direction."""
    stretch = rng.choice([1, log_uniform(rng, 1.5, 40)])
    frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None], stretch * np.fft.rfftfreq(SIDE))
    amplitude = (frequency + log_uniform(rng, 0.005, 0.1)) ** -rng.uniform(0.3, 1.8)
    amplitude *= np.exp(-((frequency / log_uniform(rng, 0.08, 0.5)) ** 2))
    noise = scipy.fft.irfft2(scipy.fft.rfft2(rng.standard_normal(SHAPE, np.float32)) * amplitude.astype(np.float32))
    noise = (noise - noise.mean()) / noise.std()
    shaped = ramp(noise / 5) if rng.random() < 0.6 else ramp(noise * 0.6 - rng.uniform(0, 1))
    return _bent(rng, shaped, rng.choice([0, rng.uniform(3, 22)]))


def powder(rng: Random) -> np.ndarray:
    """Specks that gather in clouds and smudges."""
    clouds = smooth_noise(rng, SHAPE, rng.uniform(30, 140)) + 0.5 * smooth_noise(rng, SHAPE, 16)
    specks = smooth_noise(rng, SHAPE, log_uniform(rng, 2, 9))
    return ramp((specks + rng.uniform(0.3, 1.5) * clouds - rng.uniform(0, 2.2)) * log_uniform(rng, 0.15, 1.5))


def creases(rng: Random) -> np.ndarray:
    """Wrinkles, which in the thenar lie as close as ridges do."""
    page = np.zeros(SHAPE, np.uint8)
    pen = Pen(page, 0j, rng)
    middle = complex(SIDE, SIDE) / 2
    for count in (log_uniform(rng, 8, 330), log_uniform(rng, 1, 70)):
        pen.scatter(count, middle, 0.8 * middle, rng.uniform(0, 180), rng.uniform(3, 16), rng.uniform(90, 260))
    for _ in range(rng.integers(0, 3)):
        pen.wrinkle(complex(*rng.uniform(0, SIDE, 2)), rng.uniform(0, 180), 500, rng.uniform(7, 24))
    return cv2.GaussianBlur(page / np.float32(255), (0, 0), rng.uniform(0.8, 1.8))


def furrows(rng: Random) -> np.ndarray:
    """Long, thin creases that run side by side, and fade in and out."""
    page = np.zeros(SHAPE, np.uint8)
    gap = log_uniform(rng, 11, 42)
    for y in np.cumsum(gap * rng.lognormal(0, 0.4, int(SIDE / gap))):
        knots = np.column_stack([np.linspace(0, SIDE, 6), y + np.cumsum(rng.normal(0, 0.3 * gap, 6))])
        depth, width = rng.integers(150, 256), round(log_uniform(rng, 1.5, 6))
        cv2.polylines(page, [_curve(knots).astype(np.int32)], False, int(depth), width)
    fading = ramp(rng.uniform(0.5, 1.3) + 0.6 * smooth_noise(rng, (SIDE, SIDE // 4), 16).repeat(4, 1))
    return cv2.GaussianBlur(_bent(rng, fading * page / 255, 10), (0, 0), rng.uniform(0.7, 1.4))


# Each kind stands as often as it should be drawn.
PRINTING: tuple[Drawing, ...] = (type_set, type_set, type_set, writing, pen_strokes, pen_strokes, rules, rules, blocks)
TEXTURES: tuple[Drawing, ...] = (hatching, hatching, motif, grain, grain, grain, powder, powder, powder, contours)
LOOK_ALIKES: tuple[Drawing, ...] = (*[contours] * 4, fine_type, motif, motif, hatching, grain, type_set, bold_type)


@functools.cache
def _font_files() -> list[str]:
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    names = ("DejaVuS*.ttf", "STIXGeneral*.ttf", "cm[rb]10.ttf", "cm[st][st]10.ttf")
    return sorted(str(file) for name in names for file in folder.glob(name) if "Display" not in file.name)


def _curve(knots: np.ndarray) -> np.ndarray:
    return make_interp_spline(np.linspace(0, 1, len(knots)), knots)(np.linspace(0, 1, 12 * len(knots)))


def _stripes(rng: Random, period: float) -> np.ndarray:
    y, x = np.indices(SHAPE, np.float32) - SIDE / 2
    angle = rng.uniform(0, np.pi)
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    across, along = x * cos + y * sin, y * cos - x * sin
    shape = rng.choice(["straight", "round", "wavy"], p=[0.55, 0.2, 0.25])
    if shape == "round":
        across = np.hypot(across - rng.uniform(0, 500), along * rng.uniform(0.6, 1))
    elif shape == "wavy":
        wavelength = log_uniform(rng, 35, 400)
        across += wavelength * rng.uniform(0.03, 0.2) * np.sin(2 * np.pi / wavelength * along)
    return np.cos(np.float32(2 * np.pi / period) * across)


def _hills(rng: Random) -> np.ndarray:
    """Heights in px, with a slope of about 1."""
    x = np.arange(SIDE, dtype=np.float32)
    breadth = log_uniform(rng, 60, 300)
    hills = cv2.resize(
        smooth_noise(rng, (SIDE // rng.choice([1, 3]), SIDE), breadth), SHAPE, interpolation=cv2.INTER_CUBIC
    )
    roughness = rng.choice([0, 1.5]) * smooth_noise(rng, SHAPE, 14)
    return rng.choice([0.3, 1]) * x + breadth * rng.uniform(0.1, 0.5) * hills + roughness


def _rosette(rng: Random) -> np.ndarray:
    """Distances from a centre, with lobes."""
    y, x = np.indices(SHAPE, np.float32) - rng.uniform(0.1, 0.9, (2, 1, 1)).astype(np.float32) * SIDE
    radius, bearing = np.hypot(x, y), np.arctan2(y, x)
    for _ in range(2):
        lobes = round(log_uniform(rng, 3, 40))
        depth = np.minimum(radius * rng.uniform(0, 0.9) / lobes, rng.uniform(3, 25))
        radius = radius + depth * np.cos(lobes * bearing + radius * rng.normal(0, 0.01))
    return radius


def _bent(rng: Random, page: np.ndarray, size: float) -> np.ndarray:
    x, y = (axis + np.float32(size) * smooth_noise(rng, SHAPE, 130) for axis in np.indices(SHAPE, np.float32)[::-1])
    return cv2.remap(page.astype(np.float32), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
