"""The shortlist, on synthetic palms."""

from pathlib import Path

import numpy as np
import pytest
from random_minutiae import pair, upper_and_lower
from summaries import BODIES, STRUCTURES

from thenar import Gallery, Pose, Template, _core, compare
from thenar.synthesis.sketch import Sketch
from thenar.training import forms

SEED, PALMS, SHORTLIST = 310, 120, 3
MATES = range(0, PALMS, 15)
LARGE = 700


def palm(number, impression, registered=True):
    return Sketch(SEED, number).template(impression, registered=registered)


def fragment(template, count):
    """From the most crowded part, turned a quarter and moved far off."""
    x, y, direction = template.core.rows()[:, :3].T
    distances = np.hypot(x - x[:, None], y - y[:, None])
    near = np.argsort(distances[np.argmax((distances < 300).sum(1))])[:count]
    return Template.from_minutiae(np.column_stack([y + 9000, 9000 - x, (direction + np.pi / 2) % (2 * np.pi)])[near])


def index_of(templates):
    index = _core.Index(_core.Matcher({}, None))
    index.add(list(range(len(templates))), [template.core for template in templates], 2)
    return index


def compared(index, probe, shortlist, threads):
    return index.search(probe, shortlist=shortlist, threads=threads).compared


@pytest.fixture(scope="module", params=[True, False], ids=["posed", "unposed"])
def palms(request):
    return request.param, index_of([palm(number, 1, request.param) for number in range(PALMS)])


@pytest.mark.parametrize("count", [None, 150, 400])
def test_a_mate_is_shortlisted_and_scored_as_in_an_exhaustive_search(palms, count):
    registered, index = palms
    matches = 0
    for number in MATES:
        probe = palm(number, 2, registered)
        probe = fragment(probe, count) if count else probe
        quick, exhaustive = (
            compared(index, probe.core, SHORTLIST, 2),
            index.search(probe.core, exhaustive=True).compared,
        )
        assert np.isfinite(quick["screen_score"]).sum() == SHORTLIST
        assert len(quick) < PALMS / 5
        if exhaustive["score"][0] >= 60:  # a fragment may lie where the other impression has nothing
            assert (quick["id"][0], quick["score"][0]) == (number, exhaustive["score"][0])
            matches += 1
    assert matches >= len(MATES) / 2


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A gallery with more prints than a shortlist holds, and the mates of every 70th."""
    people = [pair(seed, 400, Pose("left", 0, (-400, -400))) for seed in range(LARGE)]
    gallery = Gallery(tmp_path_factory.mktemp("large") / "large.db")
    gallery.enroll_many((str(k), first) for k, (first, _) in enumerate(people))
    return gallery, [second for _, second in people[::70]]


def test_a_gallerys_shortlist_finds_what_an_exhaustive_search_does(large):
    gallery, wholes = large
    probes = wholes + [fragment(whole, count) for count in (200, 50) for whole in wholes]
    quick, exhaustive = (gallery.search_many(probes, 1, exhaustive=flag) for flag in (False, True))
    assert quick == exhaustive
    assert [found[0].identity for found in quick] == [str(k) for k in range(0, LARGE, 70)] * 3


@pytest.mark.parametrize(("minutiae", "exhaustive", "count"), [(400, False, 32), (400, True, LARGE), (50, False, 20)])
def test_a_gallery_shortlists_unless_told_not_to(large, monkeypatch, minutiae, exhaustive, count):
    gallery, wholes = large
    probe = wholes[0] if minutiae == 400 else fragment(wholes[0], minutiae)
    results, search = [], gallery._cache.search
    monkeypatch.setattr(gallery._cache, "search", lambda *given: results.append(search(*given)) or results[-1])
    gallery.search(probe, 1, exhaustive=exhaustive)
    [(_, [ranking], _)] = results
    assert len(ranking.compared) == count


def test_the_shortlist_grows_to_hold_as_many_candidates_as_are_asked_for(large):
    gallery, wholes = large
    assert len(gallery.search(wholes[0], top=400)) == 400


@pytest.mark.parametrize(("enrolled", "probed"), [(60, 60), (150, 60), (60, 150), (300, 300), (300, None)])
def test_pieces_are_screened_for_each_other_and_for_a_palm(enrolled, probed):
    index = index_of([fragment(palm(number, 1), enrolled) for number in range(12)])
    found = compared(index, (fragment(palm(4, 1), probed) if probed else palm(4, 2)).core, SHORTLIST, 1)
    assert (found["id"][0], len(found)) == (4, SHORTLIST)


def test_prints_that_it_cannot_judge_go_to_the_full_matcher():
    pieces = [fragment(palm(number, 1), 150) for number in range(8)]
    index = index_of([*pieces, pieces[0].as_mark(), fragment(palm(9, 1), 8)])
    assert sorted(compared(index, pieces[4].core, 1, 1)["id"]) == [4, 8, 9]
    assert sorted(compared(index, palm(4, 2).core, 1, 1)["id"]) == [4, 8, 9]


@pytest.mark.parametrize("posed", [False, True])
def test_an_upper_palm_is_shortlisted_for_a_lower_one_that_it_hardly_overlaps(posed):
    uppers, lowers = zip(*(upper_and_lower(seed, 1500, posed, overlap=160) for seed in range(0, 48, 2)), strict=True)
    index = index_of(uppers)
    mates = [number for number, lower in enumerate(lowers[:10]) if compare(lower, uppers[number])]
    assert len(mates) >= 8
    assert sum(compared(index, lowers[number].core, 1, 1)["id"][0] == number for number in mates) >= len(mates) - 1


@pytest.mark.parametrize("posed", [(True, True), (True, False), (False, True), (False, False)], ids=str)
@pytest.mark.parametrize("axis", [0, 1], ids=["side by side", "upper and lower"])
def test_parts_of_no_stated_position_are_shortlisted_where_they_only_meet(posed, axis):
    def part(number, impression):
        whole = palm(number, impression)
        outwards = whole.pose.to_palm(whole.minutiae[:, :2])[:, axis] * (1 if impression == 1 else -1)
        kept = outwards > -150
        pose = whole.pose if posed[impression - 1] else None
        return Template.from_minutiae(whole.minutiae[kept], qualities=whole.qualities[kept], pose=pose)

    enrolled, probes = ([part(number, impression) for number in range(40)] for impression in (1, 2))
    index = index_of(enrolled)
    mates = [number for number, probe in enumerate(probes) if compare(probe, enrolled[number])]
    assert len(mates) >= 20
    assert sum(compared(index, probes[number].core, 1, 1)["id"][0] == number for number in mates) >= len(mates) - 1


def test_a_palm_that_lacks_most_of_its_minutiae_is_shortlisted(palms):
    registered, index = palms
    found = []
    for number in range(0, PALMS, 4):
        whole = palm(number, 2, registered)
        kept = np.random.default_rng(number).random(len(whole)) < 0.42
        probe = Template.from_minutiae(whole.minutiae[kept], qualities=whole.qualities[kept], pose=whole.pose)
        if compare(probe, palm(number, 1, registered)).score >= 100:
            found.append(number in compared(index, probe.core, 1, 1)["id"])
    assert len(found) >= 20
    assert sum(found) >= len(found) - 1


def test_a_preview_is_near_the_score(templates):
    rng = np.random.default_rng(0)
    index = index_of([templates[1], *(palm(number, 1) for number in range(4))])
    found = np.concatenate(
        [compared(index, forms.fragment(templates[0], 130, rng).as_mark().core, 5, 1) for _ in range(12)]
    )
    matches = found["score"] >= 60
    assert matches.sum() >= 6
    assert np.median(np.abs(found["preview"] - found["score"])[matches]) < 10
    assert found["preview"][found["id"] > 0].max() < 30


def test_a_print_with_no_pose_is_screened_as_a_palm_from_600_minutiae():
    index = index_of([pair(k, 900)[0] for k in range(3)])
    whole = pair(1, 900)[1]
    modes = [compared(index, fragment(whole, count).core, 1, 1)["screen_mode"][0] for count in (599, 600, 800)]
    assert modes[0] != modes[1] == modes[2]


@pytest.mark.parametrize(("scale", "mirrored"), [(1, False), (1.15, False), (0.87, True)])
def test_a_mark_is_shortlisted_at_another_scale_and_mirrored(palms, scale, mirrored):
    x, y, direction = fragment(palm(15, 1), 30).minutiae.T
    if mirrored:
        x, direction = 20_000 - x, np.pi - direction
    mark = Template.from_minutiae(np.column_stack([x * scale, y * scale, direction]), mark=True)
    assert compared(palms[1], mark.core, 1, 1)["id"][0] == 15


def test_a_palm_that_is_an_eighth_too_large_is_shortlisted(palms):
    probe = palm(30, 2)
    large = Template.from_minutiae(probe.minutiae * (1.12, 1.12, 1), qualities=probe.qualities)
    assert compared(palms[1], large.core, 1, 1)["id"][0] == 30


@pytest.mark.parametrize(("enrolled", "probed"), [(2, 7), (2, 3), (23, 21), (1, 11), (0, 7)])
def test_the_screen_trusts_no_stated_position(enrolled, probed):
    first, second = pair(1, 60)
    mate = Template.from_minutiae(first.minutiae, position=enrolled)
    index = index_of([mate, pair(2, 60)[0]])
    probe = Template.from_minutiae(second.minutiae, position=probed)
    assert compared(index, probe.core, 1, 1)["id"].tolist() == [0]


@pytest.mark.parametrize(
    ("offset", "minutiae"), [(STRUCTURES + 50, None), (BODIES + 50, 50)], ids=["structures", "minutiae"]
)
def test_a_screen_that_meets_damage_mends_the_cache(large, offset, minutiae):
    gallery, wholes = large
    probe = fragment(wholes[0], minutiae) if minutiae else wholes[0]
    gallery.compact()  # so that the first summary is a live one
    before, cache = gallery.search(probe)[0], Path(f"{gallery.path}.cache")
    with cache.open("r+b") as file:
        file.seek(offset)
        file.write(b"damage")
    assert gallery.search(probe)[0] == before
    assert b"damage" not in cache.read_bytes()


@pytest.fixture(scope="module")
def on_the_fastest_kernel(palms):
    probes = [palm(0, 2, palms[0]).core, *(fragment(palm(1, 2), count).core for count in (20, 100))]
    return [(probe, compared(palms[1], probe, PALMS, 1)) for probe in probes]


def test_every_kernel_gives_the_same_supports(palms, on_the_fastest_kernel, kernel):
    for probe, expected in on_the_fastest_kernel:
        assert np.array_equal(compared(palms[1], probe, PALMS, 2), expected)
