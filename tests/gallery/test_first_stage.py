"""The shortlist, on synthetic palms."""

import numpy as np
import pytest
from constellations import pair

from thenar import Gallery, Pose, Template, _core
from thenar.synthesis.sketch import Sketch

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
        quick, exhaustive = index.search(probe.core, SHORTLIST, 2), index.search(probe.core, 0, 2)
        assert np.isfinite(quick["support"]).sum() == SHORTLIST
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


@pytest.mark.parametrize(
    ("minutiae", "exhaustive", "compared"), [(400, False, 300), (400, True, LARGE), (50, False, LARGE)]
)
def test_a_gallery_shortlists_unless_told_not_to_or_the_probe_is_small(
    large, monkeypatch, minutiae, exhaustive, compared
):
    gallery, wholes = large
    probe = wholes[0] if minutiae == 400 else fragment(wholes[0], minutiae)
    results, search = [], gallery._cache.search
    monkeypatch.setattr(gallery._cache, "search", lambda *given: results.append(search(*given)) or results[-1])
    gallery.search(probe, 1, exhaustive=exhaustive)
    [(_, [scored])] = results
    assert len(scored) == compared


def test_the_shortlist_grows_to_hold_as_many_candidates_as_are_asked_for(large):
    gallery, wholes = large
    assert len(gallery.search(wholes[0], top=400)) == 400


def test_a_tiny_probe_meets_every_print(palms):
    assert len(palms[1].search(fragment(palm(0, 2), 50).core, SHORTLIST, 2)) == PALMS


@pytest.mark.parametrize(("enrolled", "probed", "compared"), [(150, None, 12), (300, 300, 12), (300, None, SHORTLIST)])
def test_prints_that_it_cannot_judge_go_to_the_full_matcher(enrolled, probed, compared):
    index = index_of([fragment(palm(number, 1), enrolled) for number in range(12)])
    found = index.search((fragment(palm(4, 2), probed) if probed else palm(4, 2)).core, SHORTLIST, 1)
    assert (found["id"][0], len(found)) == (4, compared)


@pytest.fixture(scope="module")
def on_the_fastest_kernel(palms):
    probes = [palm(0, 2, palms[0]).core, fragment(palm(1, 2), 100).core]
    return [(probe, palms[1].search(probe, PALMS, 1)) for probe in probes]


def test_every_kernel_gives_the_same_supports(palms, on_the_fastest_kernel, kernel):
    for probe, expected in on_the_fastest_kernel:
        assert np.array_equal(palms[1].search(probe, PALMS, 2), expected)
