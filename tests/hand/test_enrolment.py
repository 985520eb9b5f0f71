import shutil
from pathlib import Path

import pytest
from drawn_hands import creases, drawn_hand
from PIL import Image

from thenar import ThenarError
from thenar.hand import Model, find_region

# Saved by 0.2.0: creases(0) to creases(2), under these identities.
FORMAT_1 = Path(__file__).parents[1] / "released" / "0.2.0" / "hands.npz"
OLD_IDENTITIES = ["Jose\u0301", "Smith", "Smith "]


def region(*arguments):
    return find_region(creases(*arguments), roi=True)


def test_a_model_of_format_1_opens_whole_and_scores_as_it_did(tmp_path):
    Model.load(FORMAT_1).save(tmp_path / "hands")
    for model in map(Model.load, (FORMAT_1, tmp_path / "hands")):
        assert [model.identify(region(person))[0].identity for person in range(3)] == OLD_IDENTITIES
        assert model.identify(region(0, (9, 4), 5))[0].score == pytest.approx(0.7693, abs=0.002)


@pytest.mark.parametrize(("typed", "clean"), [("Jose\u0301", "Jos\u00e9"), ("Smith ", "Smith"), ("\ufeffBo", "Bo")])
def test_spellings_of_one_name_are_one_hand(typed, clean):
    model = Model()
    model.enroll(typed, [region(1)])
    model.enroll(clean, [region(1, (4, 4))])
    assert model.identities == [clean]
    assert model.remove(typed) == 2
    assert not len(model)


def test_an_old_spelling_is_added_to_and_erased_by_the_clean_one():
    model = Model.load(FORMAT_1)
    model.enroll("Jos\u00e9", [region(0, (4, 4))])
    assert model.identities == OLD_IDENTITIES
    assert model.remove("Jos\u00e9") == 2


@pytest.mark.parametrize(("option", "left"), [(["--choice", 2], 2), (["--look-alikes"], 1)])
def test_remove_asks_which_of_several_look_alikes_is_meant(run, tmp_path, option, left):
    shutil.copy(FORMAT_1, tmp_path / "hands")
    asked = run("hand", "remove", "hands", "Smith")
    assert asked.status == 2
    assert "'Smith' (--choice 1); 'Smith ' (--choice 2)" in asked.err
    assert run("hand", "remove", "hands", "Smith", *option).status == 0
    assert Model.load(tmp_path / "hands").identities == OLD_IDENTITIES[:left]


def test_a_photo_that_is_cut_afresh_replaces_its_earlier_reading(run, tmp_path):
    Image.fromarray(drawn_hand()).save(tmp_path / "ann.png")
    assert run("hand", "enroll", "hands", "ann.png", "--roi").out == "1 enrolled, 0 failed; the model has 1 hand\n"
    assert "1 replaced" in run("hand", "enroll", "hands", "ann.png").out
    assert "1 there already" in run("hand", "enroll", "hands", "ann.png").out
    assert run("hand", "identify", "hands", "ann.png").status == 0
    assert run("hand", "remove", "hands", "ann").out == "Erased 1 photo of ann\n"


@pytest.mark.parametrize("wrong", ["al", "bo"])
def test_a_corrected_name_comes_before_the_wrong_one(run, tmp_path, wrong):
    Image.fromarray(creases(1)).save(tmp_path / "photo.png")
    run("hand", "enroll", "hands", "photo.png", "--roi", "--identity", wrong)
    assert f"{wrong!r} and as 'ann'" in run("hand", "enroll", "hands", "photo.png", "--roi", "--identity", "ann").err
    assert Model.load(tmp_path / "hands").identify(region(1, (5, 2), 3))[0].identity == "ann"


def test_a_bad_photo_or_name_does_not_lose_the_batch(run, tmp_path):
    for person, name in enumerate(["ann", "\u200b", "bo"]):
        Image.fromarray(creases(person)).save(tmp_path / f"{name}.png")
    (tmp_path / "empty.png").touch()
    result = run("hand", "enroll", "hands", "ann.png", "\u200b.png", "empty.png", "bo.png", "--roi", "--json")
    assert (result.status, result.json["failed"]) == (2, 2)
    assert Model.load(tmp_path / "hands").identities == ["ann", "bo"]


def test_a_damaged_name_is_refused(tmp_path):
    damaged = FORMAT_1.read_bytes().replace("Smith".encode("utf-32-le"), "Smyth".encode("utf-32-le"), 1)
    (tmp_path / "hands").write_bytes(damaged)
    with pytest.raises(ThenarError, match="damaged"):
        Model.load(tmp_path / "hands")
