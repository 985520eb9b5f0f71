"""One person's left palm: outline, ridge flow and major creases.

Points are complex, x + iy, in pixels of the palm frame: fingers up, y down, thumb to the right. Angles are
degrees, counter-clockwise as seen.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RBFInterpolator, make_interp_spline

from thenar.synthesis.noise import Ripple

OUTLINE = np.array([
    -720 - 560j, -540 - 740j, -250 - 910j, 140 - 1000j, 560 - 930j, 800 - 760j, 830 - 450j, 760 - 130j,
    850 + 150j, 900 + 430j, 680 + 800j, 300 + 960j, -120 + 930j, -520 + 880j, -780 + 600j, -830 + 200j, -780 - 200j,
])  # fmt: skip

# Under the index, middle, ring and little fingers, then the carpal delta: place, and heading of one radiant.
TRIRADII = [(600 - 650j, 218), (170 - 820j, 255), (-210 - 750j, 280), (-540 - 570j, 318), (-170 + 700j, 80)]

# Place, orientation, and how far that turns in a person whose main lines run lengthwise rather than across.
FLOW = [
    (-800 - 330j, -8, 0), (-480 - 320j, -4, 4), (-150 - 380j, 14, 8), (200 - 440j, 32, 6), (480 - 380j, 20, 4),
    (800 - 400j, -4, 0), (-820 + 0j, 4, 4), (-480 - 20j, 16, 10), (-140 - 60j, 38, 12), (200 - 130j, 36, 6),
    (520 - 120j, 16, 2), (830 - 120j, -8, 0), (-850 + 330j, 4, 6), (-520 + 300j, 24, 10), (-200 + 280j, 54, 10),
    (90 + 220j, 62, 4), (400 + 150j, 44, 0), (780 + 150j, 14, 0), (-820 + 650j, -6, 4), (-520 + 620j, 14, 8),
    (120 + 560j, 84, 0), (430 + 480j, 66, 0), (780 + 480j, 44, 0), (-540 + 930j, -8, 0), (-170 + 990j, 0, 0),
    (200 + 900j, 112, 0), (560 + 820j, 88, 0), (-1150 - 200j, -12, 0), (-1180 + 450j, -14, 0), (1150 + 250j, 40, 0),
]  # fmt: skip

CREASES = {
    "distal": [-800 - 390j, -480 - 400j, -150 - 440j, 150 - 560j, 370 - 770j],
    "proximal": [800 - 270j, 480 - 290j, 130 - 230j, -200 - 120j, -520 - 30j],
    "thenar": [800 - 240j, 480 - 190j, 200 + 50j, 40 + 400j, 30 + 880j],
}

# Index to little: base, heading, length and half width.
FINGERS = [
    (590 - 960j, 82, 1400, 165),
    (170 - 1040j, 90, 1550, 170),
    (-240 - 950j, 97, 1430, 160),
    (-590 - 750j, 108, 1120, 145),
]


def heading(degrees: float | np.ndarray) -> np.ndarray:
    return np.exp(-1j * np.radians(degrees))


def curve(points: np.ndarray, count: int, closed: bool = False) -> np.ndarray:
    points = np.append(points, points[0]) if closed else points
    spline = make_interp_spline(
        np.linspace(0, 1, len(points)), as_xy(points), 2 + closed, bc_type="periodic" if closed else None
    )
    return spline(np.linspace(0, 1, count)) @ [1, 1j]


def as_xy(points: np.ndarray) -> np.ndarray:
    return np.stack([points.real, points.imag], -1)


class Flow:
    """The smoothest orientation field through some samples. Singular points arise where it must have them."""

    def __init__(self, samples: list[tuple[complex, float]]) -> None:
        places, degrees = (np.array(column) for column in zip(*samples, strict=True))
        self._spline = RBFInterpolator(as_xy(places) / 1000, as_xy(np.exp(2j * np.radians(degrees))), smoothing=1e-3)

    def __call__(self, points: np.ndarray) -> np.ndarray:
        """Doubled angles, as complex numbers."""
        return (self._spline(as_xy(points.ravel()) / 1000) @ [1, 1j]).reshape(points.shape)


@dataclass(frozen=True)
class Finger:
    base: complex
    axis: complex  # of length 1, towards the tip
    length: float
    half_width: float


@dataclass(frozen=True)
class Anatomy:
    outline: np.ndarray
    flow: Flow
    creases: list[np.ndarray]
    fingers: list[Finger]
    finger_flow: Flow
    period: float  # px, at the centre


def draw_anatomy(rng: np.random.Generator) -> Anatomy:
    scale, aspect, ripple = rng.uniform(0.84, 1.12), rng.uniform(0.94, 1.06), Ripple(rng, 28, 2200)

    def place(points: complex | np.ndarray, jitter: float = 0) -> np.ndarray:
        points = np.asarray(points)
        points = points + jitter * (rng.standard_normal((*points.shape, 2)) @ [1, 1j])
        return scale * (points.real * aspect + 1j * points.imag / aspect + ripple(points))

    creases = [place(np.array(points), 24) for points in CREASES.values()]
    if rng.random() < 0.04:  # a single transverse crease
        creases[:2] = [place(np.array([-800 - 340j, -300 - 340j, 300 - 330j, 800 - 280j]), 20)]
    fingers = [
        Finger(complex(place(base)), complex(heading(degrees + rng.normal(0, 3))), scale * length, scale * half)
        for base, degrees, length, half in FINGERS
    ]
    return Anatomy(
        curve(place(OUTLINE, 20), 200, closed=True),
        Flow([(complex(place(at)), degrees) for at, degrees in _palm_samples(rng)]),
        [curve(points, 60) for points in creases],
        fingers,
        Flow([sample for finger in fingers for sample in _finger_samples(rng, finger)]),
        float(np.clip(11.2 * scale**0.6 + rng.normal(0, 0.6), 9.8, 12.8)),
    )


def _motif(centre: complex, degrees: float, index: float, radius: float) -> list[tuple[complex, float]]:
    """Samples around a triradius (index -1/2), a loop (1/2) or a whorl (1), with a ridge leaving at `degrees`."""
    base = degrees + 90 * (index == 1)
    return [(centre + radius * complex(heading(degrees + turn)), base + index * turn) for turn in range(0, 360, 60)]


def _palm_samples(rng: np.random.Generator) -> list[tuple[complex, float]]:
    def near(place: complex, across: float, along: float) -> complex:
        return place + complex(rng.normal(0, across), rng.normal(0, along))

    motifs = [(near(at, 30, 35), degrees + rng.normal(0, 10), -0.5, 85.0) for at, degrees in TRIRADII[:4]]
    if rng.random() < 0.08:  # some people have no triradius under the ring finger
        del motifs[2]
    raised = rng.uniform(150, 450) * (rng.random() < 0.15)
    motifs.append((near(TRIRADII[4][0], 110, 60) - raised * (0.2 + 1j), rng.normal(80, 8), -0.5, 120.0))
    for chance, at, degrees in [(0.04, 390 - 690j, 75), (0.45, -10 - 660j, 85), (0.5, -350 - 560j, 110)]:
        if rng.random() < chance:  # interdigital loops, open towards the webs
            motifs.append((near(at, 20, 35), degrees + rng.normal(0, 10), 0.5, 65.0))
    for chance, at, headings in [(0.33, -520 + 260j, (30, 190, 190, 280)), (0.12, 520 + 430j, (50, 250))]:
        if rng.random() < chance:  # hypothenar and thenar patterns
            index = 1.0 if rng.random() < 0.15 else 0.5
            motifs.append((near(at, 50, 90), rng.choice(headings) + rng.normal(0, 15), index, rng.uniform(90, 150)))

    lengthwise, thenar = rng.normal(0, 1), rng.normal(0, 9)
    samples = [
        (at, degrees + lengthwise * swing + thenar * (at.real > 350 and at.imag > 100) + rng.normal(0, 4))
        for at, degrees, swing in FLOW
        if all(abs(at - centre) > 1.8 * radius for centre, _, _, radius in motifs)
    ]
    return samples + [sample for motif in motifs for sample in _motif(*motif)]


def _finger_samples(rng: np.random.Generator, finger: Finger) -> list[tuple[complex, float]]:
    across = -np.degrees(np.angle(finger.axis)) - 90
    places = [finger.base + finger.axis * finger.length * share for share in (0.05, 0.3, 0.5, 0.68, 1.0)]
    samples = [(at, across + rng.normal(0, 14)) for at in places]
    core = finger.base + finger.axis * finger.length * 0.84
    return samples + _motif(core, across - 90 + rng.normal(0, 25), 1.0 if rng.random() < 0.35 else 0.5, 70)
