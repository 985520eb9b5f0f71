"""Images, facts, filters and unsolved marks."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from random_minutiae import pair
from released import old_gallery

import thenar
from thenar import DamageWarning, Gallery, NotFoundError, ThenarError, _core
from thenar.formats.images import encode_png

AWKWARD = ["'; DROP TABLE tags; --", "%", "=1+1", "<b>", "a=b", "Zoë\n", "\ud800"]


def names(candidates):
    return sorted(candidate.identity for candidate in candidates)


@pytest.fixture
def counties(tmp_path, people):
    gallery = Gallery(tmp_path / "g.db")
    for k, county in enumerate(["north", "south", "north", "east"]):
        gallery.enroll(
            str(k), people[k][0].with_position([1, 2, 11, 2][k]), meta={"county": county, "year": 2020 + k % 2}
        )
    return gallery


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ({"county": "north"}, "02"),
        ({"county": [" north", "east"]}, "023"),
        ({"county": ["north", "east"], "year": "2021"}, "3"),
        ({"position": 2}, "13"),
        ({"position": "Right thumb"}, "02"),
        ({"county": "west"}, ""),
        ({"shire": "north"}, ""),
    ],
)
def test_a_filter_chooses_the_prints(counties, people, where, found):
    assert names(counties.search(people[0][1], where=where)) == list(found)


@pytest.mark.parametrize("text", AWKWARD, ids=ascii)
def test_keys_and_values_stay_text(counties, people, text):
    counties.enroll("odd", people[5][0], meta={text: text})
    (found,) = counties.search(people[5][1], where={text: text})
    assert (found.identity, found.meta) == ("odd", {text.strip(): text})
    assert counties.check() == []


@pytest.mark.parametrize("meta", [{"position": "2"}, {" ": "x"}, {"a": None}, {"a": "x" * 10_001}, ["a=b"]])
def test_facts_that_cannot_be_kept_are_refused(counties, people, meta):
    with pytest.raises(ThenarError):
        counties.enroll("odd", people[5][0], meta=meta)


def test_the_threshold_follows_the_number_searched(run, people):
    gallery = Gallery("g.db")
    gallery.enroll_many((str(k), pair(100 + k, 15)[0]) for k in range(2100))
    gallery.enroll("ann", people[0][0], meta={"county": "north"})
    people[0][1].save("probe.thenar")
    everybody = run("search", "g.db", "probe.thenar", "--json").json
    north = run("search", "g.db", "probe.thenar", "--where", "county=north", "--json").json
    assert (everybody["searched"], everybody["threshold"]) == (2101, _core.search_threshold(2101))
    assert (north["searched"], north["threshold"], north["match"]) == (1, 60, True)
    strict = run("search", "g.db", "probe.thenar", "--threshold", 9000, "--json")
    assert (strict.status, strict.json["threshold"], strict.json["decision"]) == (1, 9000, "review")
    assert "no print passes the filter" in run("search", "g.db", "probe.thenar", "--where", "conty=north").err


def test_an_older_gallery_is_filtered_by_position_before_and_after_its_migration(tmp_path, people):
    gallery = Gallery(old_gallery.copy_to(tmp_path))
    for _ in range(2):
        everybody = gallery.search(people[0][1], 99)
        assert len({one.position for one in everybody}) == 2
        unplaced = [one for one in everybody if one.identity != "posed"]
        assert gallery.search(people[0][1], 99, where={"position": "left thenar"}) == everybody
        assert gallery.search(people[0][1], 99, where={"position": "right thenar"}) == unplaced
        gallery.upgrade()


def test_enrolling_again_adds_facts_and_keeps_the_rest(run, patch):
    Path("ann.png").write_bytes(encode_png(patch))
    assert run("enroll", "g.db", "ann.png", "--meta", "a=1", "--meta", "b=1", "--json").json["enrolled"] == 1
    assert run("enroll", "g.db", "ann.png", "--meta", "b=2", "--keep-images", "--json").json["present"] == 1
    assert run("enroll", "g.db", "ann.png", "--lean", "--position", "left thumb", "--json").json["replaced"] == 1
    assert run("enroll", "g.db", "ann.png", "--lean", "--meta", "a=0", "--json").json["present"] == 1
    gallery = Gallery("g.db")
    assert not gallery.enroll("ann", gallery.template(gallery.prints()[0].print), meta={"a": 1})
    (found,) = gallery.search(thenar.extract(patch), where={"b": 2})
    assert (found.meta, found.position, found.name) == ({"a": "1", "b": "2"}, 6, "ann.png")
    assert gallery.stored(found.print).image == Path("ann.png").read_bytes()
    assert gallery.search(thenar.extract(patch), where={"b": 1}) == []


def test_an_image_must_be_the_templates_own(counties, patch):
    template = thenar.extract(patch)
    with pytest.raises(ThenarError, match="not the 512 x 512 px"):
        counties.enroll("ann", template, image=patch[1:])
    counties.enroll("ann", template, image=patch)
    assert (counties.image(counties.prints("ann")[0].print) == patch).all()
    assert counties.image(1) is None


@pytest.mark.parametrize("erase", ["remove", "rename and remove", "update and remove"])
def test_removal_erases_images_facts_and_ridges_from_every_file(tmp_path, counties, people, patch, erase):
    template, image = thenar.extract(patch), encode_png(patch)
    counties.enroll("a-secret-name", template, image=image, meta={"a-secret-key": "a-secret-value" * 500})
    for k in range(4, 12):
        counties.enroll(str(k), people[k][0], meta={"filler": "x" * 700})
    stored = template.to_bytes()
    traces = [b"a-secret", *(one[at : at + 48] for one in (image, stored) for at in range(300, len(one) - 48, 999))]
    traces = [trace for trace in traces if len(set(trace)) > 6]

    def left():
        files = b"".join(file.read_bytes() for file in tmp_path.iterdir())
        return sum(trace in files for trace in traces)

    assert left() > 0.9 * len(traces)
    name = "a-secret-name"
    if erase == "rename and remove":
        counties.rename(name, name := "other")
    if erase == "update and remove":
        counties.enroll(name, template, meta={"more": "a-secret-too"})
    counties.remove(name)
    assert left() == 0
    counties.compact()
    assert (counties.check(), names(counties.search(people[0][1], where={"county": "north"}))) == ([], ["0", "2"])


def test_damage_to_facts_images_and_tags_is_found_and_costs_no_more_than_it_must(counties, patch, people, run):
    counties.enroll("pictured", thenar.extract(patch), image=patch)
    with closing(sqlite3.connect(counties.path)) as db, db:
        db.execute("UPDATE dossiers SET facts = CAST(replace(facts, 'south', 'north') AS BLOB) WHERE print = 2")
        db.execute("UPDATE dossiers SET image = zeroblob(9) WHERE print = 5")
        db.execute("DELETE FROM tags WHERE key = (SELECT key FROM prints WHERE print = 3)")
    problems = counties.check()
    assert [line.split(": ")[1].split(" damaged")[0] for line in problems] == [
        "its name or its entry is",
        "its tags are",
        "the kept image is",
    ]
    with pytest.warns(DamageWarning):
        assert counties.search(people[1][1])[0].meta == {}
    thenar.extract(patch).save("probe.thenar")
    run("search", counties.path, "probe.thenar", "--report", "r.html")
    assert "print 5, whose entry is damaged, shown by its stored ridges" in Path("r.html").read_text("utf-8")
    assert counties.export("exported").prints == 4
    merged = run("gallery", "merge", "new.db", "exported", "--json")
    assert (merged.status, merged.json["merged"], len(merged.json["failures"])) == (2, 4, 2)


def test_an_unsolved_mark_is_hit_and_never_comes_back_as_a_person(run, people):
    for name, template in {"lift": people[0][1], "ann": people[0][0], "bob": people[1][0]}.items():
        template.save(f"{name}.thenar")
    filed = run("enroll", "g.db", "lift.thenar", "--identity", "case 1", "--unsolved", "--meta", "where=shop", "--json")
    assert filed.json["hits"] == []
    gallery = Gallery("g.db")
    assert (len(gallery), gallery.prints(), gallery.template(1).mark) == (0, [], True)
    assert gallery.search(people[0][0]) == gallery.search(people[0][0], where={"where": "shop"}) == []
    assert gallery.search_person([people[0][0]]) == []
    with pytest.raises(NotFoundError):
        gallery.verify("case 1", people[0][0])

    (hit,) = run("enroll", "g.db", "ann.thenar", "bob.thenar", "--json").json["hits"]
    assert (hit["identity"], hit["enrolled_as"], hit["decision"], hit["meta"]) == (
        "case 1",
        "ann",
        "match",
        {"where": "shop"},
    )
    assert np.shape(hit["points"])[1] == 4
    assert run("enroll", "g.db", "ann.thenar", "--json").json["hits"] == [hit]  # as after an interruption
    Gallery("other.db").enroll("cat", people[0][0])
    assert [one["enrolled_as"] for one in run("gallery", "merge", "g.db", "other.db", "--json").json["hits"]] == ["cat"]
    gallery.remove("cat")
    assert gallery.duplicates() == []

    (link,) = run("enroll", "g.db", "ann.thenar", "--identity", "case 2", "--unsolved", "--json").json["hits"]
    assert link["identity"] == "case 1"
    assert names(gallery.search(people[0][0], unsolved=True)) == ["case 1", "case 2"]
    assert names(gallery.search(people[0][0])) == ["ann", "bob"]
    assert run("gallery", "list", "g.db", "--unsolved").out == "case 1  1\ncase 2  1\n"


def test_each_mark_of_a_lift_is_kept_and_hit(run, patch):
    Path("lift.png").write_bytes(encode_png(patch))
    halves = ["0,0 511,0 511,240 0,240", "0,270 511,270 511,511 0,511", "0,260 511,260 511,511 0,511"]
    filed = [run("enroll", "g.db", "lift.png", "--unsolved", "--region", half, "--json").json for half in halves]
    assert [(done["enrolled"], done["replaced"], done["hits"]) for done in filed] == [
        (1, 0, []),
        (1, 0, []),
        (0, 1, []),
    ]
    hits = run("enroll", "g.db", "lift.png", "--identity", "ann", "--json").json["hits"]
    assert sorted(hit["print"] for hit in hits) == [1, 3]


def test_a_name_is_a_person_or_a_case_and_never_both(counties, people):
    counties.enroll("case", people[5][0], unsolved=True)
    for action in (
        lambda: counties.enroll("case", people[6][0]),
        lambda: counties.enroll("0", people[6][0], unsolved=True),
        lambda: counties.rename("case", "0", join=True),
    ):
        with pytest.raises(ThenarError, match="is the name of"):
            action()
    assert (len(counties), counties.count(unsolved=True)) == (4, 1)


def test_a_mark_whose_tag_is_lost_is_still_no_person(counties, people):
    counties.enroll("case", people[5][0], unsolved=True)
    with closing(sqlite3.connect(counties.path)) as db, db:
        db.execute("DELETE FROM tags")
    assert "case" not in names(counties.search(people[5][1]))


@pytest.mark.parametrize("way", ["enroll", "enroll_many", "merge"])
def test_an_enrolment_in_python_gives_the_unsolved_marks_that_it_hits(counties, people, tmp_path, way):
    assert counties.enroll("case", people[5][1].as_mark(), unsolved=True).hits == []
    Gallery(tmp_path / "other.db").enroll("ann", people[5][0], "ann.png")
    added = {
        "enroll": lambda: counties.enroll("ann", people[5][0], "ann.png"),
        "enroll_many": lambda: counties.enroll_many([("ann", people[5][0], "ann.png")]),
        "merge": lambda: counties.merge(tmp_path / "other.db"),
    }[way]()
    (hit,) = added.hits
    assert (hit.identity, hit.match, hit.enrolled_as, hit.probe) == ("case", True, "ann", "ann.png")
    assert len(hit.points) > 20
    assert (added, bool(added), repr(added)) == (1, True, "True" if way == "enroll" else "1")
    assert not counties.enroll("ann", people[5][0])
