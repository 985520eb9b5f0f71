"""The decision to add, skip or replace, as a table."""

import numpy as np
import pytest
from random_minutiae import scatter

from thenar import Template
from thenar.gallery.facts import Facts
from thenar.gallery.sameness import Held, decide

POINTS = scatter(1, 240, 800)
X = POINTS[:, 0]


def reading(chosen=slice(None), left=None, right=None, ppi=500):
    template = Template.from_minutiae(POINTS[chosen], ppi=ppi)
    return template if left is None else template.with_outline([(left, 0), (right, 0), (right, 800), (left, 800)])


READ_WHOLE = Facts(source="aa", whole=True)
OUTLINED = Facts(source="aa")
EDITED = Facts(source="aa", whole=True, edited=True)
READINGS = {
    "whole": (reading(), READ_WHOLE),
    "whole, with a fact": (reading(), Facts({"county": "north"}, source="aa", whole=True)),
    "whole, at another ppi": (reading(X < 200, ppi=1000), READ_WHOLE),
    "whole, by 0.2.0": (reading(X < 200), Facts()),
    "left": (reading(X < 400, 0, 400), OUTLINED),
    "left, at another ppi": (reading(X < 100, 0, 400, ppi=1000), OUTLINED),
    "left, nudged": (reading(X < 420, 0, 420), OUTLINED),
    "left, by 0.3.0": (reading(X < 390), OUTLINED),
    "right": (reading(X >= 400, 400, 800), OUTLINED),
    "nearly all": (reading(X < 780, 0, 780), OUTLINED),
    "a corner": (reading(X < 150, 0, 150), OUTLINED),
    "edited": (reading(np.arange(len(X)) % 5 > 0), EDITED),
    "left by deleting": (reading(X < 400), EDITED),
    "right by deleting": (reading(X >= 400), EDITED),
}


def held(name, new):
    template, facts = READINGS[name.removeprefix("damaged ").removeprefix("another file's ")]
    is_copy = template == new
    return Held(None if name.startswith("damaged") else template, facts, is_copy, not name.startswith("another"))


@pytest.mark.parametrize(
    ("there", "enrolled", "action", "replaced", "new"),
    [
        ([], "whole", "add", [], True),
        (["whole"], "whole", "skip", [], False),
        (["another file's whole"], "whole", "skip", [], False),
        (["whole, with a fact"], "whole", "skip", [], False),
        (["whole"], "whole, with a fact", "replace", ["whole"], False),
        (["damaged whole"], "whole", "replace", ["damaged whole"], True),
        (["damaged whole, at another ppi"], "whole", "replace", ["damaged whole, at another ppi"], True),
        (["damaged left"], "whole", "add", [], True),
        (["damaged whole"], "left", "add", [], True),
        (["whole, at another ppi"], "whole", "replace", ["whole, at another ppi"], True),
        (["whole, by 0.2.0"], "whole", "replace", ["whole, by 0.2.0"], True),
        (["another file's whole, at another ppi"], "whole", "add", [], True),
        (["left"], "right", "add", [], True),
        (["left"], "a corner", "add", [], True),
        (["left", "right"], "whole", "add", [], True),
        (["left, by 0.3.0"], "whole", "add", [], True),
        (["whole"], "left", "add", [], True),
        (["whole", "left", "right"], "left", "skip", [], False),
        (["whole", "left", "right"], "left, nudged", "replace", ["left"], True),
        (["left, at another ppi"], "left", "replace", ["left, at another ppi"], True),
        (["left, by 0.3.0"], "left", "replace", ["left, by 0.3.0"], True),
        (["whole"], "nearly all", "replace", ["whole"], True),
        (["nearly all"], "whole", "add", [], True),
        (["whole", "nearly all"], "nearly all", "skip", [], False),
        (["whole"], "edited", "replace", ["whole"], True),
        (["edited"], "whole", "add", [], True),
        (["left by deleting"], "right by deleting", "add", [], True),
    ],
)
def test_only_a_copy_or_the_reading_that_is_corrected_gives_way(there, enrolled, action, replaced, new):
    template, facts = READINGS[enrolled]
    decision = decide(template, facts, [held(name, template) for name in there])
    assert (decision.action, [there[place] for place in decision.replaced], decision.new) == (action, replaced, new)
