import numpy as np
import pytest

from thenar.evaluation.report import det_of
from thenar.pictures.curves import PAIRS, plot_dets
from thenar.pictures.figures import render

GENUINE, IMPOSTOR = [-0.3, 0.7, 0.8, 0.9], [-2, -1.5, 0.4, 0.75]


def rows(form, scale=1):
    kinds = ((GENUINE, "genuine"), (IMPOSTOR, "impostor"))
    return "".join(form.format(scale * score, kind) for scores, kind in kinds for score in scores)


def rates_of(run):
    return run["eer"], run["eer_threshold"], run["fnmr_at_zero_fmr"], run["fnmr_at_zero_fmr_threshold"]


def test_every_form_of_scores_gives_the_same_rates(run, tmp_path):
    (tmp_path / "plain.csv").write_text("score,label\n" + rows("{},{}\n"))
    (tmp_path / "german.csv").write_text("Score;Type\r\n" + rows("{};{}\r\n").replace(".", ","), "utf-8-sig")
    (tmp_path / "g.txt").write_text("Score\n" + "".join(f"{score}\n\n" for score in GENUINE))
    (tmp_path / "i.txt").write_text("".join(f"{score} 1_1.xyt 2_1.xyt\n" for score in IMPOSTOR))
    runs = run("det", "plain.csv", "german.csv", "--genuine", "g.txt", "--impostor", "i.txt", "--json").json["runs"]
    assert [one["name"] for one in runs] == ["plain.csv", "german.csv", "g.txt"]
    assert set(map(rates_of, runs)) == {(0.25, 0.41, 0.5, 0.76)}


def test_distances_are_turned_round_only_when_known_for_such(run, tmp_path):
    (tmp_path / "named.csv").write_text("distance,label\n" + rows("{},{}\n", -1))
    (tmp_path / "unnamed.csv").write_text("score,label\n" + rows("{},{}\n", -1))
    assert "--distances" in run("det", "unnamed.csv").err
    runs = run("det", "named.csv", "unnamed.csv", "--distances", "unnamed.csv", "--json").json["runs"]
    assert set(map(rates_of, runs)) == {(0.25, -0.41, 0.5, -0.76)}


def test_saved_runs_give_the_rates_that_they_reported(run):
    run("synth", "set", "--minutiae-only", "--palms", 3, "--impressions", 2)
    pairs = run("evaluate", "set", "--scores", "pairs", "--json").json
    searches = run("evaluate", "set", "--gallery", "set", "--scores", "searches", "--json").json
    for folder, reported in (("pairs", pairs), ("searches", searches)):
        (again,) = run("det", folder, "--json").json["runs"]
        assert {key for key in again if again[key] != reported.get(key)} == {"name", "distances"}
    assert "plot them apart" in run("det", "pairs", "searches").err


@pytest.mark.parametrize("text", ["1\nnan\n", "1\n3 4\n", "1\n2,5\n", "1\n1e999\n"])
def test_a_line_that_is_not_one_score_is_refused(run, tmp_path, text):
    (tmp_path / "g.txt").write_text(text)
    assert "g.txt: line 2 has" in run("det", "--genuine", "g.txt", "--impostor", "g.txt").err


def test_names_stay_text_and_inputs_stay_whole(run, tmp_path):
    (tmp_path / "s.csv").write_text("score,label\n" + rows("{},{}\n"))
    name = r"_<script>$\nonsense{$"
    assert run("det", "s.csv", "--name", name, "--plot", "det.svg", "--report", "det.html").status == 0
    assert "<script" not in (tmp_path / "det.html").read_text()
    assert "overwrite an input" in run("det", "s.csv", "--report", "s.csv").err

    figure = plot_dets([det_of(label, np.array(GENUINE), np.array(IMPOSTOR)) for label in (name, "b")], PAIRS)
    render(figure)
    assert [text.get_text() for text in figure.axes[0].get_legend().get_texts()] == [name, "b"]
