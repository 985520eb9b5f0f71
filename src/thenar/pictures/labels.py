"""Where to write the numbers of points, so that no two overlap."""

import itertools

import numpy as np

WAYS = np.exp(2j * np.pi * (np.arange(12) / 12 - 1 / 8))  # up and to the right first


def place_labels(points: np.ndarray, size: complex, marker: float, view: np.ndarray) -> np.ndarray:
    """The middle of each point's label, as near to it as is free. All are complex; `size` is a label's."""
    (left, top), (right, bottom) = view
    placed = np.zeros(0, complex)

    def overlaps(middles: np.ndarray, others: np.ndarray, reach: complex) -> np.ndarray:
        apart = middles[:, None] - others
        return ((abs(apart.real) < reach.real) & (abs(apart.imag) < reach.imag)).any(1)

    for point in points:
        for ring in itertools.count(1):
            middles = point + WAYS * (marker + 0.6 * ring * size.real)
            free = ~overlaps(middles, placed, size) & ~overlaps(middles, points, size / 2 + marker * (1 + 1j))
            inside = (abs(middles.real - (left + right) / 2) < (right - left - size.real) / 2) & (
                abs(middles.imag - (top + bottom) / 2) < (bottom - top - size.imag) / 2
            )
            if (free & inside).any() or (free.any() and not inside.any()):
                placed = np.append(placed, middles[np.argmax(free.astype(int) + (free & inside))])
                break
    return placed
