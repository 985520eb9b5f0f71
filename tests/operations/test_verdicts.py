"""What `inspect` and `enroll` say of a print's quality."""

from dataclasses import replace

import pytest
from PIL import Image
from random_minutiae import scatter

from thenar import Template, extract
from thenar.extraction import pipeline
from thenar.model.verdicts import GOOD, USABLE, verdict_of


@pytest.fixture
def smeared(run, patch, monkeypatch):
    """A print that the assessment finds poor, whatever its measures are."""
    assess = pipeline.assess
    monkeypatch.setattr(
        pipeline, "assess", lambda *found: replace(assess(*found), quality=3, reasons=("it is smeared",))
    )
    Image.fromarray(patch).save("ann.png")


def test_each_verdict_starts_at_its_quality():
    assert [verdict_of(quality) for quality in (GOOD, GOOD - 1, USABLE, USABLE - 1)] == [
        "good",
        "usable",
        "usable",
        "recapture",
    ]


def test_inspect_gives_the_verdict_and_its_reasons(run, smeared):
    found = run("inspect", "ann.png", "--json").json
    assert (found["verdict"], found["reasons"]) == ("recapture", ["it is smeared"])
    assert (found["mark"], found["ridges"]) == (False, True)
    assert "reasons     it is smeared\n" in run("inspect", "ann.png").out
    found = run("inspect", "ann.png", "--mark", "--lean", "--json").json
    assert (found["mark"], found["ridges"]) == (True, False)


def test_a_saved_template_keeps_its_verdict_and_says_where_to_learn_why(run, smeared):
    extract("ann.png").save("ann.thenar")
    found = run("inspect", "ann.thenar", "--json", "--plot", "ann.jpg").json
    assert found["verdict"] == "recapture"
    assert "inspect the image" in found["reasons"][0]


@pytest.mark.parametrize(
    ("count", "verdict", "words"), [(40, "usable", "no quality"), (3, "recapture", "only 3 minutiae")]
)
def test_bare_minutiae_are_judged_by_their_number(run, count, verdict, words):
    Template.from_minutiae(scatter(1, count)).save("a.thenar")
    found = run("inspect", "a.thenar", "--json").json
    assert found["verdict"] == verdict
    assert words in found["reasons"][0]


def test_enroll_keeps_a_poor_print_and_reports_it(run, smeared):
    Template.from_minutiae(scatter(1, 40)).save("bob.thenar")
    outcome = run("enroll", "g.db", "ann.png", "bob.thenar", "--json")
    assert (outcome.status, outcome.json["enrolled"]) == (0, 2)
    assert outcome.json["recapture"] == [
        {"name": "ann.png", "identity": "ann", "quality": 3, "reasons": ["it is smeared"]}
    ]
    assert run("enroll", "h.db", "ann.png").out.startswith("recapture ann.png, enrolled as ann: it is smeared\n")
