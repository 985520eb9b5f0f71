from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from random_minutiae import mate, scatter

from thenar import Gallery, Parameters, Template, _core, compare, extract, score_matrix
from thenar.matching.comparison import core_matcher
from thenar.model.template import FIRST_EXTRACTOR
from thenar.synthesis.sketch import Sketch

ONE_TRY = Parameters(retry_below=0)
NO_MASK = np.zeros((0, 0))


def enlarged(template, scale, ppi_source="given"):
    """As a scan at `scale` times 500 ppi would come out, if it were taken for 500."""
    minutiae = template.columns.moved_to(template.columns.xy * scale)
    centres = (np.dstack(np.meshgrid(*[np.arange(int(130 * scale))] * 2)) + 0.5) * 16
    blocks = template.covers(centres / scale) if template.core.has_mask() else NO_MASK
    pose = template.pose and replace(template.pose, shift=tuple(np.multiply(template.pose.shift, scale)))
    return Template.assemble(
        minutiae, blocks, pose, size=(0, 0), ppi_source=ppi_source, period=9 * scale, extractor=FIRST_EXTRACTOR
    )


def finger(seed, scale=1.0, ppi_source="assumed", second=False):
    points = scatter(seed, 60)
    return enlarged(Template.from_minutiae(mate(points, seed + 500) if second else points), scale, ppi_source)


def palm(index, number):
    return Sketch(3, index, "left").template(number)


@pytest.mark.parametrize("scale", [0.85, 0.88, 1.12, 1.15])
def test_a_palm_within_15_percent_matches_whatever_the_source_of_its_resolution(scale):
    for index in range(8):
        a, b = palm(index, 1), palm(index, 2)
        assert compare(a, Template.from_minutiae(b.minutiae * (scale, scale, 1), pose=b.pose)).match
        assert not compare(palm(index + 1, 1), enlarged(b, scale)).match


@pytest.mark.parametrize("scale", [0.76, 0.78, 1.25, 1.29, 1.31])
def test_an_untagged_palm_matches_on_both_sides_of_the_ratio_at_which_periods_take_over(scale):
    for index in range(4):
        assert compare(enlarged(palm(index, 1), 1), enlarged(palm(index, 2), scale, "assumed")).match


@pytest.mark.parametrize("scale", [0.85, 1.15])
def test_the_real_palm_matches_within_15_percent(real_images, real_templates, scale):
    image = Image.fromarray(real_images[0])
    resized = image.resize((round(image.width * scale), round(image.height * scale)), Image.LANCZOS)
    result = compare(real_templates[1], extract(np.asarray(resized), ppi=500))
    assert result.score > 500
    assert result.scale in (1, pytest.approx(scale, rel=0.06))  # 1 where the first try was already enough


@pytest.fixture(scope="module")
def index():
    index = _core.Index(core_matcher())
    index.add(list(range(150)), [enlarged(palm(k, 1), 1).core for k in range(150)], 1)
    return index


@pytest.mark.parametrize(
    ("scale", "source"), [(0.85, "given"), (1.15, "given"), (1.29, "assumed"), (1.4, "assumed"), (0.7, "ridges")]
)
def test_the_first_stage_of_a_search_keeps_a_palm_at_another_scale(index, scale, source):
    for k in range(8):
        probe = enlarged(palm(k, 2), scale, source)
        best = index.search(probe.core, shortlist=2, threads=1).compared[0]
        assert best["id"] == k
        assert best["score"] == compare(enlarged(palm(k, 1), 1), probe).score > 70


@pytest.mark.parametrize("scale", [0.7, 1.4, 1.5, 2])
@pytest.mark.parametrize("sources", [("assumed", "assumed"), ("tag", "assumed"), ("given", "ridges")])
def test_ridge_periods_give_the_scale_of_a_finger_whose_resolution_is_in_doubt(scale, sources):
    a, b = finger(1, 1, sources[0]), finger(1, scale, sources[1], second=True)
    forward, back = compare(a, b), compare(b, a)
    assert forward.match
    assert forward.scale == pytest.approx(scale, rel=0.05)
    assert back.scale == pytest.approx(1 / forward.scale)
    assert back.score == forward.score
    assert np.array_equal(forward.pairs, back.pairs[:, ::-1])


def test_fingers_of_known_resolution_are_not_rescaled():
    result = compare(finger(1, 1, "tag"), finger(1, 1.5, "given", second=True))
    assert (result.match, result.scale) == (False, 1)


def test_a_misleading_period_costs_a_mate_nothing():
    a, b = finger(1), finger(1, second=True)
    coarse = Template.assemble(b.columns, NO_MASK, None, size=(0, 0), ppi_source="assumed", period=13)
    result = compare(a, coarse, parameters=Parameters(retry_below=1e6))
    assert (result.score, result.scale) == (compare(a, coarse, parameters=ONE_TRY).score, 1)


def test_a_further_try_costs_points_and_leaves_strangers_as_they_were():
    a, b = finger(1), finger(1, 1.4, second=True)
    assert compare(a, b).score == pytest.approx(compare(a, b, parameters=Parameters(retry_cost=0)).score - 4)
    left, right = [finger(k) for k in range(30)], [finger(100 + k, 1.4) for k in range(30)]
    assert np.array_equal(score_matrix(left, right), score_matrix(left, right, parameters=ONE_TRY))


def test_every_way_of_matching_gives_the_same_bits(tmp_path, kernel):
    scales = [1, 0.75, 1.3, 1.5]
    probes = [finger(1, scale, second=True) for scale in scales]
    references = [finger(1, scale) for scale in scales]
    expected = [[compare(a, b).score for b in references] for a in probes]
    assert np.min(expected) > 60
    assert score_matrix(probes, references, workers=2).tolist() == expected
    assert score_matrix(references, probes, workers=1).T.tolist() == expected
    with Gallery(tmp_path / "g.db") as gallery:
        for k, reference in enumerate(references):
            gallery.enroll(str(k), reference)
        for probe, row in zip(probes, expected, strict=True):
            found = {candidate.identity: candidate.score for candidate in gallery.search(probe)}
            assert [found[str(k)] for k in range(len(scales))] == row


def test_a_print_too_large_to_rescale_is_matched_as_it_is():
    far = Template.assemble(
        replace(finger(1).columns, x=finger(1).columns.x + 29000),
        NO_MASK,
        None,
        size=(0, 0),
        ppi_source="assumed",
        period=6,
    )
    result = compare(far, finger(1, second=True), parameters=Parameters(retry_below=1e6))
    assert (result.match, result.scale) == (True, 1)
