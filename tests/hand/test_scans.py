from dataclasses import replace

import cv2
import numpy as np
import pytest
from drawn_hands import creases
from PIL import Image

from thenar.hand import Model, NoHandError, find_region
from thenar.synthesis import Palm


@pytest.fixture(scope="module")
def scans(impressions):
    return [find_region(impression.image) for impression in impressions]


@pytest.fixture(scope="module")
def stranger():
    return find_region(Palm(seed=11, index=2).impression(1).image)


def matches(model, probe):
    return [candidate.identity for candidate in model.identify(probe) if candidate.match]


def holding(**regions):
    model = Model()
    for identity, region in regions.items():
        model.enroll(identity, [region])
    return model


def as_in_format_1(region):
    return replace(region, ridges=None, source="")


def test_a_scan_matches_its_mate_and_no_stranger(scans, stranger):
    model = holding(ann=scans[0])
    assert matches(model, scans[1]) == ["ann"]
    assert matches(model, stranger) == []


def test_the_real_pair_matches_and_its_mirror_image_does_not(real_images):
    first, second = map(find_region, real_images)
    for enrolled in (first, as_in_format_1(first)):
        assert matches(holding(ann=enrolled), second) == ["ann"]
        assert matches(holding(ann=enrolled), find_region(real_images[1][:, ::-1])) == []


def test_photos_old_scans_and_new_scans_share_a_model(scans, stranger, tmp_path):
    photo = find_region(creases(1), roi=True)
    holding(photo=photo, old=as_in_format_1(stranger), new=scans[0]).save(tmp_path / "hands")
    model = Model.load(tmp_path / "hands")
    assert matches(model, find_region(creases(1, (6, 3), 4), roi=True)) == ["photo"]
    assert matches(model, stranger) == ["old"]
    assert matches(model, scans[1]) == ["new"]
    assert matches(model, find_region(creases(2), roi=True)) == []
    model.remove("new")
    assert matches(model, scans[1]) == []


def test_enrolling_an_old_scan_again_gives_it_its_ridges(scans):
    model = holding(ann=as_in_format_1(scans[0]))
    assert [model.enroll("ann", scans[:1]) for _ in range(2)] == [1, 0]
    assert len(model) == 1
    assert matches(model, scans[1]) == ["ann"]


def test_the_saved_region_of_a_scan_keeps_its_ridges(run, tmp_path, impressions, scans):
    Image.fromarray(impressions[1].image).save(tmp_path / "scan.bmp")
    assert run("hand", "roi", "scan.bmp", "-o", "region.png").status == 0
    assert matches(holding(ann=scans[0]), find_region(tmp_path / "region.png", roi=True)) == ["ann"]


def test_a_scan_is_read_at_its_own_resolution(tmp_path, impressions, scans):
    large = cv2.resize(impressions[1].image, None, fx=2, fy=1.5)
    Image.fromarray(large).save(tmp_path / "scan.tif", dpi=(1000, 750))
    region = find_region(tmp_path / "scan.tif")
    assert matches(holding(ann=scans[0]), region) == ["ann"]
    assert np.abs(region.corners / (2, 1.5) - scans[1].corners).max() < 60
    with pytest.raises(NoHandError, match="known resolution"):
        find_region(cv2.resize(impressions[1].image, None, fx=2, fy=2))


def test_part_of_a_palm_is_not_cut_as_if_it_had_fingers(impressions):
    part = impressions[0].image.copy()
    part[:, 750:] = 255
    with pytest.raises(NoHandError, match="no whole palm"):
        find_region(part)
