"""Other forms that a print can lend itself to, so that few prints give strangers of many kinds."""

from collections.abc import Sequence

import numpy as np

from thenar.model.minutiae import Minutiae
from thenar.model.parameters import Parameters
from thenar.model.pose import Pose
from thenar.model.template import BLOCK, Template
from thenar.model.waves import LEAST_CELL, Waves

TILE = 400  # px
TILE_JITTER = 40  # px


def with_pose(template: Template, pose: Pose | None) -> Template:
    side = int(template.minutiae[:, :2].max(initial=0)) // BLOCK + 8
    blocks = template.covers(_block_centres(side)) if template.core.has_mask() else np.zeros((0, 0))
    return _like(template, template.columns, blocks, pose, template.waves)


def bare(template: Template) -> Template:
    """As another extractor would give it: no mask, kinds, qualities or ridges."""
    return Template.from_minutiae(template.minutiae, pose=template.pose, mark=template.mark)


def examined(template: Template) -> Template:
    """The same, as an examiner's markup of a mark."""
    return Template.from_minutiae(template.minutiae, mark=True, examiner=True)


def fragment(template: Template, radius: float, rng: np.random.Generator) -> Template:
    """A disc around one of the minutiae. The ridges stay whole, since the matcher reads them only within the mask."""
    minutiae = template.columns
    centre = minutiae.xy[rng.integers(len(minutiae))]
    centres = _block_centres(int(max(centre.max() + radius, 0)) // BLOCK + 1)
    blocks = template.covers(centres) & (np.linalg.norm(centres - centre, axis=-1) < radius)
    inside = np.linalg.norm(minutiae.xy - centre, axis=-1) < radius
    return _like(template, minutiae[inside], blocks, None, template.waves)


def tiling(prints: Sequence[Template], side: int, rng: np.random.Generator) -> Template:
    """Real minutiae and ridges at the scale of a palm: the middles of side x side small prints."""
    tiles = [_middle(prints[index], rng) for index in rng.permutation(len(prints))[: side * side]]
    minutiae, blocks, codes = zip(*tiles, strict=True)
    corners = TILE * np.indices((side, side))[::-1].reshape(2, -1).T
    moved = Minutiae.concatenate(tile.moved_to(tile.xy + at) for tile, at in zip(minutiae, corners, strict=True))

    def joined(grids: Sequence[np.ndarray]) -> np.ndarray:
        return np.block([list(grids[first : first + side]) for first in range(0, len(grids), side)])

    pose = Pose("left", 0, (-side * TILE / 2,) * 2)
    waves = Waves(LEAST_CELL, joined(codes))
    return _like(prints[0], moved, joined(blocks), pose, waves if waves.codes.any() else None)


def _middle(template: Template, rng: np.random.Generator) -> tuple[Minutiae, np.ndarray, np.ndarray]:
    """One tile's minutiae, mask and waves."""
    minutiae = template.columns
    wanted = np.median(minutiae.xy, 0) - TILE / 2 + rng.uniform(-TILE_JITTER, TILE_JITTER, 2)
    column, row = first_cell = np.rint(wanted / LEAST_CELL).astype(int)
    corner = LEAST_CELL * first_cell
    minutiae = minutiae.moved_to(minutiae.xy - corner)
    inside = np.flatnonzero(((minutiae.xy >= 0) & (minutiae.xy < TILE)).all(1))
    cells = TILE // LEAST_CELL
    codes = np.zeros((cells, cells), np.uint16)
    if (waves := template.waves) and waves.cell == LEAST_CELL:
        codes = np.pad(waves.codes, cells)[row + cells : row + 2 * cells, column + cells : column + 2 * cells]
    return minutiae[inside], template.covers(_block_centres(TILE // BLOCK) + corner), codes


def _block_centres(side: int) -> np.ndarray:
    return (np.dstack(np.meshgrid(*[np.arange(side)] * 2)) + 0.5) * BLOCK


def _like(
    template: Template, minutiae: Minutiae, blocks: np.ndarray, pose: Pose | None, waves: Waves | None
) -> Template:
    """Other minutiae, as if the same extractor had found them."""
    changes = (change.split("=") for change in template.extraction_changes.split(",") if change)
    parameters = Parameters("default", **{name: float(value) for name, value in changes if name != "reader"})
    return Template.assemble(
        minutiae,
        blocks,
        pose,
        size=template.size,
        extractor=template.extractor,
        parameters=parameters,
        mark=template.mark,
        waves=waves,
    )
