"""What `top`, `exhaustive`, a calibration and the gallery's size do to a search."""

import math

import pytest
from random_minutiae import pair, scatter
from released.answers import FOLDER

from thenar import Calibration, Gallery, Parameters, Template, ThenarError, compare

CROWD = 1000


def calibration_that_scores(score, a, b):
    """One with a single straight line, as steep as it must be for this pair to get this score."""

    def line(slope):
        knots = [f"knot {level} {level * slope} {'0 ' * 19}" for level in (1, 2)]
        return Calibration("\n".join(["thenar-calibration 1", *knots, "end\n"]))

    return line(compare(a, b, calibration=line(1)).score / score)


def test_a_score_that_matches_alone_is_no_match_in_a_crowd(gallery, people):
    calibration = calibration_that_scores(62.5, *people[3])
    gallery = Gallery(gallery.path, calibration=calibration)
    alone = gallery.search(people[3][1])[0]
    assert (alone.score, alone.match, gallery.threshold) == (pytest.approx(62.5, abs=0.5), True, 60)

    gallery.enroll_many((str(k), Template.from_minutiae(scatter(k, 8))) for k in range(CROWD - len(gallery)))
    crowded = gallery.search(people[3][1])[0]
    assert (crowded.identity, crowded.score, crowded.match) == ("person 3", alone.score, False)
    assert gallery.threshold == pytest.approx(35 + 10 * math.log10(CROWD))


def test_a_users_calibration_gives_the_scores(gallery, people):
    own = Calibration.load(FOLDER / "own.calibration")
    best = Gallery(gallery.path, calibration=own).search(people[3][1])[0]
    assert best.score == compare(*people[3], calibration=own).score != compare(*people[3]).score


def test_asking_for_no_candidate_is_an_error(gallery, people):
    with pytest.raises(ThenarError, match="at least one"):
        gallery.search(people[3][1], top=0)


def test_a_handle_with_other_parameters_sees_later_enrolments(gallery):
    enrolled, probe = pair(77, 150)
    other = Gallery(gallery.path, parameters=Parameters("paper"))
    assert len(other.search(probe, top=20)) == 10
    gallery.enroll("new", enrolled)
    assert other.search(probe)[0].identity == "new"
