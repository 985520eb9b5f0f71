"""Damage to the store is reported, names nobody wrongly, and costs no other print."""

import sqlite3
from contextlib import closing

import pytest
from random_minutiae import pair

from thenar import Gallery, ThenarError

CHANGES = {
    "identity": "UPDATE vault SET identity = CAST('person 7' AS BLOB) WHERE print = 4",
    "no identity": "UPDATE vault SET identity = NULL WHERE print = 4",
    "name": "UPDATE vault SET name = CAST('7.png' AS BLOB) WHERE print = 4",
    "template": "UPDATE vault SET template = substr(template, 1, 99) WHERE print = 4",
    "another's template": "UPDATE vault SET template = (SELECT template FROM vault WHERE print = 8) WHERE print = 4",
    "no row": "DELETE FROM vault WHERE print = 4",
    "key": "UPDATE prints SET key = -key WHERE print = 4",
    "owner": "UPDATE prints SET owner = (SELECT owner FROM prints WHERE print = 8) WHERE print = 4",
    "content": "UPDATE prints SET content = 5 WHERE print = 4",
    "source": "UPDATE prints SET source = x'00' WHERE print = 4",
    "likeness": "UPDATE seals SET likeness = x'00' WHERE key = (SELECT key FROM prints WHERE print = 4)",
    "no checksum": "DELETE FROM seals WHERE key = (SELECT key FROM prints WHERE print = 4)",
}


def change(gallery, statement):
    with closing(sqlite3.connect(gallery.path)) as db:
        db.executescript(statement)


@pytest.mark.parametrize("part", CHANGES)
@pytest.mark.parametrize("cached", [True, False], ids=["cached", "uncached"])
def test_search_and_check_report_any_damaged_field(run, gallery, people, tmp_path, part, cached):
    change(gallery, CHANGES[part])
    if not cached:
        (tmp_path / "palms.db.cache").unlink()
    people[3][1].save(tmp_path / "damaged.thenar")
    people[7][1].save(tmp_path / "sound.thenar")

    found = run("search", "palms.db", "damaged.thenar", "sound.thenar", "--json")
    assert found.status == 2
    assert "palms.db: print 4" in found.err
    matches = [[(c["identity"], c["name"]) for c in s["candidates"] if c["match"]] for s in found.json["searches"]]
    assert matches[0] in ([], [("person 3", "")], [("person 3", "3.png")])
    assert matches[1] == [("person 7", "7.png")]

    checked = run("gallery", "check", "palms.db", "--json")
    assert (checked.status, [problem[:7] for problem in checked.json["problems"]]) == (2, ["print 4"])
    assert run("gallery", "remove", "palms.db", "--print", 4).status == 0
    assert run("search", "palms.db", "sound.thenar").status == 0
    assert gallery.check() == []


def test_a_changed_identity_is_named_nowhere_and_can_be_erased(run, gallery, people, tmp_path):
    gallery.enroll("case-1000", people[10][0])
    gallery.path.write_bytes(gallery.path.read_bytes().replace(b"case-1000", b"case-1001"))
    people[10][1].save(tmp_path / "mate.thenar")
    found, listed = run("search", "palms.db", "mate.thenar"), run("gallery", "list", "palms.db")
    assert (found.status, listed.status) == (2, 2)
    assert "print 11: its identity is damaged" in found.err
    assert "it matches the probe" in found.err
    assert "case-1001" not in found.out + found.err + listed.out
    assert gallery.remove("case-1000") == 1
    assert b"case-100" not in gallery.path.read_bytes()


def test_a_program_is_warned_until_the_gallery_is_restored(gallery, people, tmp_path):
    backup = gallery.path.read_bytes()
    change(gallery, CHANGES["template"])
    (tmp_path / "palms.db.cache").unlink()
    for handle in (gallery, gallery, Gallery(gallery.path)):
        with pytest.warns(UserWarning, match="print 4 of person 3: the template is damaged"):
            assert handle.search(people[7][1], 1)[0].identity == "person 7"
    with pytest.raises(ThenarError, match="the template is damaged"):
        gallery.template(4)
    gallery.path.write_bytes(backup)
    assert gallery.search(people[3][1], 1)[0].identity == "person 3"


def test_enrolling_again_mends_a_damaged_print(gallery, people):
    change(gallery, CHANGES["template"])
    assert gallery.enroll("person 3", people[3][0])
    assert (len(gallery), gallery.check()) == (10, [])


def test_a_broken_page_costs_only_its_print(gallery, people, tmp_path):
    large = pair(99, 2000)[0]
    gallery.enroll("large", large)
    content = bytearray(gallery.path.read_bytes())
    middle = large.to_bytes()[6000:6032]
    page = content.index(middle) // 4096 * 4096
    content[page : page + 4] = b"\xff" * 4  # the number of the template's next page
    gallery.path.write_bytes(content)
    (tmp_path / "palms.db.cache").unlink()
    with pytest.warns(UserWarning, match="page is damaged"):
        assert Gallery(gallery.path).search(people[7][1], 1)[0].identity == "person 7"
    assert any("page is damaged" in problem for problem in gallery.check())


def test_check_finds_a_print_that_lost_its_entry(gallery):
    change(gallery, "DELETE FROM prints WHERE print = 4")
    assert [problem[:26] for problem in gallery.check()] == ["print 4: its entry is lost"]


def test_erasing_a_print_whose_number_is_damaged_spares_the_print_of_that_number(gallery, people):
    change(gallery, "UPDATE prints SET print = '8x' WHERE print = 4")
    assert gallery.remove("person 3") == 1
    assert gallery.template(8) == people[7][0]
