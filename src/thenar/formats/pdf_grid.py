"""A grid of pixels on a PDF's page. Places are x + iy in the page's units, from the top left of what a viewer shows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

TOUCHING = 0.5  # units
LEAST_AREA, FURTHEST = 1e-12, 1e9  # of a pixel, and of a corner; beyond them an image is drawn nowhere

PageSize = tuple[float, float]


@dataclass(frozen=True)
class Grid:
    origin: complex  # its top left corner
    across: complex  # one pixel to the right
    down: complex  # one pixel down
    size: tuple[int, int]

    @classmethod
    def of_image(cls, corner: complex, rows: complex, columns: complex, size: tuple[int, int]) -> Self | None:
        """The image's own pixels, counted the way up that it is shown. `rows` and `columns` are its whole sides."""
        if min(size) < 1 or not all(abs(place) < FURTHEST for place in (corner, rows, columns)):
            return None
        if abs(rows.imag) > abs(rows.real):
            rows, columns, size = columns, rows, (size[1], size[0])
        if rows.real < 0:
            corner, rows = corner + rows, -rows
        if columns.imag < 0:
            corner, columns = corner + columns, -columns
        across, down = rows / size[0], columns / size[1]
        return cls(corner, across, down, size) if abs((across.conjugate() * down).imag) > LEAST_AREA else None

    def ppi(self, inch: float) -> tuple[float, float]:
        return inch / abs(self.across), inch / abs(self.down)

    def to_pixels(self) -> np.ndarray:
        """The 2 × 3 matrix from x, y and 1 on the page."""
        columns = np.array([self.across, self.down, self.origin])
        return np.linalg.inv(np.vstack([columns.real, columns.imag, [0, 0, 1]]))[:2]

    def touches(self, other: "Grid") -> bool:
        left, top, right, bottom = zip(self._bounds(), other._bounds(), strict=True)
        return max(left) < min(right) + TOUCHING and max(top) < min(bottom) + TOUCHING

    def extended(self, page: PageSize) -> Self:
        """Over the whole page."""
        corners = self._page_corners(page)
        return self._between(corners.min(0), corners.max(0))

    def cropped(self, page: PageSize) -> Self:
        """To the page, which may leave nothing."""
        corners = self._page_corners(page).clip(0, self.size)
        return self._between(corners.min(0), corners.max(0))

    def resized(self, side: int) -> Self:
        width, height = self.size
        return replace(self, across=self.across * width / side, down=self.down * height / side, size=(side, side))

    def white_off_page(self, pixels: np.ndarray, page: PageSize) -> np.ndarray:
        """The corners of a tilted grid can stick out past the page."""
        from PIL import Image, ImageDraw

        if not self.across.imag and not self.down.real:
            return pixels
        on_page = Image.new("1", self.size)
        ImageDraw.Draw(on_page).polygon(self._page_corners(page).ravel().tolist(), fill=1)
        return np.where(np.asarray(on_page).T, pixels.T, 255).T  # transposed, so that any channels come first

    def _bounds(self) -> tuple[float, float, float, float]:
        width, height = self.size
        corners = [self.origin + x * self.across + y * self.down for x in (0, width) for y in (0, height)]
        xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
        return min(xs), min(ys), max(xs), max(ys)

    def _page_corners(self, page: PageSize) -> np.ndarray:
        """In whole pixels."""
        width, height = page
        return (np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ self.to_pixels().T).round()

    def _between(self, first: np.ndarray, last: np.ndarray) -> Self:
        (left, top), (width, height) = first.tolist(), map(int, last - first)
        return replace(self, origin=self.origin + left * self.across + top * self.down, size=(width, height))
