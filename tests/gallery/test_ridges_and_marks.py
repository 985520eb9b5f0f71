"""Galleries of templates that carry their ridges, and of marks."""

from pathlib import Path

import pytest
from PIL import Image

from thenar import Gallery, compare, extract
from thenar.model.template import MAX_FILE_SIZE


@pytest.fixture(scope="module")
def probes(patch, templates):
    small = patch[150:350, 150:350]
    pieces = [extract(patch), extract(small), extract(small, mark=True), extract(patch[:, ::-1], mark=True)]
    return [templates[0], *pieces, pieces[1].lean()]


@pytest.fixture
def gallery(tmp_path, templates, probes):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll_many((str(k), one) for k, one in enumerate([templates[1], templates[1].lean(), *probes[1:]]))
    return gallery


def stored(path):
    return b"".join(file.read_bytes() for file in Path(path).parent.glob(f"{Path(path).name}*"))


def ridge_bytes(template):
    """A stretch of the fullest row, which the store holds as it is."""
    codes = template.waves.codes
    row = codes[(codes > 0).sum(1).argmax()]
    return row[(row > 0).argmax() :][:12].astype("<u2").tobytes()


def test_every_way_of_searching_gives_the_bits_of_compare(gallery, probes):
    checked = 0
    for probe, found in zip(probes, gallery.search_many(probes), strict=True):
        results = [compare(probe, gallery.template(candidate.print)) for candidate in found]
        assert [candidate.score for candidate in found] == [result.score for result in results]
        assert found == gallery.search(probe, exhaustive=True) == Gallery(gallery.path).search(probe, workers=1)
        checked += sum(result.ridges_checked for result in results)
    assert checked


def test_a_palm_comes_back_whole_and_is_far_below_the_limit_of_a_file(gallery, templates):
    assert gallery.template(1) == templates[1]
    assert len(templates[1].to_bytes()) < MAX_FILE_SIZE / 10
    assert gallery.check() == []


def test_ridges_and_being_a_mark_each_make_another_print(tmp_path, probes):
    piece = probes[1]
    gallery = Gallery(tmp_path / "g.db")
    assert [gallery.enroll("ann", one) for one in (piece.lean(), piece, piece.as_mark(), piece)] == [True] * 3 + [False]


def test_erasure_leaves_no_ridges_in_either_file(gallery, templates):
    assert stored(gallery.path).count(ridge_bytes(templates[1])) == 1  # the cache has none
    gallery.remove("0")
    assert ridge_bytes(templates[1]) not in stored(gallery.path)


def test_reading_a_file_again_as_lean_erases_its_ridges(run, patch):
    Image.fromarray(patch).save("ann.png")
    run("enroll", "g.db", "ann.png")
    ridges = ridge_bytes(Gallery("g.db").template(1))
    assert ridges in stored("g.db")
    assert run("enroll", "g.db", "ann.png", "--lean", "--json").json["replaced"] == 1
    assert ridges not in stored("g.db")
