"""Finding and naming the fingers, however the image lies.

The image is tried four ways up. Its fingers are named only if their layout and their ridges leave one of those.
"""

from collections.abc import Callable
from dataclasses import dataclass

from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.slaps import fingertips, layout
from thenar.extraction.slaps.direction import arching, card_turns, lengthwise, slap_turns, thumbs_arching
from thenar.extraction.slaps.pieces import Piece
from thenar.model.positions import SLAPS, THUMBS, UNKNOWN_FINGER

CLEAR_ARCHING = 0.06  # a third of what upright fingertips usually have
STORED_UPRIGHT = 0.05  # of arching; most images are upright, which may decide the boxes but never a name

Fingers = list[tuple[int, Piece]]  # each with its position


@dataclass(frozen=True)
class Trial:
    """What is found with the image one way up."""

    tips: list[Piece]
    names: layout.Names
    arching: float


def fingers_of_slap(ridges: Ridges, positions: tuple[int, ...], missing: frozenset[int]) -> Fingers:
    """A record says which fingers the image holds, from left to right, and which of them could not be printed."""
    cuts = [fingertips.pieces_of(ridges, neck) for neck in fingertips.NECKS]
    printed = tuple(position for position in positions if position not in missing)

    def trial(turn: complex) -> Trial:
        turned = [_turned(pieces, turn) for pieces in cuts]
        tips, stated = fingertips.in_slap(turned, ridges, len(positions)), positions
        if len(tips) < len(positions) and printed != positions:  # else part of a missing finger has printed
            tips, stated = fingertips.in_slap(turned, ridges, len(printed)), printed
        names = layout.as_stated(tips, stated)
        if names and stated == SLAPS[THUMBS]:
            return Trial(tips, names, thumbs_arching(tips[0], tips[1], ridges))
        return Trial(tips, names, arching(tips, ridges))

    return _decide(trial, _likeliest_first(slap_turns(cuts[-1]), cuts[-1], ridges))


def fingers_of_any_image(ridges: Ridges) -> Fingers:
    """Two or more, or else none: the image may be a palm or one finger."""
    pieces = fingertips.pieces_of(ridges)
    ovals = fingertips.ovals(pieces, ridges)
    if len(ovals) < 2 or any(piece.breadth > fingertips.MOST_BREADTH for piece in pieces):
        return []
    turns = _likeliest_first(slap_turns(ovals), pieces, ridges)
    upright = _turned(pieces, turns[0])
    if fingertips.is_card(upright, ridges):
        return _fingers_of_card(ridges, _likeliest_first(card_turns(ovals), pieces, ridges))

    def trial(turn: complex) -> Trial:
        tips = fingertips.in_any_image(_turned(pieces, turn), ridges)
        return Trial(tips, layout.as_slap(tips), arching(tips, ridges))

    return _decide(trial, turns) if fingertips.are_fingers(upright, ridges) else []


def _fingers_of_card(ridges: Ridges, turns: list[complex]) -> Fingers:
    """Slighter necks and the seams between rows are cut too, if that names more prints."""
    cuts = [fingertips.pieces_of(ridges, neck) for neck in fingertips.NECKS]

    def trial(turn: complex) -> Trial:
        turned = [_turned(pieces, turn) for pieces in cuts]
        turned.append(fingertips.rows_apart(turned[0], ridges))
        found = [fingertips.on_card(pieces, ridges) for pieces in turned]
        tips = max(found, key=lambda tips: len(layout.as_card(tips)))
        return Trial(tips, layout.as_card(tips), arching(tips, ridges))

    return _decide(trial, turns)


def _decide(trial: Callable[[complex], Trial], turns: list[complex]) -> Fingers:
    """Where whorls leave the ridges in doubt, the layout of three or more fingers can decide."""
    trials = [trial(turn) for turn in turns]
    possible = [one for one in trials if one.names and one.arching > -CLEAR_ARCHING]
    if len(possible) != 1 or len(possible[0].names) < 3:
        possible = [one for one in possible if one.arching > CLEAR_ARCHING]
    if not possible:
        return [(UNKNOWN_FINGER, tip) for tip in trials[0].tips]
    best = max(possible, key=lambda one: one.arching)
    named = [(position, tip) for tip, position in best.names.items()]
    return named + [(UNKNOWN_FINGER, tip) for tip in best.tips if tip not in best.names]


def _likeliest_first(turns: list[complex], pieces: list[Piece], ridges: Ridges) -> list[complex]:
    ovals = fingertips.ovals(pieces, ridges) or pieces

    def likelihood(turn: complex) -> float:
        turned = _turned(ovals, turn)
        return arching(turned, ridges) + lengthwise(turned) / 2 + STORED_UPRIGHT * turn.real

    return sorted(turns, key=likelihood, reverse=True)


def _turned(pieces: list[Piece], turn: complex) -> list[Piece]:
    return [piece.turned(turn) for piece in pieces]
