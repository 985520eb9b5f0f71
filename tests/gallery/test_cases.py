"""Hits wait, conclusions are added to, and both follow their prints wherever those go."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from random_minutiae import pair

from thenar import DamageWarning, Gallery, NotFoundError, ThenarError
from thenar.model.cases import Conclusion, Markup
from thenar.model.views import Ruler, View
from thenar.operations import cases

NOTE = "as Ann Smith's cousin said"


def concluded(gallery, finding="identification", by="Eve", print_=3, **more):
    return cases.conclude(gallery, "case 1", Conclusion(mark=1, print=print_, conclusion=finding, by=by, **more))


def shown(gallery, name="case 1", **options):
    return cases.show(gallery, name, **options).to_json()


def unnumbered(values):
    """What must be the same in another gallery."""
    drop = ("mark", "print", "case")
    return json.loads(json.dumps(values), object_hook=lambda one: {k: v for k, v in one.items() if k not in drop})


def on_disk(gallery):
    return b"".join(path.read_bytes() for path in gallery.path.parent.glob(f"{gallery.path.name}*"))


@pytest.fixture
def gallery(tmp_path):
    """Mark 1 is of Ann Smith, whose print is 3. Print 2 is Bob's."""
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll("case 1", pair(0, 80)[1].as_mark(), "lift.png", unsolved=True)
    gallery.enroll_many([("Bob", pair(2, 80)[0]), ("Ann Smith", pair(0, 80)[0], "card.png")])
    return gallery


@pytest.fixture
def worked(gallery):
    gallery.record(Markup(mark=1, view=View(contrast=2, mirror=True), ruler=Ruler(0, 0, 200, 0, 10)))
    concluded(gallery, "exclusion", print_=2, note=NOTE)
    concluded(gallery, note="born 1970", added=((1, 2, 3, 4),))
    gallery.enroll("Anne", pair(0, 80)[0])
    return gallery


def test_a_hit_waits_until_someone_concludes_on_it(gallery):
    (hit,) = shown(gallery)["hits"]
    assert (hit["mark"], hit["print"], hit["identity"], hit["decision"]) == (1, 3, "Ann Smith", "match")
    assert gallery.enroll("Ann Smith", pair(0, 80)[0]).hits
    concluded(gallery, "exclusion", print_=2)
    assert shown(gallery)["hits"] == [hit]
    assert concluded(gallery).conclusion.score == hit["score"]
    assert gallery.enroll("Ann Smith", pair(0, 80)[0]).hits
    assert shown(gallery)["hits"] == []


def test_a_crash_between_an_enrolment_and_its_search_loses_no_hit(gallery, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Gallery, "_queue", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        gallery.enroll("Anne", pair(0, 80)[0])
    gallery.export(gallery.path.with_name("exported"))
    merged = Gallery(gallery.path.with_name("merged.db"))
    merged.merge(gallery.path.with_name("exported"))
    for each in (gallery, merged):
        assert [hit["identity"] for hit in shown(each)["hits"]] == ["Ann Smith", "Anne"]


def test_conclusions_are_added_to_and_a_second_examiner_verifies_blind(gallery):
    with pytest.raises(ThenarError, match="second examiner"):
        concluded(gallery, blind=True)
    concluded(gallery, "inconclusive")
    concluded(gallery)
    assert len(shown(gallery)["to_verify"]) == 1
    hidden = json.dumps([shown(gallery, blind=True), cases.list_cases(gallery, blind=True).to_json()])
    assert not any(word in hidden for word in ("identification", "inconclusive", "score", "Ann"))
    with pytest.raises(ThenarError, match="second examiner"):
        concluded(gallery, by=" eve ", blind=True)
    assert [one.conclusion for one in concluded(gallery, by="Vera", blind=True).differing] == ["inconclusive"]
    held = shown(gallery)
    assert [(one["conclusion"], one["by"]) for one in held["conclusions"]] == [
        ("inconclusive", "Eve"),
        ("identification", "Eve"),
        ("identification", "Vera"),
    ]
    assert held["to_verify"] == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"mark": 2}, "has no mark 2"),
        ({"print": 9}, "no print 9"),
        ({"print": 1}, "another print"),
        ({"by": " "}, "who concludes"),
        ({"conclusion": "match"}, "one of identification"),
        ({"note": "x" * 10_001}, "10,000 characters"),
        ({"rejected": ((1, 2, 3, 4),)}, "not one of the matcher's"),
        ({"added": ((1, 2, 3, float("nan")),)}, "four numbers"),
    ],
)
def test_a_wrong_conclusion_is_refused_by_its_cause(gallery, fields, cause):
    with pytest.raises(ThenarError, match=cause):
        cases.conclude(
            gallery, "case 1", Conclusion(**{"mark": 1, "print": 3, "conclusion": "exclusion", "by": "Eve"} | fields)
        )
    assert shown(gallery)["conclusions"] == []


def test_a_case_goes_whole_through_backup_compaction_export_and_merge(worked, tmp_path):
    before = shown(worked)
    assert (len(before["hits"]), len(before["conclusions"]), len(before["marks"][0]["markup"])) == (1, 2, 1)
    worked.backup(tmp_path / "copy.db")
    worked.compact()
    assert shown(worked) == shown(Gallery(tmp_path / "copy.db")) == before
    worked.export(tmp_path / "exported")
    for source in ("copy.db", "exported"):
        other = Gallery(tmp_path / f"from-{source}")
        other.enroll("Zoe", pair(4, 80)[0])
        for _ in range(2):
            other.merge(tmp_path / source)
            assert unnumbered(shown(other)) == unnumbered(before)
        assert other.check() == []


def test_a_case_follows_prints_that_are_renamed_revised_or_given_facts(worked):
    before = unnumbered(shown(worked))
    worked.enroll("Ann Smith", pair(0, 80)[0], meta={"county": "north"})
    worked.rename("Ann Smith", "Ann Jones")
    worked.rename("case 1", "case 2")
    worked.revise(worked.prints(unsolved=True)[0].print, pair(0, 80)[1].as_mark().with_orientation(10))
    after = unnumbered(shown(worked, "case 2"))
    assert json.dumps(after).replace('"Ann Jones"', '"Ann Smith"') == json.dumps(before)
    assert "which has changed since" in cases.report(worked, "case 2").page


def test_erasing_a_person_leaves_only_the_record_that_a_conclusion_was_made(worked):
    worked.remove("Ann Smith")
    worked.remove("Anne")
    held = shown(worked)
    of_bob, of_ann = held["conclusions"]
    assert (of_bob["identity"], of_bob["note"]) == ("Bob", "as [erased]'s cousin said")
    assert (of_ann["conclusion"], of_ann["by"], of_ann["note"]) == ("identification", "Eve", "[erased]")
    assert (of_ann["print"], of_ann["identity"], of_ann["added"], of_ann["print_template"]) == (None, None, (), "")
    assert held["hits"] == []
    assert not any(word in on_disk(worked) for word in (b"Ann", b"1970", b"card.png"))
    page = cases.report(worked, "case 1").page
    assert "has been erased" in page
    assert "Ann" not in page
    assert worked.check() == []


def test_erasing_a_case_erases_its_entries(worked):
    worked.remove("case 1")
    assert not any(word in on_disk(worked) for word in (b"case 1", b"cousin", b"Eve"))
    with pytest.raises(NotFoundError, match="no case"):
        shown(worked)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE case_texts SET content = replace(content, 'exclusion', 'identification')",
        "UPDATE case_entries SET print = 3 WHERE print = 2",
    ],
)
def test_a_changed_entry_is_named_as_damage_and_never_shown(worked, damage):
    with closing(sqlite3.connect(worked.path)) as db, db:
        db.execute(damage)
    assert "of a case is damaged" in worked.check()[0]
    with pytest.warns(DamageWarning):
        (case,) = worked.cases()
    assert [one.note for one in case.conclusions()] == ["born 1970"]
    assert cases.show(worked, "case 1").failed


def test_a_report_tells_the_examiners_pairs_apart_and_a_blind_one_tells_nothing(gallery, run):
    points = gallery.candidate(gallery.prints("Ann Smith")[0].print, gallery.template(1)).points
    edits = {"rejected": tuple(map(tuple, points[:2].tolist())), "added": ((5, 6, 7, 8),)}
    concluded(gallery, by="<i>Eve", note="<b>sure", view=View(invert=True, rotation=30), **edits)
    assert run("case", "report", gallery.path, "case 1", "-o", "r.html").status == 0
    page = Path("r.html").read_text("utf-8")
    assert f"The program&#x27;s {len(points) - 2} pairs are orange" in page
    assert all(
        words in page for words in ("added 1,", "rejected 2 more", ">E1<", "inverted, turned 30°", "&lt;b&gt;sure")
    )
    assert all(gallery.template(number).digest() in page for number in (1, 3))
    assert "<b>" not in page
    assert "<i>" not in page
    run("case", "report", gallery.path, "case 1", "-o", "b.html", "--blind")
    page = Path("b.html").read_text("utf-8").lower()
    assert not any(word in page for word in ("identification", "score", "sure", "ann smith", "card.png", ">e1<"))


def test_enrolling_with_a_check_holds_back_anothers_print_and_one_unlike_its_owners(gallery, run):
    gallery.enroll("Cy", pair(6, 80)[0].with_position(2))
    prints = {"own": pair(6, 80)[1], "bobs": pair(2, 80)[1], "new": pair(8, 80)[0], "again": pair(8, 80)[1]}
    for name, template in prints.items():
        template.save(f"{name}.thenar")

    def conflicts(*words):
        done = run("enroll", gallery.path, *words, "--check", "--json")
        found = [(one["reason"], one["identity"]) for one in done.json["conflicts"]]
        assert done.status == (2 if found else 0)
        return found, done.json["enrolled"]

    assert conflicts("bobs.thenar", "--identity", "Dee") == ([("another identity", "Bob")], 0)
    assert conflicts("new.thenar", "--identity", "Cy", "--position", "2") == ([("own print", "Cy")], 0)
    assert conflicts("own.thenar", "--identity", "Cy", "--position", "2") == ([], 1)
    assert conflicts("again.thenar", "new.thenar") == ([("another identity", "again")], 1)
