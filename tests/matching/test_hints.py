"""A stated orientation or position is a prior: it adds points where it is right, and costs a few where it is not."""

import numpy as np
import pytest
from random_minutiae import mate, pair, scatter, turned

import thenar
from thenar import Pose, Template, ThenarError, compare

TURN = 70  # degrees
MOST_LOST = 15
LEFT_THENAR, LEFT_HYPOTHENAR, RIGHT_HYPOTHENAR = 35, 36, 33
POINTS = scatter(1, 1000)
PALM = Template.from_minutiae(POINTS, pose=Pose("left", 0, (-790, -790)))


def lifted(mirrored=False):
    """From the palm's hypothenar."""
    inside = mate(POINTS[np.hypot(*(POINTS[:, :2] - (350, 1000)).T) < 200] - (150, 800, 0), 2, kept=0.8)
    points = turned(inside, np.radians(TURN))
    if mirrored:
        points = (0, 0, np.pi) + points * (-1, 1, -1)
    return Template.from_minutiae(np.add(points, (500, 500, 0)), mark=True)


def gain(mark, **hints):
    hinted = thenar.extract(mark.to_bytes(), **hints)
    assert compare(PALM, hinted).score == compare(hinted, PALM).score
    return compare(hinted, PALM).score - compare(mark, PALM).score


@pytest.mark.parametrize(
    ("mirrored", "orientation"), [(False, TURN), (False, (TURN + 20, 10)), (False, TURN - 360), (True, -TURN)]
)
def test_a_right_orientation_gains_five_points(mirrored, orientation):
    assert gain(lifted(mirrored), orientation=orientation) == pytest.approx(5, abs=0.2)


@pytest.mark.parametrize("hints", [{"orientation": -TURN}, {"position": LEFT_THENAR}, {"position": RIGHT_HYPOTHENAR}])
def test_a_wrong_hint_costs_a_few_points(hints):
    assert -MOST_LOST / 2 < gain(lifted(), **hints) < 0


def test_two_wrong_hints_hide_no_mate():
    assert compare(lifted(), PALM).score > 60 + MOST_LOST
    assert gain(lifted(), orientation=(-TURN, 0), position=RIGHT_HYPOTHENAR) > -MOST_LOST


def test_only_a_hint_that_narrows_the_search_gains():
    assert gain(lifted(), position="left hypothenar") > 1
    assert gain(lifted(), position="left full palm") == 0
    assert gain(lifted(), orientation=(TURN, 180)) == 0


def test_a_known_print_gains_less_since_strangers_lie_upright_too():
    a, b = pair(1, 60)
    assert compare(a.with_orientation(0), b).score - compare(a, b).score == pytest.approx(2, abs=0.2)


def test_hinted_strangers_keep_the_promised_rates():
    marks = [Template.from_minutiae(scatter(seed, 25), mark=True).with_orientation(0) for seed in range(100, 130)]
    scores = thenar.score_matrix(marks, [Template.from_minutiae(scatter(seed, 80)) for seed in range(200, 260)])
    assert (scores > 5).any()
    assert (scores >= 10).mean() < 0.1
    assert (scores >= 20).mean() < 0.01


@pytest.mark.parametrize("format", ["thenar", "efs"])
def test_a_saved_mark_keeps_its_hints(tmp_path, format):
    mark = lifted().with_orientation((-TURN, 20)).with_position(LEFT_HYPOTHENAR)
    path = tmp_path / "mark"
    mark.save(path) if format == "thenar" else thenar.export(mark, path, format)
    opened = thenar.extract(path)
    assert (opened.orientation, opened.position) == ((-TURN, 20), LEFT_HYPOTHENAR)
    assert opened.lean().as_mark().orientation == (-TURN, 20)
    assert thenar.extract(path, orientation=5).orientation == (5, 30)


@pytest.mark.parametrize("orientation", ["up", "10,20,30", (10, 181), 400, float("nan"), (0, -1)])
def test_an_impossible_orientation_is_refused(orientation):
    with pytest.raises(ThenarError, match="orientation"):
        thenar.extract(lifted().to_bytes(), orientation=orientation)


def test_the_commands_take_hints_for_the_first_print(run):
    lifted().save("mark.thenar")
    PALM.save("palm.thenar")
    hints = "--orientation", f"{TURN},20", "--position", "left hypothenar"
    expected = compare(lifted().with_orientation((TURN, 20)).with_position(LEFT_HYPOTHENAR), PALM).score
    assert expected > compare(lifted(), PALM).score + 6
    assert run("compare", "mark.thenar", "palm.thenar", *hints, "--json").json["score"] == expected

    assert run("enroll", "g.db", "mark.thenar", "--unsolved", "--identity", "case 1", *hints).status == 0
    assert run("enroll", "g.db", "palm.thenar", "--identity", "ann", "--json").json["hits"][0]["score"] == expected
    assert run("search", "g.db", "mark.thenar", *hints, "--json").json["candidates"][0]["score"] == expected
    assert run("verify", "g.db", "ann", "mark.thenar", *hints, "--json").json["score"] == expected
    assert run("compare", "mark.thenar", "palm.thenar", "--orientation", -TURN, "--json").json["score"] < expected
