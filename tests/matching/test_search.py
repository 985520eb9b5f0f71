import numpy as np
import pytest
from constellations import pair

from thenar import Pose, _core
from thenar.matching.comparison import core_matcher
from thenar.matching.search import Request, merge


def search(prints, ids, probe, shortlist):
    index = _core.Index(core_matcher())
    index.add(list(ids), [prints[k].core for k in ids], 1)
    return index.search(probe.core, shortlist, 1)


@pytest.mark.parametrize(("shortlist", "compared"), [(0, 24), (5, 9), (100, 24)])
def test_shares_of_the_prints_merge_into_the_result_of_one_search(shortlist, compared):
    pose = Pose("left", 0, (-400, -400))
    prints = [pair(k, 50 if k < 4 else 300, pose)[0] for k in range(24)]  # the screen cannot judge the first four
    probe = pair(7, 300, pose)[1]
    whole = search(prints, range(24), probe, shortlist)
    shares = [search(prints, range(first, 24, 3), probe, shortlist) for first in range(3)]
    assert np.array_equal(merge(shares, shortlist), whole)
    assert (whole["id"][0], len(whole)) == (7, compared)


def test_a_shortlist_grows_with_the_gallery_and_with_the_candidates_asked_for():
    assert [Request(10, False).shortlist(prints) for prints in (1000, 1_000_000)] == [300, 4000]
    assert Request(700, False).shortlist(1000) == 700
    assert Request(10**30, False).shortlist(1000) >= 1000
