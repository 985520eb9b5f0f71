import re
import shutil

import numpy as np
import pytest
from PIL import Image
from pyeer.eer_stats import calculate_roc, get_eer_values
from random_minutiae import mate, scatter

from thenar import Pose, Template
from thenar.evaluation.cache import extractor_digest


@pytest.fixture
def folder(tmp_path):
    """Four hands with three prints each."""
    (tmp_path / "set").mkdir()
    for seed, identity in enumerate(["1_l", "1_r", "2_l", "2_r"]):
        for k in range(3):
            points = mate(scatter(seed, 90), 100 + 10 * seed + 2 * k, kept=0.85)
            Template.from_minutiae(points).save(tmp_path / "set" / f"{identity}_{k}.thenar")
    return tmp_path / "set"


def test_a_clean_set_has_no_errors(run, folder):
    result = run("evaluate", folder, "--json").json
    assert (result["genuine"], result["impostor"], result["same_side"]["impostor"]) == (12, 54, 18)
    assert (result["eer"], result["fnmr_at_zero_fmr"], result["rank1"]) == (0, 0, 1)
    assert (result["failed"], result["false_matches"], result["false_non_matches"]) == (0, 0, 0)
    assert result["fnmr_at_fmr"]["1e-03"] is None


def test_a_failed_input_counts_against_its_genuine_pairs(run, folder):
    (folder / "1_l_2.thenar").write_bytes(b"rubbish")
    outcome = run("evaluate", folder, "--json", "--scores", "scores")
    result = outcome.json
    assert (result["genuine"], result["failed"], result["false_non_matches"]) == (12, 1, 2)
    assert (result["fnmr_at_zero_fmr"], result["rank1"]) == (pytest.approx(2 / 12), 7 / 8)
    assert "1_l_2.thenar" in outcome.err
    exported = [np.loadtxt(f"scores/{name}.txt").tolist() for name in ("genuine", "impostor")]
    assert get_eer_values(*calculate_roc(*exported)[1:])[3] == pytest.approx(result["eer"])


def test_labels_may_come_from_folders_or_a_csv(run, folder, tmp_path):
    lines = ["Palm study", "", "Subject;Side;File"]
    for path in sorted(folder.iterdir()):
        subject, side, k = path.stem.split("_")
        (tmp_path / "by" / subject / side).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / "by" / subject / side / f"{k}.thenar")
        lines.append(f"{subject};{side.upper()};{path.name}")
    (tmp_path / "labels.csv").write_text("\r\n".join(lines), "utf-8-sig")
    for arguments in (["by", "--labels", "folder"], [folder, "--labels", "labels.csv"]):
        result = run("evaluate", *arguments, "--json").json
        assert (result["genuine"], result["same_side"]["impostor"], result["eer"]) == (12, 18, 0)


def test_labels_that_cannot_give_rates_are_refused(run, folder):
    assert "both mates and strangers" in run("evaluate", folder, "--labels", "stem").err
    shutil.copytree(folder, folder / "again")
    assert "share a name" in run("evaluate", folder).err


def test_the_report_is_self_contained_and_keeps_names_as_text(run, folder, tmp_path):
    (folder / "<script>$x$_1.png").write_bytes(b"rubbish")
    assert run("evaluate", folder, "--report", "report.html", "--preset", "paper", "--set", "n_r=50").status == 0
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "n_r=50" in page
    assert "uncalibrated" in page
    assert [source[:11] for source in re.findall('src="([^"]*)', page)] == ["data:image/"] * 7


def test_the_cache_serves_only_the_same_image_and_extractor(run, patch, tmp_path, monkeypatch):
    (tmp_path / "images").mkdir()
    for name, image in {"a_1": patch[:300], "a_2": patch[60:360], "b_1": patch[::-1][:300]}.items():
        Image.fromarray(image).save(tmp_path / "images" / f"{name}.png")

    def extracted(*options):
        return run("evaluate", "images", "--cache", "cache", "--json", *options).json["extracted"]

    assert [extracted(), extracted(), extracted("--set", "n_r=30")] == [3, 0, 0]
    Image.fromarray(patch[:310]).save(tmp_path / "images" / "a_1.png")
    assert [extracted(), extracted("--set", "gabor_along=7"), extracted("--ppi", "510")] == [1, 3, 3]
    for entry in (tmp_path / "cache").iterdir():
        assert entry.stat().st_mode & 0o077 == 0
        entry.write_bytes(b"damaged")
    assert extracted() == 3
    monkeypatch.setattr("thenar.evaluation.cache.extractor_digest", lambda: b"a later release")
    assert extracted() == 3


@pytest.mark.parametrize("name", ["lib/libthenar.so.0", "lib/libthenar.0.dylib", "libthenar-0.dll"])
def test_the_caches_key_covers_the_core(name, tmp_path, monkeypatch):
    monkeypatch.setattr("thenar.evaluation.cache.PACKAGE", tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / name).write_bytes(b"one build")
    before = extractor_digest.__wrapped__()
    assert extractor_digest.__wrapped__() == before
    (tmp_path / name).write_bytes(b"another")
    assert extractor_digest.__wrapped__() != before


def test_no_template_is_kept_unasked(run, patch, tmp_path):
    for name, image in {"a_1": patch[:300], "a_2": patch[60:360], "b_1": patch[::-1][:300]}.items():
        Image.fromarray(image).save(tmp_path / f"{name}.png")
    assert run("evaluate", ".", "--json").json["extracted"] == 3
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a_1.png", "a_2.png", "b_1.png"]


def test_same_side_impostors_are_reported_where_only_registration_knows_the_side(run, tmp_path):
    for seed, hand in enumerate(["left", "left", "right", "right"]):
        for k in range(2):
            template = Template.from_minutiae(scatter(seed, 60), pose=Pose(hand, 0, (-400, -400)))
            template.save(tmp_path / f"{seed}_{k}.thenar")
    result = run("evaluate", ".", "--json").json
    assert (result["impostor"], result["same_side"]["impostor"]) == (24, 8)


def test_the_thupalmlab_protocol_tests_on_subjects_21_to_80(run):
    run("synth", "thu", "--minutiae-only", "--first-subject", 20, "--palms", 6, "--impressions", 3)
    result = run("evaluate", "thu", "--protocol", "thupalmlab", "--json").json
    assert (result["prints"], result["genuine"], result["impostor"]) == (12, 12, 54)
    assert result["presets"]["paper"]["parameters"] == "Parameters('paper')"
    text = run("evaluate", "thu", "--protocol", "thupalmlab").out
    assert re.search(r"Ahmadi and Soleimani \(published\) +0.04 +0.12 +0.14 +0.24", text)
    assert re.search(r"Thenar, paper \(this folder, not the full protocol\) +0.00 +- +- +0.00", text)


def test_real_fingers_are_told_apart(run, data):
    result = run("evaluate", data / "fingers" / "fvc2002-db1", "--json").json
    assert (result["failed"], result["false_matches"]) == (0, 0)
    assert result["eer"] < 0.015
