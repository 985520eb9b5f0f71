"""The right person: spellings, erasure and corrected enrolments."""

import sqlite3
from contextlib import closing

import pytest
from PIL import Image
from random_minutiae import mate, scatter
from released import answers_0_3, old_gallery
from summaries import packed_minutiae_of

from thenar import Gallery, Template, ThenarError
from thenar.extraction.inputs import ReadOptions

SPELLINGS = {
    "decomposed": ("Jose\u0301", "Jos\u00e9"),
    "trailing space": ("Smith ", "Smith"),
    "no-break space and tab": ("\tvan\u00a0 Dijk", "van Dijk"),
    "byte order mark": ("\ufeffSmith\u200b", "Smith"),
    "wide": ("\uff21\uff11\uff17", "A17"),
    "ligature": ("Gri\ufb03n", "Griffin"),
    "dash": ("case\u20131000", "case-1000"),
    "apostrophe": ("O\u2019Brien", "O'Brien"),
    "joiner": ("\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "\u0639\u0644\u06cc\u0631\u0636\u0627"),
}


def identities(gallery):
    return [row.identity for row in gallery.prints()]


@pytest.mark.parametrize("kind", SPELLINGS)
@pytest.mark.parametrize("order", [1, -1])
def test_two_spellings_are_one_identity_and_either_erases_it(tmp_path, people, kind, order):
    first, second = SPELLINGS[kind][::order]
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll(first, people[0][0])
    assert not gallery.enroll(second, people[0][0])
    assert gallery.enroll(second, people[1][0])
    assert len(set(identities(gallery))) == 1
    assert len(gallery.prints(first)) == len(gallery.prints(second)) == 2
    assert gallery.remove(second) == 2
    assert gallery.search(people[0][1]) == []


def test_an_identity_is_stored_composed_and_trimmed_and_is_never_blank(tmp_path, people):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll(" Jose\u0301  O\u2019Brien\n", people[0][0])
    assert identities(gallery) == ["Jos\u00e9 O\u2019Brien"]
    with pytest.raises(ThenarError, match="blank"):
        gallery.enroll(" \u200b", people[1][0])


@pytest.mark.parametrize(("kept", "erased"), [("aB", "Ab"), ("Jose", "Jos\u00e9"), ("x\u00b2", "x2"), ("a b", "ab")])
def test_spellings_that_a_reader_can_tell_apart_stay_apart(tmp_path, people, kept, erased):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll_many([(kept, people[0][0]), (erased, people[1][0])])
    gallery.remove(erased)
    assert identities(gallery) == [kept]


def test_a_twin_in_another_alphabet_is_neither_missed_nor_erased_unasked(tmp_path, people):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll("\u041017", people[0][0])
    with pytest.raises(ThenarError, match=r"'\\u041017' \(`prints=\[1\]`\)"):
        gallery.remove("A17")
    gallery.enroll("A17", people[1][0])
    assert gallery.remove("A17", prints=[2]) == 1
    assert identities(gallery) == ["\u041017"]


def test_an_older_gallerys_look_alikes_are_all_named_and_one_is_chosen(run, tmp_path):
    gallery = Gallery(old_gallery.copy_to(tmp_path))
    asked = run("gallery", "remove", "old.db", "Smith")
    assert asked.status == 2
    assert "'Smith' (--print 2); 'Smith ' (--print 3). Which" in asked.err
    assert run("gallery", "remove", "old.db", "Smith", "--print", 1).status == 2  # somebody else's
    assert len(gallery) == 8
    assert run("gallery", "remove", "old.db", "Smith", "--print", 3, "--json").json == {"removed": 1}
    assert run("gallery", "remove", "old.db", "Jos\u00e9", "--look-alikes", "--json").json == {"removed": 2}
    assert run("gallery", "remove", "old.db", "Zo\u00eb", "--json").json == {"removed": 1}
    assert identities(gallery) == ["case-1000", "Smith", "posed", "scan"]
    assert b"Jos" not in gallery.path.read_bytes()


@pytest.mark.parametrize("older", [False, True], ids=["new gallery", "older gallery"])
def test_a_corrected_enrolment_replaces_the_old_template_and_says_so(run, tmp_path, monkeypatch, older):
    old_gallery.write_scan(tmp_path / "scan.csv")
    Template.from_minutiae(mate(scatter(50, 80), 500)).save(tmp_path / "mate.thenar")
    if older:
        old_gallery.copy_to(tmp_path)
    else:
        run("enroll", "old.db", "scan.csv", "--ppi", 1000)
    gallery = Gallery(tmp_path / "old.db")
    wrong = gallery.template(gallery.prints("scan")[0].print)
    assert run("search", "old.db", "mate.thenar").status == 1
    packed = packed_minutiae_of(wrong)
    assert packed in (tmp_path / "old.db.cache").read_bytes()

    corrected = run("enroll", "old.db", "scan.csv", "--ppi", 500)
    assert (corrected.status, corrected.out) == (0, "0 enrolled, 1 replaced, 0 there already, 0 failed\n")
    assert "scan.csv: replaced" in corrected.err
    assert [gallery.template(row.print).ppi for row in gallery.prints("scan")] == [500]
    traces = packed, wrong.to_bytes()[-11:-4]
    assert not any(trace in path.read_bytes() for path in tmp_path.glob("old.db*") for trace in traces)
    assert run("search", "old.db", "mate.thenar").status == 0

    no_difference = "enroll", "old.db", "scan.csv", "--ppi", 500, "--afresh", "--json"
    assert run(*no_difference).json["present"] == 1
    monkeypatch.setattr(ReadOptions, "decode", lambda *_: pytest.fail("it was extracted again"))
    assert run(*no_difference).json["present"] == 1


def test_stating_a_resolution_that_was_assumed_is_a_correction(run, patch, tmp_path):
    Image.fromarray(patch).save(tmp_path / "patch.png")
    run("enroll", "g.db", "patch.png")
    assert run("enroll", "g.db", "patch.png", "--ppi", 500, "--json").json["replaced"] == 1
    gallery = Gallery(tmp_path / "g.db")
    assert [gallery.template(row.print).ppi_source for row in gallery.prints()] == ["given"]


def test_an_identity_with_an_escape_is_shown_as_text(run, tmp_path):
    path = answers_0_3.copy_gallery(tmp_path)
    run("gallery", "export", path, "exported")
    listed = run("gallery", "list", path).out
    with closing(sqlite3.connect(path)) as db:
        db.executescript("UPDATE vault SET template = substr(template, 1, 99) WHERE print = 5")
    for shown in (listed, (tmp_path / "exported" / "prints.csv").read_text("utf-8"), *Gallery(path).check()):
        assert "\\x1b[31m" in shown
        assert "\x1b" not in shown
