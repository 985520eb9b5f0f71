"""Draws flexion creases and wrinkles."""

import cv2
import numpy as np

from thenar.synthesis.anatomy import Anatomy, as_xy, heading


class Pen:
    def __init__(self, canvas: np.ndarray, origin: complex, rng: np.random.Generator) -> None:
        self.canvas, self.origin, self.rng = canvas, origin, rng

    def line(self, points: np.ndarray, width: float, depth: float = 1) -> None:
        xy = as_xy(points - self.origin).astype(np.int32)
        cv2.polylines(self.canvas, [xy], False, round(255 * depth), max(round(width), 1))

    def wrinkle(self, centre: complex, degrees: float, length: float, width: float) -> None:
        along = np.linspace(-0.5, 0.5, 9)
        bend = self.rng.normal(0, 0.22) * along**2 + self.rng.normal(0, 1.2, 9) / length
        points = centre + heading(degrees) * length * (along + 1j * bend)
        depth = self.rng.uniform(0.6, 1)
        self.line(points, width - 1.5, depth)
        self.line(points[2:-2], width, depth)

    def scatter(
        self, count: float, centre: complex, spread: complex, degrees: float, fan: float, length: float
    ) -> None:
        rng = self.rng
        for _ in range(int(count)):
            at = centre + complex(rng.normal(0, spread.real), rng.normal(0, spread.imag))
            self.wrinkle(at, rng.normal(degrees, fan), length * rng.lognormal(0, 0.5), 1.5 + rng.gamma(2, 0.8))


def palm_creases(canvas: np.ndarray, origin: complex, anatomy: Anatomy, rng: np.random.Generator) -> None:
    pen, wear = Pen(canvas, origin, rng), rng.uniform(0.45, 1.5)
    pen.scatter(430 * wear, 480 + 480j, 260 + 300j, rng.normal(-8, 10), 9, 210)  # the thenar's grid
    pen.scatter(150 * wear, 520 + 50j, 200 + 170j, rng.normal(-40, 10), 14, 200)
    pen.scatter(130 * wear, -60 + 350j, 150 + 380j, rng.normal(85, 8), 16, 260)  # the hollow
    pen.scatter(170 * wear * rng.random(), -350 - 550j, 230 + 160j, 92, 9, 150)
    pen.scatter(130 * wear, 150 - 400j, 380 + 220j, -25, 25, 200)
    pen.scatter(110 * wear, 0j, 520 + 560j, 0, 90, 180)
    pen.scatter(22 * wear, -760 + 200j, 90 + 320j, -8, 10, 200)
    for _ in range(int(26 * wear)):  # folds that follow the thenar crease
        start = rng.integers(0, 42)
        arc = anatomy.creases[-1][start : start + rng.integers(8, 30)]
        pen.line(arc + (750 + 520j - arc) * rng.uniform(0.05, 0.6), rng.uniform(2, 7), rng.uniform(0.7, 1))
    for crease in anatomy.creases:
        widths = rng.uniform(14, 30) * np.linspace(1.1, 0.3, len(crease)) * rng.uniform(0.6, 1.3, len(crease))
        for i in range(len(crease) - 1):
            pen.line(crease[i : i + 2], widths[i])
            if rng.random() < 0.6:  # feathering
                degrees = -np.degrees(np.angle(crease[i + 1] - crease[i])) + rng.normal(0, 28)
                pen.wrinkle(crease[i], degrees, rng.uniform(70, 240), rng.uniform(3, 8))


def finger_creases(canvas: np.ndarray, origin: complex, anatomy: Anatomy, rng: np.random.Generator) -> None:
    pen = Pen(canvas, origin, rng)
    for finger in anatomy.fingers:
        centre = finger.base + finger.axis * finger.length * 0.33
        for degrees in (0, 90):
            pen.scatter(rng.uniform(5, 30), centre, 80 + 240j, degrees, 12, 170)
