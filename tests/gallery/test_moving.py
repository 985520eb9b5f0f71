"""Exporting, merging and refreshing."""

import csv
import json
import re
from pathlib import Path

import pytest
from released import old_gallery

import thenar
from thenar import Gallery, Template, ThenarError
from thenar.formats.images import encode_png
from thenar.gallery import refreshing

FORMULAS = ["=1+1", "+x", "-2+3", "@SUM(A1)", "a;=b", "\uff1dx"]


def contents(gallery):
    rows = [*gallery.prints(), *gallery.prints(unsolved=True)]
    return [gallery.stored(row.print) for row in rows]


@pytest.fixture
def stocked(run, people, patch):
    Path("ann.png").write_bytes(encode_png(patch))
    run("enroll", "stocked.db", "ann.png", "--keep-images", "--meta", "county=north")
    gallery = Gallery("stocked.db")
    gallery.enroll("case", people[0][0].as_mark(), unsolved=True)
    for k, text in enumerate(FORMULAS, 1):
        gallery.enroll(text, people[k][0], f"\t{text}", meta={text: f"\n{text}"})
    return gallery


@pytest.mark.parametrize("source", ["stocked.db", "exported"])
def test_a_merge_keeps_everything(stocked, run, source):
    assert run("gallery", "export", "stocked.db", "exported", "--json").json == {"exported": 8}
    assert run("gallery", "merge", "new.db", source, "--json").json == {"merged": 8, "hits": []}
    merged = Gallery("new.db")
    assert (contents(merged), merged.check()) == (contents(stocked), [])
    assert merged.merge(source) == 0
    assert run("enroll", "new.db", "ann.png", "--lean", "--json").json["replaced"] == 1


def test_a_second_merge_undoes_no_correction(stocked, run):
    gallery = Gallery("new.db")
    gallery.merge("stocked.db")
    run("enroll", "new.db", "ann.png", "--meta", "county=south")
    assert gallery.merge("stocked.db") == 0
    run("enroll", "new.db", "ann.png", "--position", 2)
    gallery.merge("stocked.db", join=True)
    corrected = gallery.stored(gallery.prints("ann")[0].print)
    assert (corrected.facts.meta, corrected.template.position) == ({"county": "south"}, 2)


def test_no_cell_of_an_export_starts_a_formula(stocked):
    stocked.export("exported")
    text = Path("exported/prints.csv").read_text("utf-8-sig")
    cells = [cell for row in csv.reader(text.splitlines(keepends=True)) for cell in row]
    assert "'=1+1" in cells
    assert [cell for cell in [*cells, *re.split(r"[;\t\n]", text)] if re.match(r'[\s"]*[-=+@\uff1d]', cell)] == []
    with pytest.raises(ThenarError, match="not empty"):
        stocked.export("exported")


def test_a_merge_joins_nobody_unasked(stocked, people):
    other = Gallery("other.db")
    other.enroll("ann", people[10][0])
    with pytest.raises(ThenarError, match=r"1 name \('ann'\)"):
        other.merge("stocked.db")
    assert len(other) == 1
    assert other.merge("stocked.db", prefix="north/") == 8
    assert other.merge("stocked.db", join=True) == 8
    assert [len(other.prints(name)) for name in ("ann", "north/ann")] == [2, 1]


def test_an_older_gallerys_look_alikes_are_not_joined_by_a_merge(tmp_path):
    old = Gallery(old_gallery.copy_to(tmp_path))
    new = Gallery(tmp_path / "new.db")
    with pytest.raises(ThenarError, match="would become one identity"):
        new.merge(old.path)
    assert new.merge(old.path, join=True) == len(old)
    assert old.path.read_bytes() == old_gallery.FILE.read_bytes()


@pytest.mark.parametrize("change", [{"template": "../ann.png"}, {"source": "x"}, {"meta": 3}, {"identity": None}])
def test_a_spoilt_export_adds_nothing(stocked, change):
    stocked.export("exported")
    listing = json.loads(Path("exported/gallery.json").read_text())
    listing["prints"][-1] |= change
    Path("exported/gallery.json").write_text(json.dumps(listing))
    with pytest.raises(ThenarError, match="exported"):
        Gallery("new.db").merge("exported")
    assert len(Gallery("new.db")) == 0


def older(image, **options):
    """As another extractor might have read it."""
    return Template.from_minutiae(thenar.extract(image, **options).minutiae, size=image.shape[::-1], position=2)


def test_a_refresh_resumes_and_keeps_what_it_should(tmp_path, patch, people, monkeypatch, run):
    gallery = Gallery(tmp_path / "g.db")
    left = older(patch, region=[(0, 0), (300, 0), (300, 511), (0, 511)])
    gallery.enroll("outlined", left, "own name", image=patch, meta={"a": "b"})
    gallery.enroll("second", older(patch), image=patch)
    gallery.enroll("examined", Template.from_minutiae(left.minutiae, examiner=True), image=patch)
    gallery.enroll("bare", people[0][0])
    gallery.enroll("mixed up", people[1][0], image=patch)

    def interrupted(items, *_):
        yield next(iter(items))
        raise KeyboardInterrupt

    monkeypatch.setattr(refreshing, "COMMIT_INTERVAL", 0)
    with pytest.raises(KeyboardInterrupt):
        Gallery(gallery.path, progress=interrupted).refresh()
    renewed = gallery.stored(gallery.prints("outlined")[0].print)
    assert (renewed.template.extracted, renewed.template.position) == (True, 2)
    assert (renewed.name, renewed.facts.meta, renewed.template.minutiae[:, 0].max() < 330) == (
        "own name",
        {"a": "b"},
        True,
    )

    done = run("gallery", "refresh", gallery.path, "--json").json
    assert "does not match its template" in done.pop("failures")[0]
    assert done == {"refreshed": 1, "current": 2, "without_image": 1}
    assert (len(gallery), gallery.check()) == (5, [])
