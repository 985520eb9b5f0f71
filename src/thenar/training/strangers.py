"""Sets of impostor pairs that span what the calibration must cover: sizes, gates, marks and bare minutiae."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from thenar.model.template import Template
from thenar.training.forms import bare, examined, fragment, tiling, with_pose

PALM_SIZE = 400  # minutiae; a smaller print is tiled, and a larger one is cut into fragments
SMALL_PIECE, FINGER_PIECE, PALM_PIECE = (70, 140), (90, 160), (100, 620)  # px; the range of a fragment's radius
FRAGMENTS, TILINGS = 600, 150
FRAGMENTS_A_PRINT = 6  # more would only repeat each other
LEAST_TILED = 100  # prints on each side
MARK_SHARE, WHOLE_MARK_SHARE, BARE_SHARE = 0.25, 0.04, 0.5  # of the pairs; marks take far longer to compare


@dataclass(frozen=True)
class Strangers:
    """Every print on the left against every print on the right that has another owner."""

    name: str
    left: Sequence[Template]
    right: Sequence[Template]
    left_owners: np.ndarray
    right_owners: np.ndarray
    share: float = 1  # of the most pairs, that this set gives

    @property
    def prints(self) -> list[Template]:
        return [*self.left, *self.right]

    def pairs(self, most: int, rng: np.random.Generator) -> np.ndarray:
        """Indices into `prints`. Opposite hands are never compared."""
        most = round(self.share * most)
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
    gated = pose and pose.trust == "full" and not template.mark
    return {"left": -1, "right": 1, "unknown": 0}[pose.hand] if pose and gated else 0


def conditions(
    name: str, prints: Sequence[Template], owners: np.ndarray, rng: np.random.Generator
) -> Iterator[Strangers]:
    """The labelled prints as they are, and in every other form that they can lend themselves to."""
    sizes = np.array(list(map(len, prints)))
    sets = []
    for label, chosen, forms in (
        ("small prints", (sizes > 0) & (sizes < PALM_SIZE), _forms_of_fingers),
        ("palms", sizes >= PALM_SIZE, _forms_of_palms),
    ):
        some = [prints[i] for i in np.flatnonzero(chosen).tolist()]
        sets += forms(Strangers(f"{name}: {label}", some, some, owners[chosen], owners[chosen]), rng) if some else []
    for strangers in sets:
        yield strangers
        yield _bared(strangers)


def _forms_of_fingers(fingers: Strangers, rng: np.random.Generator) -> list[Strangers]:
    owners = np.unique(fingers.left_owners)
    in_first = np.isin(fingers.left_owners, rng.permutation(owners)[: len(owners) // 2])
    pieces = _cut(fingers, FINGER_PIECE, rng)
    small = _cut(fingers, SMALL_PIECE, rng)
    both_cut = replace(small, name=f"{fingers.name}, both cut", right=small.left, right_owners=small.left_owners)
    sets = [fingers, replace(pieces, share=0.5), both_cut, _as_marks(fingers), _as_marks(pieces), _as_marks(both_cut)]
    first, second = ([fingers.left[i] for i in np.flatnonzero(half).tolist()] for half in (in_first, ~in_first))
    if min(len(first), len(second)) >= LEAST_TILED:
        left, right = ([tiling(half, int(rng.integers(4, 7)), rng) for _ in range(TILINGS)] for half in (first, second))
        tiled = Strangers(f"{fingers.name}, tiled", left, right, np.zeros(TILINGS), np.ones(TILINGS), share=0.4)
        in_tiled = replace(tiled, name=f"{fingers.name} against tiled", left=first, left_owners=np.zeros(len(first)))
        pieces = _cut(in_tiled, FINGER_PIECE, rng)
        sets += [*_under_each_gate(tiled), in_tiled, pieces, _as_marks(in_tiled), _as_marks(pieces)]
    return sets


def _forms_of_palms(palms: Strangers, rng: np.random.Generator) -> list[Strangers]:
    pieces = _cut(palms, PALM_PIECE, rng)
    both_cut = replace(pieces, name=f"{palms.name}, both cut", right=pieces.left, right_owners=pieces.left_owners)
    whole_marks = replace(_as_marks(palms), share=WHOLE_MARK_SHARE)
    return [*_under_each_gate(palms), pieces, both_cut, _as_marks(pieces), _as_marks(both_cut), whole_marks]


def _cut(strangers: Strangers, radii: tuple[int, int], rng: np.random.Generator) -> Strangers:
    count = min(FRAGMENTS, FRAGMENTS_A_PRINT * len(strangers.left))
    chosen = rng.integers(len(strangers.left), size=count)
    sizes = np.exp(rng.uniform(np.log(radii[0]), np.log(radii[1]), count))
    pieces = [fragment(strangers.left[i], radius, rng) for i, radius in zip(chosen, sizes, strict=True)]
    return replace(strangers, name=f"{strangers.name}, cut", left=pieces, left_owners=strangers.left_owners[chosen])


def _as_marks(strangers: Strangers) -> Strangers:
    marks = [template.as_mark() for template in strangers.left]
    return replace(strangers, name=f"{strangers.name}, as marks", left=marks, share=MARK_SHARE * strangers.share)


def _bared(strangers: Strangers) -> Strangers:
    """Marks become an examiner's in turn. Half of the prints that marks are sought among stay as they are."""
    if not strangers.left[0].mark:
        bared = _changed(strangers, ", bare", bare)
    else:
        left = [(examined if i % 2 else bare)(mark) for i, mark in enumerate(strangers.left)]
        right = [bare(print_) if i % 2 else print_ for i, print_ in enumerate(strangers.right)]
        bared = replace(strangers, name=f"{strangers.name}, bare", left=left, right=right)
    return replace(bared, share=BARE_SHARE * strangers.share)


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
