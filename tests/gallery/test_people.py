"""Verifying, fusing, finding double enrolments and renaming."""

import numpy as np
import pytest
from random_minutiae import pair, scatter

import thenar
from bench.common.real_data import fingers
from thenar import Gallery, NotFoundError, ThenarError
from thenar.gallery import duplicates
from thenar.matching.fusion import fuse, group_probes
from thenar.synthesis.sketch import Sketch


def test_a_claim_is_compared_with_that_persons_prints_alone(gallery, people, run):
    result = gallery.verify("person 1", people[1][1])
    assert (bool(result), result.score, result.threshold) == (True, thenar.compare(*people[1]).score, 60)
    assert not gallery.verify("person 2", people[1][1])
    gallery.enroll("person 2", people[11][0])
    assert gallery.verify("person 2", people[11][1]).threshold == pytest.approx(63, abs=0.1)
    with pytest.raises(NotFoundError):
        gallery.verify("nobody", people[1][1])
    people[1][1].save("probe.thenar")
    statuses = [run("verify", gallery.path, name, "probe.thenar").status for name in ("person 1", "person 2", "nobody")]
    assert statuses == [0, 1, 2]


@pytest.mark.parametrize(("probes", "prints"), [(1, 1), (2, 2), (10, 10), (4, 1)])
def test_strangers_fused_scores_are_as_rare_as_they_say(probes, prints):
    draws = 4000
    scores = -10 * np.log10(np.random.default_rng(0).random((draws, probes, prints)))
    fused = np.array([fuse(one, [[k] for k in range(probes)]) for one in scores])
    due = draws / 50
    assert 0.25 * due < (fused > 10 * np.log10(50 * prints)).sum() < 1.3 * due


def test_fusion_keeps_a_lone_score_and_loses_little_to_a_poor_probe():
    assert fuse(np.array([[72.0, 3]]), [[0]]) == pytest.approx(72)
    assert fuse(np.array([[50.0, 0], [0, 50]]), [[0], [1]]) > 75
    assert fuse(np.array([[90.0, 0], [0, 0]]), [[0], [1]]) > 83


def test_probes_that_match_through_a_third_are_one_group():
    mutual = np.array([[99, 0, 0, 40], [0, 99, 0, 0], [0, 0, 99, 40], [40, 0, 40, 99]])
    assert sorted(map(sorted, group_probes(mutual))) == [[0, 2, 3], [1]]


def test_weak_probes_add_up_and_a_repeated_one_does_not(gallery, people):
    gallery.enroll("person 0", people[10][0])

    def weak(mate, enrolled):
        nearest = mate.minutiae[np.argsort(np.hypot(*(mate.minutiae[:, :2] - 300).T))]
        pieces = (thenar.Template.from_minutiae(nearest[:count]) for count in range(6, 60))
        return next(piece for piece in pieces if 45 < thenar.compare(piece, enrolled).score < 60)

    first, second = weak(*people[0][::-1]), weak(*people[10][::-1])
    (alone,) = gallery.search(first, 1)
    (both,) = gallery.search_person([first, second], 1)
    assert (alone.identity, alone.match, both.identity, both.match) == ("person 0", False, "person 0", True)
    assert gallery.search_person([first] * 5)[0].score <= alone.score


def test_one_person_is_one_flat_list(gallery, people, run):
    gallery.enroll("person 0", people[10][0])
    for k in (0, 10):
        people[k][1].save(f"{k}.thenar")
    found = run("search", gallery.path, "0.thenar", "10.thenar", "--one-person", "--json").json
    best = found["candidates"][0]
    assert (best["identity"], best["probe"] in ("0.thenar", "10.thenar"), found["match"]) == ("person 0", True, True)
    assert best["score"] > max(thenar.compare(*people[k]).score for k in (0, 10))
    partly = run("search", gallery.path, "0.thenar", "gone.thenar", "--one-person", "--json")
    assert (partly.status, partly.json["match"], len(partly.json["failures"])) == (2, True, 1)


@pytest.mark.parametrize("kind", ["fingers", "palms"])
def test_the_inverted_index_leads_to_double_enrolments(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(duplicates, "SCREENED", 6)
    if kind == "palms":
        prints = [[Sketch(3, k).template(number) for number in (1, 2)] for k in range(40)]
    else:
        prints = [[one.with_position(2 + side) for side, one in enumerate(pair(2 * k, 70))] for k in range(150)]
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll_many((str(k), first) for k, (first, _) in enumerate(prints))
    gallery.enroll_many([("0", prints[0][1]), *((f"{k} again", prints[k][1]) for k in range(1, 6))])
    found = [(one.first.identity, one.second.identity, one.decision) for one in gallery.duplicates()]
    assert sorted(found) == [(str(k), f"{k} again", "match") for k in range(1, 6)]


def test_a_persons_many_prints_hide_no_double_enrolment_of_them(tmp_path, monkeypatch):
    """Their hashes make long lists in the inverted index, of which the person's own part is passed over."""
    monkeypatch.setattr(duplicates, "SCREENED", 2)
    first, second = pair(1, 70)
    gallery = Gallery(tmp_path / "g.db")
    for shift in range(120):
        owner = "ann" if shift % 2 else f"stranger {shift}"
        own = first.minutiae + np.array([shift, 0, 0]) if shift % 2 else pair(2 * shift + 4, 70)[0].minutiae
        gallery.enroll(owner, thenar.Template.from_minutiae(own))
    gallery.enroll("anne", second)
    assert [(one.first.identity, one.second.identity) for one in gallery.duplicates()] == [("ann", "anne")]


def test_real_double_enrolments(data, tmp_path):
    read = {path.stem: path for path in fingers("minex", "held-out") if path.stem[4:6] in ("02", "07")}
    again = sorted({name[:3] for name in read})[:3]
    gallery = Gallery(tmp_path / "g.db")
    for name, path in read.items():
        if name.endswith("a") or name[:3] in again:
            gallery.enroll(name[:3] + name[-1], thenar.extract(path))
    assert sorted((one.first.identity, one.second.identity) for one in gallery.duplicates()) == [
        (f"{person}a", f"{person}b") for person in again
    ]


def test_renaming_moves_everything_and_joins_nobody_unasked(gallery, people, patch):
    gallery.enroll("person 1", thenar.extract(patch), "patch", image=patch, meta={"a": "b"})
    with pytest.raises(ThenarError, match="join=True"):
        gallery.rename("person 1", "person 2 ")
    assert gallery.rename("person 1", "ann", prints=[11]) == 1
    (row,) = gallery.prints("ann")
    assert (row.name, gallery.stored(row.print).facts.meta, gallery.image(row.print).shape) == (
        "patch",
        {"a": "b"},
        (512, 512),
    )
    assert gallery.search(people[1][1])[0].identity == "person 1"
    assert gallery.rename("person 1", "ann", join=True) == 1
    assert (gallery.search(people[1][1])[0].identity, len(gallery), gallery.check()) == ("ann", 11, [])


@pytest.mark.parametrize("moved", [0, 7], ids=["copies", "shifted copies"])
def test_a_piece_too_small_to_match_itself_gains_nothing_by_being_repeated(tmp_path, moved):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll_many((str(k), pair(k, 60)[0]) for k in range(40))
    for seed in range(3):
        points = scatter(200 + seed, 6, 110)
        pieces = [thenar.Template.from_minutiae(points + np.array([moved * k, 0, 0])) for k in range(10)]
        alone = max(gallery.search_person([piece])[0].score for piece in pieces)
        assert gallery.search_person(pieces)[0].score <= alone


def test_a_records_latent_is_not_taken_for_a_probe_of_the_person_who_gave_its_print(run, data):
    record = data / "formats" / "ansi-nist" / "type-9-13-9-14-m1.an2"
    Gallery("g.db").enroll("whoever left the latent", thenar.extract(record, number=1, lean=True))
    done = run("search", "g.db", record, "--one-person", "--lean", "--json")
    assert ("print 1" in done.json["probe"], "it is a latent" in done.err) == (False, True)
