import numpy as np
import pytest
from PIL import Image

import thenar
from thenar.training.forms import fragment


@pytest.fixture(scope="module")
def mark(templates):
    """So small that its minutiae leave a doubt."""
    rng = np.random.default_rng(1)
    marks = (fragment(templates[0], 100, rng).as_mark() for _ in range(20))
    return next(one for one in marks if (found := thenar.compare(one, templates[1])) and found.ridges_checked)


def indices(table):
    return set(table[["a", "b"]].tolist())


def test_the_stages_lead_to_the_pairs_and_the_score_that_compare_gives(mark, templates):
    made = thenar.comparison_stages(mark, templates[1])
    result = thenar.compare(mark, templates[1])
    (chosen,) = np.flatnonzero(made.placings["chosen"])
    assert made.comparison.score == result.score
    assert indices(made.pairs) == set(map(tuple, result.pairs.tolist()))
    assert indices(made.pairs) == indices(made.placed[made.placed["placing"] == chosen])
    assert indices(made.relaxed) <= indices(made.shortlist)
    assert len(indices(made.proposals) & indices(made.pairs)) >= 3

    tiles = made.tiles[made.tiles["placing"] == chosen]
    assert tiles["evidence"].sum() > 0
    assert templates[1].covers(np.column_stack([tiles["xb"], tiles["yb"]])).mean() > 0.8


def test_the_other_order_swaps_the_columns(mark, templates):
    made, swapped = thenar.comparison_stages(mark, templates[1]), thenar.comparison_stages(templates[1], mark)
    for name in ("shortlist", "proposals", "placed", "pairs"):
        assert np.array_equal(getattr(made, name)["a"], getattr(swapped, name)["b"])
    assert np.array_equal(made.tiles["xa"], swapped.tiles["xb"])


def test_every_kind_of_pair_has_a_picture(mark, templates, tmp_path):
    empty = thenar.Template.from_minutiae(np.empty((0, 3)))
    for pair in ((mark, templates[1]), (empty, mark)):
        thenar.comparison_stages(*pair).save(tmp_path / "stages.jpg")
        assert Image.open(tmp_path / "stages.jpg").format == "JPEG"
