"""Files that Thenar 0.2.0 wrote open whole, and give the answers that it gave."""

import json

import pytest
from released import answers, old_gallery
from released.answers import FOLDER

import thenar
from thenar.extraction.registration.registrar import load_registrar
from thenar.hand import Model

GIVEN = json.loads((FOLDER / "answers.json").read_text())


@pytest.mark.parametrize("name", answers.TEMPLATES)
def test_a_template_opens_whole_and_stays_so_when_saved_again(name):
    old = answers.template(name)
    given = GIVEN["contents"][name]
    for template in (old, thenar.Template.from_bytes(old.to_bytes())):
        assert answers.contents(template) == given | {"columns": pytest.approx(given["columns"], rel=1e-12)}


IN_A_PALM = ["piece palm", "piece bare", "piece stranger"]


@pytest.mark.parametrize("pair", [pair for pair in answers.PAIRS if pair not in IN_A_PALM])
def test_templates_score_to_the_bit_as_they_did(pair):
    assert answers.comparison(pair) == GIVEN["comparisons"][pair]


@pytest.mark.parametrize("pair", IN_A_PALM)
def test_a_small_piece_is_now_sought_by_a_survey_and_keeps_its_decision(pair):
    now, given = answers.comparison(pair), GIVEN["comparisons"][pair]
    assert [now[name] for name in ("match", "gate", "calibrated")] == [given["match"], given["gate"], True]
    assert now["score"] > 0.8 * given["score"] if given["match"] else now["score"] < 30


@pytest.mark.parametrize("pair", answers.PAIRS)
def test_a_users_calibration_gives_the_scores_that_it_gave(pair):
    assert answers.comparison(pair, own_calibration=True) == GIVEN["own calibration"][pair]


def test_a_gallery_gives_the_same_candidates_before_and_after_its_migration(tmp_path):
    path = old_gallery.copy_to(tmp_path)
    before = answers.best_candidates(path)
    thenar.Gallery(path).upgrade()
    assert answers.best_candidates(path) == before
    for (*names, score, match), (*given_names, _, given_match) in zip(before, GIVEN["gallery"], strict=True):
        assert (names, match) == (given_names, given_match)
        assert score == thenar.compare(*old_gallery.PRINTS[names[0]]).score  # fingers have a case of their own now


def test_a_hand_model_scores_as_it_did_and_after_it_is_saved_again(tmp_path):
    Model.load(FOLDER / "hands.npz").save(tmp_path / "hands.npz")
    for folder in (FOLDER, tmp_path):
        for best, given in zip(answers.best_hands(folder / "hands.npz"), GIVEN["hands"], strict=True):
            assert best == pytest.approx(given, abs=0.002)  # OpenCV's filters round differently among processors


def test_a_registration_folder_gives_the_opinion_and_the_votes_that_it_gave():
    assert answers.registration(load_registrar(FOLDER / "registration")) == pytest.approx(GIVEN["registration"], 1e-4)


def test_a_registration_folder_takes_the_place_of_the_shipped_one(impressions, templates):
    assert templates[0].pose.trust == "full"
    assert thenar.register(impressions[0].image, registration=FOLDER / "registration") is None  # it is untrained
