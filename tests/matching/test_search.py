import numpy as np
import pytest
from random_minutiae import pair

from thenar import Pose, _core
from thenar.matching.comparison import core_matcher
from thenar.matching.search import Ranking, Request


def search(prints, ids, probe, shortlist):
    index = _core.Index(core_matcher())
    index.add(list(ids), [prints[k].core for k in ids], 1)
    found = index.search(probe.core, shortlist=shortlist, exhaustive=not shortlist, among=len(prints), threads=1)
    return Ranking(found.compared, found.sufficient, found.shortlist)


@pytest.mark.parametrize(("shortlist", "compared"), [(0, 24), (5, 11), (100, 24)])
def test_shares_of_the_prints_merge_into_the_result_of_one_search(shortlist, compared):
    pose = Pose("left", 0, (-400, -400))
    prints = [pair(k, 8 if k < 4 else 50 if k < 6 else 300, pose)[0] for k in range(24)]  # unjudged, small and large
    probe = pair(7, 300, pose)[1]
    whole = search(prints, range(24), probe, shortlist)
    shares = [search(prints, range(first, 24, 3), probe, shortlist) for first in range(3)]
    assert np.array_equal(Ranking.merged(shares).compared, whole.compared)
    assert (whole.compared["id"][0], len(whole.compared)) == (7, compared)


def shortlist(top, probe, prints):
    return Request(top).run(_core.Index(core_matcher()), probe, prints, 1).shortlist


def test_a_shortlist_grows_with_the_gallery_and_with_the_candidates_asked_for():
    whole, piece, finger = (pair(1, count)[0] for count in (900, 100, 40))
    sizes = [shortlist(10, probe, 1_000_000) for probe in (whole, piece, finger, finger.as_mark())]
    assert sizes == [100, 1000, 10_000, 25_000]
    assert shortlist(10, whole, 1000) == 40
    assert shortlist(700, whole, 10_000) >= 700
    assert shortlist(10**30, whole, 1000) >= 1000
    assert shortlist(1, whole, 300) >= 300
