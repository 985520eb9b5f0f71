import re
import shutil

import numpy as np
import pytest
from random_minutiae import mate, pair, scatter

from thenar import Gallery, Pose, Template, compare
from thenar.evaluation import identification
from thenar.evaluation.identification import Outcome, Searches, outcome_of
from thenar.evaluation.rates import FAILED
from thenar.evaluation.report import det_of
from thenar.evaluation.searching import search_all


def searches_of(rows, owners, seekers):
    """From hand-made scores, with a row for each probe."""
    owners, seekers = np.array(owners), np.array(seekers)
    outcomes = [outcome_of(np.array(row, float), owners, seeker) for row, seeker in zip(rows, seekers, strict=True)]
    mates, ranks, strangers, *_ = map(np.array, zip(*outcomes, strict=True))
    mated = np.isin(seekers, owners)
    return Searches(mates, ranks, strangers, seekers, mated, mated, len(set(owners)))


def test_identities_are_ranked_by_their_best_prints():
    assert outcome_of(np.array([90.0, 80, 10, 70, 20]), np.array([0, 0, 1, 1, 2]), 1) == Outcome(70, 2, 90, 3, 0)


def test_a_tie_counts_against_the_mate():
    assert outcome_of(np.array([50.0, 50, 10]), np.arange(3), 0).rank == 2
    assert outcome_of(np.zeros(3), np.arange(3), 0).rank == 3


def test_a_case_worked_by_hand():
    rows = [
        [90, 10, 5],  # found
        [75, 70, 5],  # second, and over the threshold
        [10, 10, 30],  # first, but under it
        [FAILED] * 3,  # mated, and failed to extract
        [60, 0, 0],  # unenrolled, at the threshold
        [20, 80, 65],  # unenrolled, with two false candidates, which are one false positive
        [5, 0, 0],
        [0, 0, 0],
        [FAILED] * 3,  # unenrolled, and failed: no credit
    ]
    s = identification.summarise(searches_of(rows, [0, 1, 2], [0, 1, 2, 0, 3, 4, 5, 6, 7]), 60)
    assert s["cmc"] == [0.5, 0.75, 0.75]
    assert (s["mated_searches"], s["nonmated_searches"], s["nonmated_from"]) == (4, 4, "unenrolled probes")
    assert (s["fnir"], s["fpir"], s["strangers_first"]) == (0.5, 0.5, 1)
    assert (s["fnir_at_zero_fpir"], s["fnir_at_zero_fpir_threshold"]) == (0.75, 80.01)
    assert set(s["fnir_at_fpir"].values()) == {None}


def test_without_unenrolled_probes_each_identity_is_left_out():
    s = identification.summarise(searches_of([[90, 61], [10, 70], [FAILED] * 2], [0, 1], [0, 1, 1]), 60)
    assert (s["nonmated_from"], s["nonmated_searches"], s["fpir"], s["fnir"]) == ("identity left out", 2, 0.5, 1 / 3)


@pytest.mark.parametrize(("ahead", "fnir"), [(9, 0), (10, 1)])
def test_a_mate_below_the_candidates_is_missed_at_any_score(ahead, fnir):
    row = [500] + [600] * ahead
    assert identification.summarise(searches_of([row], range(ahead + 1), [0]), 60)["fnir"] == fnir


def test_an_fpir_needs_searches_enough_for_three_errors():
    mates = np.array([26, 26.5, 29, 40])
    points = identification.operating_points(mates, np.arange(30.0))
    assert points["fnir_at_fpir"] == {"1e-01": 0.25, "1e-02": None, "1e-03": None}
    assert points["fnir_at_fpir_thresholds"]["1e-01"] == 26.01
    assert identification.operating_points(mates, np.arange(29.0))["fnir_at_fpir"]["1e-01"] is None


def test_the_curve_never_finds_a_mate_that_failed():
    curve = det_of("", np.array([FAILED, 50]), np.array([0.0, 10]))
    assert (curve.false_positives.tolist(), curve.false_negatives.tolist()) == ([1, 0.5, 0, 0], [0.5, 0.5, 0.5, 1])


def save(path, seed, k):
    path.parent.mkdir(parents=True, exist_ok=True)
    Template.from_minutiae(mate(scatter(seed, 90), 100 + 10 * seed + 2 * k, kept=0.85)).save(path)


@pytest.fixture
def case(tmp_path):
    """Four identities are enrolled twice each. Each has a probe, and so have two strangers."""
    for seed in range(6):
        save(tmp_path / "probes" / f"p{seed}_0.thenar", seed, 0)
        for k in (1, 2) if seed < 4 else ():
            save(tmp_path / "known" / f"p{seed}_{k}.thenar", seed, k)
    return tmp_path


def evaluate(run, *options, probes="probes", gallery="known"):
    return run("evaluate", probes, "--gallery", gallery, "--json", *options).json


def test_the_scores_and_the_threshold_are_those_of_a_search(run, case, monkeypatch):
    monkeypatch.setattr("thenar.evaluation.searching.PROBES_AT_ONCE", 3)
    s = evaluate(run, "--scores", "out", "--workers", 2)
    assert (s["cmc"], s["fnir"], s["fpir"], s["mated_searches"], s["nonmated_searches"]) == ([1] * 4, 0, 0, 4, 2)
    with Gallery(case / "g.db") as gallery:
        for path in (case / "known").iterdir():
            gallery.enroll(path.stem[:2], Template.load(path))
        best = [gallery.search(Template.load(path))[0].score for path in sorted((case / "probes").iterdir())]
        assert s["threshold"] == gallery.threshold
    assert [*np.loadtxt("out/mated.txt"), *np.loadtxt("out/nonmated.txt")] == pytest.approx(best)


def test_a_mate_that_the_screen_loses_is_a_miss(run, tmp_path):
    """Forty copies of the probe under other names fill the shortlist, and leave no room for the weaker true mate."""
    pose = Pose("left", 0, (-400, -400))
    own, probe = pair(0, 300, pose)
    known = {"p0_1": own} | {f"q{k}_1": probe if k < 40 else pair(k, 300, pose)[0] for k in range(310)}
    for folder, prints in {"known": known, "probes": {"p0_2": probe}}.items():
        (tmp_path / folder).mkdir()
        for name, template in prints.items():
            template.save(tmp_path / folder / f"{name}.thenar")
    assert evaluate(run)["cmc"][-1] == 0
    for k in range(40, 60):  # among 300 prints or fewer, all are compared
        (tmp_path / "known" / f"q{k}_1.thenar").unlink()
    assert evaluate(run)["cmc"][40] == 1


def test_failed_inputs_count_against_us(run, case):
    for name in ("probes/p0_0", "probes/p4_0", "known/p1_1", "known/p1_2"):
        (case / f"{name}.thenar").write_bytes(b"rubbish")
    s = evaluate(run)
    assert (s["cmc"], s["fnir"], s["mated_searches"], s["nonmated_searches"]) == ([0.5] * 3, 0.5, 4, 1)
    assert (s["failed_probes"], s["failed_gallery_prints"]) == (2, 2)


def test_a_probe_never_meets_its_own_file_or_a_copy(run, case):
    save(case / "known" / "p0_2.thenar", 9, 0)  # another palm, so p0's two prints can only find themselves
    shutil.copytree(case / "known", case / "copies")
    for probes in ("known", "copies"):
        s = evaluate(run, probes=probes)
        assert (s["own_files"], s["mated_searches"], s["false_negatives"]) == (8, 8, 2)
    assert "own identity left out" in run("evaluate", "known", "--gallery", "known").out
    assert "but its own file" in run("evaluate", "probes", "--gallery", "probes").err


def test_a_copy_under_another_identity_is_a_tie(run, case):
    for k in (1, 2):
        shutil.copy(case / "known" / f"p0_{k}.thenar", case / "known" / f"twin_{k}.thenar")
    assert evaluate(run)["cmc"][:2] == [0.75, 1]


def test_a_folder_within_the_other_keeps_its_prints_to_itself(run, case):
    shutil.move(case / "probes", case / "known")
    s = evaluate(run, probes="known/probes")
    assert (s["gallery_prints"], s["nonmated_searches"]) == (8, 2)


def test_one_labels_file_serves_both_folders(run, case):
    rows = [f"{path.name},{path.stem[:2]}" for path in case.glob("*/*.thenar")]
    (case / "who.csv").write_text("\n".join(["path,identity", *rows]))
    s = evaluate(run, "--labels", "who.csv")
    assert (s["probes"], s["gallery_prints"], s["failed"], s["rank1"]) == (6, 8, 0, 1)


def test_what_cannot_be_measured_is_refused(run, case, monkeypatch):
    assert "no probe has the identity" in evaluate(run, "--labels", "stem")["error"]["message"]
    assert evaluate(run, "--pairs", "pairs.csv")["error"]["kind"] == "usage"
    assert "overwrite" in evaluate(run, "--report", "known/p0_1.thenar")["error"]["message"]
    save(case / "probes" / "P1_5.thenar", 1, 3)
    assert "may be the gallery's 'p1'" in evaluate(run)["error"]["message"]
    monkeypatch.setattr("thenar.evaluation.scoring.MAX_SAMPLES", 7)
    assert evaluate(run)["error"]["kind"] == "over_limit"


def test_the_report_has_the_rates_with_their_thresholds(run, case):
    (case / "probes" / "<script>_1.png").write_bytes(b"rubbish")
    s = evaluate(run, "--report", "report.html")
    page = (case / "report.html").read_text()
    assert f"at threshold {s['fnir_at_zero_fpir_threshold']}" in page
    assert "too few searches (needs 30 non-mated)" in page
    assert "<script" not in page
    assert [source[:11] for source in re.findall('src="([^"]*)', page)] == ["data:image/"] * 7


def test_only_the_probes_are_read_as_marks(run, case, monkeypatch):
    seen = []

    def watched(probes, gallery, scorer):
        seen.extend({template.mark for template in prints.templates().values()} for prints in (probes, gallery))
        return search_all(probes, gallery, scorer)

    monkeypatch.setattr("thenar.operations.evaluation.search_all", watched)
    assert evaluate(run, "--mark", probes="known")["own_files"] == 8
    assert seen == [{True}, {False}]


def test_a_listed_pairs_first_print_is_the_mark(run, case):
    (case / "pairs.csv").write_text("a,b\np0_1,p0_2\np0_2,p0_1\np0_1,p1_1\n")
    assert run("evaluate", "known", "--pairs", "pairs.csv", "--mark", "--scores", "out").status == 0
    a, b = (Template.load(case / "known" / f"p0_{k}.thenar") for k in (1, 2))
    assert np.loadtxt("out/genuine.txt") == pytest.approx(
        [compare(a.as_mark(), b).score, compare(b.as_mark(), a).score]
    )


def test_a_cluster_gives_the_same_scores(run, case):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    (case / "pairs.csv").write_text("a,b\np0_1,p0_2\np0_1,p1_1\n")
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, silence_logs=50) as cluster:
        for kind in (["probes", "--gallery", "known"], ["known", "--pairs", "pairs.csv"]):
            assert run("evaluate", *kind, "--mark", "--scores", "here").status == 0
            there = run("evaluate", *kind, "--mark", "--scores", "there", "--scheduler", cluster.scheduler_address)
            assert there.status == 0
    here, there = ({path.name: path.read_text() for path in (case / side).iterdir()} for side in ("here", "there"))
    assert (len(here), here) == (4, there)
