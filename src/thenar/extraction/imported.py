"""A file's own minutiae, joined with the skin and the ridges of the image that came with them."""

from dataclasses import replace

import numpy as np

from thenar.extraction.edits import CERTAIN
from thenar.model.minutiae import OTHER
from thenar.model.template import BLOCK, EXAMINER, PPI, Template

SAME_PLACE = 1.5  # px; formats round a minutia's place and direction
NEARBY = 10  # px; a minutia that this reading lacks takes the quality of one so near
SAME_DIRECTION = np.radians(2)
MOST = 0.5  # as a share
NEARLY_ALL = 0.9
MARGIN = 2  # blocks around the minutiae, which are read too


def restored(own: Template, read: Template) -> Template | None:
    """`read` with the file's minutiae, if those are mostly its own. A format loses their qualities, which come back.

    So markup that was saved with its image scores as it did before.
    """
    from scipy.spatial import KDTree

    if not len(read):
        return None
    given = own.columns
    found = read.columns
    distance, nearest = KDTree(found.xy).query(given.xy)
    same = distance <= SAME_PLACE
    turn = given.direction[same] - found.direction[nearest[same]]
    same[same] = np.cos(turn) >= np.cos(SAME_DIRECTION)
    placed_by_hand = ~same & (given.kind == OTHER)
    if same.sum() <= MOST * (~placed_by_hand).sum() or same.sum() < 3:
        return None
    direction = np.where(same, found.direction[nearest], given.direction)
    quality = np.select([placed_by_hand, distance <= NEARBY], [CERTAIN, found.quality[nearest]], given.quality)
    minutiae = replace(given, direction=direction, quality=quality)
    return read.with_minutiae(minutiae, EXAMINER if own.extractor == EXAMINER else None).with_ppi_source(own.ppi_source)


def is_covered(own: Template, read: Template) -> bool:
    """Whether the reading found skin wherever the file has minutiae."""
    return bool(read.covers(own.minutiae[:, :2]).mean() >= NEARLY_ALL)


def around(own: Template, shape: tuple[int, ...], ppi: float) -> np.ndarray:
    """True near the minutiae, for each pixel of the image. Somebody saw ridges there, however poor."""
    from scipy.ndimage import binary_dilation

    rows, columns = ((np.arange(side) * PPI / ppi // BLOCK).astype(int) for side in shape)
    blocks = np.pad(own.blocks(), [(0, rows[-1]), (0, columns[-1])])
    return binary_dilation(blocks, iterations=MARGIN)[np.ix_(rows, columns)]


def with_ridges(own: Template, read: Template) -> Template:
    """Only the skin among the minutiae counts, since the rest was not marked and may be another's."""
    return own.with_skin(own.blocks(), read.waves, read.period)


def within_outline(own: Template) -> Template:
    """Without the minutiae, the skin and the ridges that lie outside its outline."""
    kept = own.with_minutiae(own.columns[_inside(own.outline, own.source_minutiae[:, :2])])
    if not own.core.has_mask():
        return kept
    blocks = own.blocks()
    centres = (np.argwhere(blocks)[:, ::-1] + 0.5) * BLOCK * own.ppi / PPI
    blocks[blocks] = _inside(own.outline, centres)
    return kept.with_skin(blocks, own.waves, own.period)


def _inside(corners: np.ndarray, points: np.ndarray) -> np.ndarray:
    import cv2

    polygon = corners.astype(np.float32)
    return np.array([cv2.pointPolygonTest(polygon, point, False) >= 0 for point in points.tolist()], bool)
