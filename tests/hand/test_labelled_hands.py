"""What `thenar hand` cannot use of its input, it says."""

from dataclasses import replace
from pathlib import Path

from PIL import Image

from thenar.hand import Model, find_region


def test_a_scan_is_read_at_its_labels_resolution(run, impressions):
    Image.fromarray(impressions[0].image).resize((1428, 1428), Image.Resampling.LANCZOS).save("a.png")
    Image.fromarray(impressions[1].image).save("b.png", compress_level=1)
    Path("labels.csv").write_text("path,identity,hand,ppi,town\na.png,ann,left,350,Ely\n")
    done = run("hand", "enroll", "hands.npz", "a.png", "--labels", "labels.csv")
    assert done.status == 0
    assert "were not stored: town" in done.err
    found = run("hand", "identify", "hands.npz", "b.png", "--json").json
    assert (found["identity"], found["without_ridges"]) == ("ann_l", 0)


def test_a_miss_among_scans_that_have_no_ridges_names_the_cause(run, impressions):
    region = find_region(impressions[0].image)
    model = Model()
    model.enroll("ann", [replace(region, pixels=region.pixels.T.copy(), ridges=None)])
    model.save("hands.npz")
    Image.fromarray(region.finest).save("region.png")
    missed = run("hand", "identify", "hands.npz", "region.png", "--roi", "--json")
    assert (missed.status, missed.json["without_ridges"]) == (1, 1)
    assert "enrol their scans again" in missed.err
