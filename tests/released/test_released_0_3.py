"""Files that Thenar 0.3.0 wrote open whole, and give the answers that it gave."""

import json

import numpy as np
import pytest
from released import answers, answers_0_3
from released.answers_0_3 import FOLDER

import thenar
from thenar.extraction.registration.registrar import load_registrar
from thenar.gallery.records import Enrolment
from thenar.hand import Model
from thenar.synthesis import Palm

GIVEN = json.loads((FOLDER / "answers.json").read_text())
WITHOUT_MARKS = ["palm mate", "lean mate", "palm stranger"]


def near(contents):
    return contents | {"columns": pytest.approx(contents["columns"], rel=1e-12)}


def assert_holds_all(path):
    given = {name: held | {"template": near(held["template"])} for name, held in GIVEN["gallery"].items()}
    assert answers_0_3.holdings(path) == given
    assert thenar.Gallery(path).check() == []


@pytest.mark.parametrize("name", answers_0_3.TEMPLATES)
def test_a_template_opens_whole_and_stays_so_when_saved_again(name):
    old = answers_0_3.template(name)
    for template in (old, thenar.Template.from_bytes(old.to_bytes())):
        assert answers_0_3.contents(template) == near(GIVEN["contents"][name])


@pytest.mark.parametrize("pair", WITHOUT_MARKS)
def test_templates_score_to_the_bit_as_they_did(pair):
    assert answers_0_3.comparison(pair) == GIVEN["comparisons"][pair]


@pytest.mark.parametrize("pair", [pair for pair in answers_0_3.PAIRS if pair not in WITHOUT_MARKS])
def test_a_mark_is_now_sought_by_its_codes_and_keeps_its_decision(pair):
    given = GIVEN["comparisons"][pair]
    assert answers_0_3.comparison(pair) == given | {"score": pytest.approx(given["score"], abs=10)}


@pytest.mark.parametrize("pair", WITHOUT_MARKS)
def test_a_users_calibration_gives_the_scores_that_it_gave(pair):
    assert answers_0_3.comparison(pair, own_calibration=True) == GIVEN["own calibration"][pair]


def test_a_gallery_keeps_its_images_facts_and_unsolved_marks_through_a_change(tmp_path):
    path = answers_0_3.copy_gallery(tmp_path)
    assert_holds_all(path)
    gallery = thenar.Gallery(path)
    gallery.enroll("passing", answers_0_3.template("mate"))
    gallery.remove("passing")
    gallery.compact()
    assert_holds_all(path)


def test_a_gallery_is_read_during_the_bulk_change_that_upgrades_it(tmp_path, monkeypatch):
    monkeypatch.setattr("thenar.gallery.connections.PATIENCE", 1)
    gallery = thenar.Gallery(answers_0_3.copy_gallery(tmp_path))
    before, palm = gallery.prints(), answers_0_3.template("palm")
    with gallery._store.writing(bulk=True) as db:
        for number in range(200):  # more than SQLite keeps in memory by default
            db.insert(Enrolment(f"new {number}", palm, image=bytes(20_000)))
        assert gallery.prints() == before
    assert len(gallery) == len(before) + 200


@pytest.mark.parametrize("exported", [False, True])
def test_a_gallery_or_its_export_is_merged_whole(tmp_path, exported):
    source = FOLDER / "export" if exported else answers_0_3.copy_gallery(tmp_path)
    assert thenar.Gallery(tmp_path / "new.db").merge(source) == len(GIVEN["gallery"])
    assert_holds_all(tmp_path / "new.db")


def test_a_hand_model_scores_as_it_did_and_after_it_is_saved_again(tmp_path):
    Model.load(FOLDER / "hands.npz").save(tmp_path / "hands.npz")
    scan = Palm(30, 0).impression(2).image
    for folder in (FOLDER, tmp_path):
        for best, given in zip(answers.best_hands(folder / "hands.npz"), GIVEN["hands"], strict=True):
            assert best == pytest.approx(given, abs=0.002)  # OpenCV's filters round differently among processors
        assert answers_0_3.best_scan(folder / "hands.npz", scan) == GIVEN["scan"]


def test_a_registration_folder_gives_the_opinion_and_the_votes_that_it_gave():
    assert answers.registration(load_registrar(FOLDER / "registration")) == pytest.approx(GIVEN["registration"], 1e-4)


def test_a_trained_reader_reads_the_ridges_much_as_the_shipped_one_does():
    image = FOLDER / "export" / "1.jpg"
    outline = [(0, 0), (320, 0), (320, 320), (0, 320)]  # this small reader is never sure of skin
    own = thenar.stages(image, reader=FOLDER / "reader.onnx", region=outline)
    assert np.corrcoef(own.pattern.ravel(), thenar.stages(image).pattern.ravel())[0, 1] > 0.6
    assert own.template.extraction_changes.startswith("reader=")
