"""Sets of impostor pairs that span what the calibration must cover: sizes, gates and bare minutiae."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from thenar.model.minutiae import Minutiae
from thenar.model.parameters import Parameters
from thenar.model.pose import Pose
from thenar.model.template import BLOCK, Template

PALM_SIZE = 400  # minutiae; a smaller print is tiled, and a larger one is cut into fragments
TILE = 400  # px


@dataclass(frozen=True)
class Strangers:
    """Every print on the left against every print on the right that has another owner."""

    name: str
    left: Sequence[Template]
    right: Sequence[Template]
    left_owners: np.ndarray
    right_owners: np.ndarray

    def pairs(self, most: int, rng: np.random.Generator) -> np.ndarray:
        """Indices into left and then right, laid end to end. Opposite hands are never compared."""
        size = len(self.left) * len(self.right)
        i, j = np.divmod(
            rng.permutation(size) if size < 4 * most else rng.choice(size, 4 * most, False), len(self.right)
        )
        sides = [np.array([_side(template) for template in prints]) for prints in (self.left, self.right)]
        keep = (self.left_owners[i] != self.right_owners[j]) & (sides[0][i] * sides[1][j] >= 0)
        if self.left is self.right:
            keep &= i < j
        chosen = np.column_stack([i, j + len(self.left)])[keep][:most]
        return chosen[np.argsort(chosen[:, 0], kind="stable")]


def _side(template: Template) -> int:
    pose = template.pose
    return {"left": -1, "right": 1, "unknown": 0}[pose.hand] if pose and pose.trust == "full" else 0


def blocks_of(template: Template, size: int) -> np.ndarray:
    return template.covers((np.dstack(np.meshgrid(*[np.arange(size)] * 2)) + 0.5) * BLOCK)


def _like(template: Template, minutiae: Minutiae, blocks: np.ndarray, pose: Pose | None) -> Template:
    """Other minutiae, as if the same extractor had found them."""
    changes = (change.split("=") for change in template.extraction_changes.split(",") if change)
    parameters = Parameters("default", **{name: float(value) for name, value in changes})
    return Template.assemble(
        minutiae, blocks, pose, size=template.size, extractor=template.extractor, parameters=parameters
    )


def with_pose(template: Template, pose: Pose | None) -> Template:
    size = int(template.minutiae[:, :2].max(initial=0)) // BLOCK + 8
    blocks = blocks_of(template, size) if template.core.has_mask() else np.zeros((0, 0))
    return _like(template, template.columns, blocks, pose)


def bare(template: Template) -> Template:
    """As another extractor would give it: no mask, kinds or qualities."""
    return Template.from_minutiae(template.minutiae, pose=template.pose)


def fragment(template: Template, rng: np.random.Generator) -> Template:
    minutiae = template.columns
    centre = minutiae.xy[rng.integers(len(minutiae))]
    half = rng.uniform(110, 450)
    size = int(max(centre.max() + half, 0)) // BLOCK + 1
    near = np.abs((np.arange(size) + 0.5) * BLOCK - centre[:, None]) < half
    blocks = blocks_of(template, size) & np.outer(near[1], near[0])
    inside = (np.abs(minutiae.xy - centre) < half).all(1)
    return _like(template, minutiae[inside], blocks, None)


def tiling(prints: Sequence[Template], side: int, rng: np.random.Generator) -> Template:
    """Real minutiae at the scale of a palm: the middles of side x side small prints."""
    cells = TILE // BLOCK
    tiles = []
    blocks = np.zeros((side * cells,) * 2, bool)
    for slot, index in enumerate(rng.permutation(len(prints))[: side * side]):
        tile = prints[index].columns
        y, x = divmod(slot, side)
        corner = np.median(tile.xy, 0) - TILE / 2 + rng.uniform(-40, 40, 2)
        tile = tile.moved_to(tile.xy - corner)
        tile = tile[((tile.xy >= 0) & (tile.xy < TILE)).all(1)]
        tiles.append(tile.moved_to(tile.xy + np.multiply((x, y), TILE)))
        centres = (np.dstack(np.meshgrid(*[np.arange(cells)] * 2)) + 0.5) * BLOCK + corner
        blocks[y * cells : (y + 1) * cells, x * cells : (x + 1) * cells] = prints[index].covers(centres)
    pose = Pose("left", 0, (-side * TILE / 2,) * 2)
    return _like(prints[0], Minutiae.concatenate(tiles), blocks, pose)


def conditions(
    name: str, prints: Sequence[Template], owners: np.ndarray, rng: np.random.Generator
) -> Iterator[Strangers]:
    """The labelled prints as they are, and in every other form that they can lend themselves to."""
    sizes = np.array(list(map(len, prints)))
    small, large = np.flatnonzero((sizes > 0) & (sizes < PALM_SIZE)), np.flatnonzero(sizes >= PALM_SIZE)
    sets = []
    if len(small):
        fingers = [prints[i] for i in small.tolist()]
        sets.append(Strangers(f"{name}: small prints", fingers, fingers, owners[small], owners[small]))
        halves = [
            [prints[i] for i in small.tolist() if owners[i] in half]
            for half in np.array_split(rng.permutation(np.unique(owners[small])), 2)
        ]
        if min(map(len, halves)) >= 100:
            left, right = ([tiling(half, int(rng.integers(4, 7)), rng) for _ in range(150)] for half in halves)
            tiled = Strangers(f"{name}: tiled", left, right, np.zeros(len(left)), np.ones(len(right)))
            sets += _under_each_gate(tiled)
            sets.append(
                replace(
                    tiled,
                    name=f"{name}: small against tiled",
                    left=halves[0],
                    left_owners=np.zeros(len(halves[0])),
                )
            )
    if len(large):
        palms = [prints[i] for i in large.tolist()]
        whole = Strangers(f"{name}: palms", palms, palms, owners[large], owners[large])
        cut = rng.choice(large, 400)
        pieces = [fragment(prints[i], rng) for i in cut]
        sets += _under_each_gate(whole)
        sets.append(replace(whole, name=f"{name}: fragment against palm", left=pieces, left_owners=owners[cut]))
        sets.append(Strangers(f"{name}: fragments", pieces, pieces, owners[cut], owners[cut]))
    for strangers in sets:
        yield strangers
        yield _changed(strangers, ", bare", bare)


def _under_each_gate(strangers: Strangers) -> list[Strangers]:
    def doubted(template: Template) -> Template:
        return with_pose(template, template.pose and replace(template.pose, trust="rotation"))

    unregistered = _changed(strangers, ", open gate", lambda template: with_pose(template, None))
    if not any(template.pose for template in strangers.left):
        return [unregistered]
    return [
        replace(strangers, name=f"{strangers.name}, full gate"),
        _changed(strangers, ", rotation gate", doubted),
        unregistered,
    ]


def _changed(strangers: Strangers, suffix: str, change: Callable[[Template], Template]) -> Strangers:
    left = list(map(change, strangers.left))
    right = left if strangers.left is strangers.right else list(map(change, strangers.right))
    return replace(strangers, name=strangers.name + suffix, left=left, right=right)
