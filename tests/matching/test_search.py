import numpy as np
import pytest
from random_minutiae import pair

from thenar import Pose, _core, compare
from thenar.matching.comparison import core_matcher
from thenar.matching.search import ALL_ROUNDS, FIRST_ROUND, LATER_ROUND, Ranking, Request, Selection


def index_of(prints, ids):
    index = _core.Index(core_matcher())
    index.add(list(ids), [prints[k].core for k in ids], 2)
    return index


def search(prints, ids, probe, shortlist, round=ALL_ROUNDS):
    options = dict(shortlist=shortlist, exhaustive=not shortlist, among=len(prints), round=round)
    found = index_of(prints, ids).search(probe.core, **options)
    return Ranking(found.compared, found.sufficient, found.cuts)


@pytest.mark.parametrize(("shortlist", "compared"), [(0, 24), (5, 11), (100, 24)])
def test_shares_of_the_prints_merge_into_the_result_of_one_search(shortlist, compared):
    pose = Pose("left", 0, (-400, -400))
    prints = [pair(k, 8 if k < 4 else 50 if k < 6 else 300, pose)[0] for k in range(24)]  # unjudged, small and large
    probe = pair(7, 300, pose)[1]
    whole = search(prints, range(24), probe, shortlist)
    shares = [search(prints, range(first, 24, 3), probe, shortlist, FIRST_ROUND) for first in range(3)]
    assert np.array_equal(Ranking.merged(shares, pytest.fail).compared, whole.compared)
    assert (whole.compared["id"][0], len(whole.compared)) == (7, compared)


@pytest.fixture(scope="module")
def fingers():
    return [pair(k, 40)[0] for k in range(900)]


@pytest.mark.parametrize(("seed", "mark", "later"), [(5, False, 0), (5, True, 0), (1000, True, 2)])
def test_shares_take_only_the_rounds_of_one_search_and_list_only_what_it_compared(fingers, seed, mark, later):
    probe = pair(seed, 40)[1].as_mark() if mark else pair(seed, 40)[1]
    whole = Request(10).run(index_of(fingers, range(900)), probe, 900, 2)
    shards = [index_of(fingers, range(first, 900, 3)) for first in range(3)]
    rounds = []

    def ask(request):
        rounds.append(request.round)
        return [request.run(shard, probe, 900, 2) for shard in shards]

    merged = Ranking.merged(
        ask(Request(10, round=FIRST_ROUND)), lambda keys: ask(Request(10, among=Selection(keys), round=LATER_ROUND))
    )
    assert np.array_equal(merged.compared, whole.compared)
    assert rounds == [FIRST_ROUND, *[LATER_ROUND] * later]
    assert 20 <= len(whole.compared) < 60
    assert whole.compared["score"].tolist() == [compare(probe, fingers[k]).score for k in whole.compared["id"]]


def test_palms_do_not_crowd_fingers_out_of_a_shortlist(fingers):
    prints = [*fingers[:30], *(pair(k, 320)[0] for k in range(30))]
    found = search(prints, range(60), pair(1000, 40)[1].as_mark(), 60)
    cuts = found.cuts.copy()
    cuts["most_large"], cuts["most_small"] = 3, 8
    kept = _core.merge_shards(found.compared, cuts)["id"]
    assert ((kept >= 30).sum(), (kept < 30).sum()) == (3, 8)


@pytest.mark.parametrize(("seed", "fetched"), [(5, 64), (1000, 900)], ids=["with a mate", "with none"])
def test_a_probe_that_meets_no_sure_mate_earns_a_longer_shortlist(fingers, tmp_path, seed, fetched):
    path = bytes(tmp_path / "segments")
    _core.add_to_segments(path, list(range(900)), [finger.core for finger in fingers], 2)
    index = _core.Index(core_matcher())
    index.follow(path, list(range(900)), added=False)
    asked = []
    Request(10).run(
        index,
        pair(seed, 40)[1].as_mark(),
        900,
        2,
        lambda ids: asked.extend(ids) or [fingers[k].to_bytes() for k in ids],
    )
    assert len(asked) == len(set(asked)) == fetched


def rounds(top, probe, prints):
    (cuts,) = Request(top).run(_core.Index(core_matcher()), probe, prints, 1).cuts
    return cuts["first_round"], cuts["most_large"], cuts["most_small"]


def test_a_shortlist_grows_with_the_gallery_and_with_the_candidates_asked_for():
    whole, piece, finger = (pair(1, count)[0] for count in (900, 100, 40))
    sizes = [rounds(10, probe, 1_000_000) for probe in (whole, piece, finger, finger.as_mark())]
    assert sizes == [(100, 400, 400), (500, 10_000, 10_000), (625, 20_000, 10_000), (781, 50_000, 250_000)]
    assert rounds(10, whole, 1000)[0] == 40
    assert rounds(700, whole, 10_000)[0] >= 700
    assert rounds(10**30, whole, 1000)[0] >= 1000
    assert rounds(1, whole, 300)[0] >= 300
