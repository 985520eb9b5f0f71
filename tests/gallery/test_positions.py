"""A stated position is a label. It may be wrong, and only a filter excludes by it."""

from pathlib import Path

import pytest
from random_minutiae import pair

from thenar import Gallery, Pose

LEFT_PALM = Pose("left", 0.1, (-700, -700))


@pytest.mark.parametrize("strangers", [299, 400])
@pytest.mark.parametrize(("count", "stated", "true"), [(50, 3, 2), (800, 21, 23)], ids=["finger", "palm"])
def test_a_wrong_position_hides_no_mate_and_is_named(run, strangers, count, stated, true):
    enrolled, probe = pair(7, count)
    gallery = Gallery("g.db")
    gallery.enroll_many((str(k), pair(100 + k, min(count, 250))[0].with_position(true)) for k in range(strangers))
    gallery.enroll("ann", enrolled.with_position(stated))
    probe.with_position(true).save("probe.thenar")
    best = run("search", "g.db", "probe.thenar", "--json").json["candidates"][0]
    assert (best["identity"], best["match"], best["positions_differ"]) == ("ann", True, True)
    assert "the positions differ" in run("search", "g.db", "probe.thenar", "--top", 1, "--report", "r.html").out
    assert "The positions differ" in Path("r.html").read_text("utf-8")
    assert "the positions differ" in run("verify", "g.db", "ann", "probe.thenar").out
    assert gallery.search(probe.with_position(true))[0].positions_differ
    assert not gallery.search(probe)[0].positions_differ


UNKNOWN = ["unknown", "unknown skin"]
LEFT_PALMS = ["left lower palm", "left upper palm", "left writer's palm", "unknown palm", "posed"]


@pytest.mark.parametrize(
    ("sought", "searched"),
    [
        ("left hypothenar", LEFT_PALMS),
        ("left full palm", [*LEFT_PALMS, "left thenar"]),
        ("left wrist", ["left lower palm", "unknown palm", "posed"]),
        ("right thenar", ["right lower palm", "unknown palm"]),
        ("left index", ["left index", "plain left four fingers", "left upper palm", "unknown palm", "posed"]),
        (
            "plain left four fingers",
            ["left index", "plain left four fingers", "left upper palm", "unknown palm", "posed"],
        ),
        ("plain right thumb", ["right thumb", "unknown palm"]),
    ],
)
def test_a_filter_searches_every_print_that_can_show_that_skin(run, people, sought, searched):
    others = ["left thenar", "right lower palm", "left index", "plain left four fingers", "right thumb"]
    people[0][0].save("print.thenar")
    for position in [*UNKNOWN, *LEFT_PALMS[:-1], *others]:
        run("enroll", "g.db", "print.thenar", "--identity", position, "--position", position)
    Gallery("g.db").enroll("posed", pair(1, 150, LEFT_PALM)[0])
    found = Gallery("g.db").search(people[0][1], 99, where={"position": sought})
    assert {candidate.identity for candidate in found} == {*searched, *UNKNOWN}


@pytest.mark.parametrize("options", [["--where", "county=nowhere"], ["--unsolved"], ["--where", "a=b", "--one-person"]])
def test_a_search_of_no_prints_rules_nobody_out(run, gallery, people, options):
    people[0][1].save("probe.thenar")
    done = run("search", gallery.path, "probe.thenar", *options, "--report", "r.html", "--json")
    assert (done.status, done.json["decision"], done.json["searched"]) == (1, "inconclusive", 0)
    for text in (done.json["verdict"], Path("r.html").read_text("utf-8")):
        assert "nothing was searched" in text
        assert "no match" not in text
