"""The four decisions, and what a result says of how a mark fitted."""

from pathlib import Path

import numpy as np
import pytest
from random_minutiae import mate, pair, scatter
from released import answers

from thenar import Calibration, Gallery, Template, ThenarError, _core, compare
from thenar.matching.decisions import decide

POINTS = scatter(5, 120)


def with_quality(template, quality):
    return Template.assemble(template.columns, np.zeros((0, 0)), None, size=(0, 0), quality=quality)


@pytest.fixture(scope="module")
def reversed_mark():
    points = mate(POINTS, 6, kept=0.9) * (-1, 1, -1) + (600, 0, np.pi)
    return Template.from_minutiae(points * (1.1, 1.1, 1), mark=True)


@pytest.mark.parametrize(
    ("score", "doubtful", "decision"),
    [
        (60, True, "match"),
        (59.9, False, "review"),
        (30, True, "review"),
        (29.9, False, "no match"),
        (0, True, "inconclusive"),
    ],
)
def test_each_decision_starts_at_its_score(score, doubtful, decision):
    assert decide(score, 60, 30, doubtful) == decision


@pytest.mark.parametrize("prints", [0, 1, 30, 1000, 10**5, 10**9])
def test_a_stranger_gets_to_review_in_under_one_search_in_ten(prints):
    least = _core.search_review(prints)
    assert prints * 10 ** (-least / 10) < 0.1
    assert 30 <= least < _core.search_threshold(prints)


def test_a_comparison_gives_each_decision(run):
    a, b = pair(1, 120)
    stranger, few = pair(2, 120)[0], Template.from_minutiae(scatter(3, 3))
    assert compare(a, b).decision == "match"
    assert compare(a, b, threshold=compare(a, b).score + 1).decision == "review"
    assert compare(a, stranger).decision == "no match"
    assert compare(a, few).decision == compare(a, with_quality(stranger, 1)).decision == "inconclusive"
    assert compare(with_quality(a, 1), b).decision == "match"

    a.save("a.thenar")
    b.save("b.thenar")
    outcome = run("compare", "a.thenar", "b.thenar", "--threshold", 100_000)
    assert (outcome.status, outcome.out.split()[0]) == (1, "review")


def test_points_are_in_the_pixels_of_each_source():
    result = compare(
        Template.from_minutiae(POINTS), Template.from_minutiae(POINTS * (2, 2, 1) + (0.5, 0.5, 0), ppi=1000)
    )
    assert result.points.shape == (len(result.pairs), 4) and len(result.pairs) > 50
    assert result.points[:, :2] == pytest.approx(POINTS[result.pairs[:, 0], :2])
    assert result.points[:, 2:] == pytest.approx(2 * result.points[:, :2] + 0.5)
    assert compare(Template.from_minutiae([]), Template.from_minutiae(POINTS)).points.shape == (0, 4)


def test_the_commands_say_that_a_mark_fitted_mirrored_and_at_another_scale(run, reversed_mark):
    reversed_mark.save("mark.thenar")
    Template.from_minutiae(POINTS).save("ann.thenar")
    pair(2, 120)[0].save("bob.thenar")
    compared = run("compare", "mark.thenar", "ann.thenar", "--json").json
    assert (compared["decision"], compared["mirrored"], compared["ridges_checked"]) == ("match", True, False)
    assert compared["scale"] == pytest.approx(1 / 1.1, abs=0.03)
    assert "times the size of A; the mark matched mirrored" in run("compare", "mark.thenar", "ann.thenar").out

    run("enroll", "g.db", "ann.thenar", "bob.thenar")
    searched = run("search", "g.db", "mark.thenar", "--json").json
    ann, bob = searched["candidates"]
    shared = "score", "decision", "mirrored", "scale", "ridges_checked", "points"
    assert [ann[key] for key in shared] == [compared[key] for key in shared]
    assert (searched["decision"], bob["decision"], bob["points"]) == ("match", "no match", [])
    assert "match, mirrored, 0.9" in run("search", "g.db", "mark.thenar").out


def test_a_search_gives_each_decision(run):
    known = Template.from_minutiae(POINTS)
    nearest = POINTS[np.argsort(np.hypot(*(POINTS[:, :2] - 270).T))]
    pieces = [Template.from_minutiae(mate(nearest[:count], count, kept=1)) for count in range(4, 30)]
    middling = next(piece for piece in pieces if 30 <= compare(piece, known).score < 60)
    stranger = pair(2, 120)[0]
    gallery = Gallery("g.db")
    gallery.enroll("ann", known)
    searches = gallery.searches([known, middling, stranger, with_quality(stranger, 1), Template.from_minutiae([])])
    expected = ["match", "review", "no match", "inconclusive", "inconclusive"]
    assert (
        [search.decision for search in searches] == [search.candidates[0].decision for search in searches] == expected
    )

    middling.save("piece.thenar")
    outcome = run("search", "g.db", "piece.thenar")
    assert (outcome.status, outcome.out.splitlines()[0]) == (1, "piece.thenar: review: ann (threshold 60)")


@pytest.mark.parametrize("threshold", [0, -5, float("nan"), float("inf")])
def test_a_threshold_that_every_stranger_or_no_mate_reaches_is_refused(run, threshold):
    a, stranger = pair(1, 120)[0], pair(2, 120)[0]
    with pytest.raises(ThenarError, match="give a score above 0"):
        compare(a, stranger, threshold=threshold)
    Path("prints").mkdir()
    for name, template in {"a_1": a, "a_2": a, "b_1": stranger}.items():
        template.save(f"prints/{name}.thenar")
    for command in (["compare", "prints/a_1.thenar", "prints/b_1.thenar"], ["evaluate", "prints"]):
        refused = run(*command, f"--threshold={threshold}")
        assert (refused.status, "give a score above 0" in refused.err) == (2, True)


def test_a_calibration_whose_other_stages_have_changed_leaves_small_prints_to_the_shipped_one():
    own = Calibration.load(answers.FOLDER.with_name("0.3.0") / "own.calibration")
    print_ = Template.from_minutiae(POINTS)
    result = compare(print_, print_, calibration=own)
    assert (result.score, result.calibrated) == (compare(print_, print_).score, False)


@pytest.mark.parametrize("release", ["0.2.0", "0.3.0"])
def test_a_mark_is_tried_in_every_form_under_a_calibration_with_no_table_for_marks(run, reversed_mark, release):
    path = answers.FOLDER.with_name(release) / "own.calibration"
    own = Calibration.load(path)
    print_ = Template.from_minutiae(POINTS)
    result = compare(reversed_mark, print_, calibration=own)
    assert (result.match, result.mirrored, result.calibrated) == (True, True, False)
    palm = Template.from_minutiae(scatter(6, 700))
    assert compare(palm, palm, calibration=own).calibrated
    Gallery("g.db").enroll("ann", print_)
    reversed_mark.save("mark.thenar")
    search = "search", "g.db", "mark.thenar", "--calibration", path
    assert run(*search, "--json").json["candidates"][0]["calibrated"] is False
    assert "uncalibrated" in run(*search).out
