"""Nothing is erased unasked, and what is erased stays in no other print."""

from pathlib import Path

import numpy as np
import pytest
from released import answers_0_3

import thenar
from thenar import Gallery
from thenar.formats.images import encode_png

LEFT = "0,0 319,0 319,319 0,319"
RIGHT = "320,0 639,0 639,319 320,319"
TWO_PEOPLE = answers_0_3.FOLDER / "export" / "3.jpg"


def corners(polygon):
    return [tuple(map(float, corner.split(","))) for corner in polygon.split()]


def facts_of(run, identity, *options):
    (listed,) = run("gallery", "list", "g.db", identity, *options, "--json").json["identities"]
    return [one["meta"] for one in listed["details"]]


@pytest.mark.parametrize("order", [(LEFT, RIGHT, None), (None, LEFT, RIGHT)])
def test_the_marks_of_a_lift_and_the_whole_of_it_are_all_kept(run, order):
    for place, region in enumerate(order):
        outline = ["--region", region] if region else []
        filing = ["--identity", "case", "--unsolved", "--meta", f"n={place}", "--json"]
        done = run("enroll", "g.db", TWO_PEOPLE, *outline, *filing).json
        assert (done["enrolled"], done["replaced"]) == (1, 0)
    assert facts_of(run, "case", "--unsolved") == [{"n": "0"}, {"n": "1"}, {"n": "2"}]


def test_joining_two_identities_keeps_each_reading_of_their_one_file(run):
    run("enroll", "g.db", TWO_PEOPLE, "--identity", "ann", "--meta", "n=0")
    run("enroll", "g.db", TWO_PEOPLE, "--identity", "anne", "--meta", "n=1", "--lean")
    run("gallery", "rename", "g.db", "anne", "ann", "--join")
    assert facts_of(run, "ann") == [{"n": "0"}, {"n": "1"}]


@pytest.mark.parametrize("nothing", [[], (), set(), iter([]), np.zeros(0, int)], ids=lambda one: type(one).__name__)
def test_an_empty_choice_of_prints_erases_and_moves_none(gallery, nothing):
    before = gallery.prints()
    assert gallery.remove("person 1", prints=nothing) == 0
    assert gallery.remove(prints=nothing) == 0
    assert gallery.rename("person 1", "person 2", prints=nothing) == 0
    assert gallery.prints() == before


def assert_shows_only_its_own(gallery, identity, other):
    (row,) = gallery.prints(identity)
    shown = thenar.extract(gallery.image(row.print))
    assert thenar.compare(shown, gallery.template(row.print)).match
    assert thenar.compare(shown, other).score < 30


@pytest.mark.parametrize("outlined_by", ["polygon", "mask", "record", "python"])
def test_only_the_outlined_part_of_an_image_is_kept(run, outlined_by):
    other = thenar.extract(TWO_PEOPLE, region=corners(RIGHT))
    Path("left.png").write_bytes(encode_png(np.uint8(255) * (np.indices((320, 640))[1] < 320)))
    run("convert", TWO_PEOPLE, "--region", LEFT, "--to", "efs", "--image", "-o", ".")
    inputs = {
        "polygon": [TWO_PEOPLE, "--region", LEFT],
        "mask": [TWO_PEOPLE, "--region", "left.png"],
        "record": ["3.an2"],
    }
    if outlined_by == "python":
        Gallery("g.db").enroll("ann", thenar.extract(TWO_PEOPLE, region="left.png"), image=TWO_PEOPLE)
    else:
        run("enroll", "g.db", *inputs[outlined_by], "--identity", "ann", "--keep-images")
    run("enroll", "g.db", TWO_PEOPLE, "--region", RIGHT, "--identity", "bob", "--keep-images")
    removed = run("gallery", "remove", "g.db", "bob", "--json")
    assert (removed.json, removed.err) == ({"removed": 1}, "")
    assert_shows_only_its_own(Gallery("g.db"), "ann", other)


def test_an_older_gallery_names_the_image_that_still_shows_an_erased_person(run, tmp_path):
    answers_0_3.copy_gallery(tmp_path).rename("g.db")
    other = thenar.extract(TWO_PEOPLE, region=corners(RIGHT))
    enrol_other = "enroll", "g.db", TWO_PEOPLE, "--region", RIGHT, "--identity", "Cat"
    run(*enrol_other)
    removed = run("gallery", "remove", "g.db", "Cat", "--json")
    assert "print 3 of Bob keeps an image that still shows" in removed.err
    assert len(removed.json["still_shown"]) == 1
    run(*enrol_other)
    with pytest.warns(UserWarning, match="print 3 of Bob"):
        Gallery("g.db").remove("Cat")

    assert run("enroll", "g.db", TWO_PEOPLE, "--region", LEFT, "--identity", "Bob", "--json").json["replaced"] == 1
    assert facts_of(run, "Bob") == [{"county": "south"}]
    assert_shows_only_its_own(Gallery("g.db"), "Bob", other)
