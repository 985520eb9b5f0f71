import numpy as np
import pytest
from random_minutiae import mate, scatter

from thenar import Gallery, Template, compare, extract, score_matrix


def repeated(points, copies, jitter=2.0, share=1.0, seed=0):
    """A share of the minutiae, each listed several times."""
    rng = np.random.default_rng(seed)
    counts = np.where(np.arange(len(points)) < share * len(points), copies, 1)
    points = np.repeat(points, counts, axis=0)
    points[:, :2] += rng.normal(0, jitter, (len(points), 2)) * np.repeat(counts > 1, counts)[:, None]
    return Template.from_minutiae(points)


def along_a_flow(seed):
    """Minutiae that point much the same way, as on skin, so that strangers pair up by chance."""
    points = scatter(seed, 50)
    points[:, 2] = 0.1 * points[:, 2] + points[:, 0] / 300
    return points


KINDS = [(3, 2, 1), (5, 2, 1), (8, 2, 1), (8, 4, 1), (30, 2, 1), (8, 2, 0.2), (11, 2, 0.02)]


@pytest.mark.parametrize(("copies", "jitter", "share"), KINDS)
def test_near_duplicates_give_strangers_no_more_than_the_originals_do(copies, jitter, share):
    plain = [Template.from_minutiae(along_a_flow(seed)) for seed in range(50)]
    prints = [repeated(along_a_flow(seed), copies, jitter, share, seed) for seed in range(50)]
    before, after = (score_matrix(each[:25], each[25:]) for each in (plain, prints))
    assert after.max() < 60
    assert np.quantile(after, 0.98) < np.quantile(before, 0.98) + 5


@pytest.mark.parametrize(("copies", "jitter", "share"), KINDS)
def test_a_mate_scores_as_it_would_without_them(copies, jitter, share):
    points = scatter(1, 80)
    other = Template.from_minutiae(mate(points, 2))
    plain = compare(Template.from_minutiae(points), other).score
    assert compare(repeated(points, copies, jitter, share), other).score == pytest.approx(plain, rel=0.2)


def test_the_template_keeps_every_minutia_and_pairs_index_them():
    points = scatter(1, 80)
    heaped = Template.from_bytes(repeated(points, 5).to_bytes())
    pairs = compare(heaped, Template.from_minutiae(points)).pairs
    assert len(heaped) == 400
    assert (pairs[:, 0] // 5 == pairs[:, 1]).sum() > 70


def test_a_search_merges_them_as_compare_does(tmp_path):
    points = scatter(1, 300)
    enrolled, probe = repeated(points, 4), repeated(mate(points, 2), 6)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll("a", enrolled)
        assert gallery.search(probe)[0].score == compare(probe, enrolled).score > 60


def test_the_few_twins_that_extractors_give_are_left_alone():
    points = scatter(1, 60)
    twinned = Template.from_minutiae(np.vstack([points, points[:4] + np.array([3, 0, 0])]))
    assert len(compare(twinned, twinned).pairs) == 64


def test_real_strangers_with_repeated_minutiae_do_not_match(data):
    paths = sorted((data / "fingers" / "crossmatch").glob("*_1.png"))[::2]
    prints = [repeated(extract(path, ppi=500).minutiae, 8, seed=k) for k, path in enumerate(paths)]
    assert np.triu(score_matrix(prints, prints), 1).max() < 40
