import pytest
from PIL import Image
from random_minutiae import pair

import thenar


@pytest.fixture
def files(tmp_path, patch):
    for name, template in zip(("a", "b", "other"), (*pair(1, 80), pair(2, 80)[0]), strict=True):
        template.save(tmp_path / f"{name}.thenar")
    Image.fromarray(patch).save(tmp_path / "patch.png")
    Image.new("L", (400, 400), 255).save(tmp_path / "blank.png")


def test_the_exit_status_tells_match_from_no_match(run, files):
    same, different = (
        run("compare", "a.thenar", "b.thenar", "--json"),
        run("compare", "a.thenar", "other.thenar"),
    )
    expected = thenar.compare(*pair(1, 80))
    assert (same.status, different.status) == (0, 1)
    assert {
        "score": expected.score,
        "threshold": 60,
        "match": True,
        "pairs": len(expected.pairs),
    }.items() <= same.json.items()
    assert different.out.startswith("no match")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "a.thenar", "blank.png"], "blank.png: no ridges"),
        (["compare", "a.thenar", "gone.png"], "gone.png: No such file"),
        (["compare", "a.thenar"], "Missing argument"),
        (["compare", "a.thenar", "b.thenar", "--set", "n_r"], "a name and a number"),
        (["compare", "a.thenar", "b.thenar", "--preset", "fast"], "no preset"),
        (["compare", "a.thenar", "b.thenar", "--calibration", "a.thenar"], "not a Thenar calibration"),
        (["inspect", "patch.png", "--plot", "patch.png"], "would overwrite an input"),
        (["inspect", "patch.png", "--plot", "picture.xyz"], "cannot be saved as .xyz"),
        (["inspect", "\x1b[2Jname\n.png"], r"\x1b[2Jname\n.png"),
        (["extract", "a.thenar", "-o", "."], "would overwrite an input"),
        (["extract", "a.thenar", "sub/A.png", "-o", "out"], "would both be saved"),
    ],
)
def test_an_error_is_one_line_and_status_2(run, files, arguments, message):
    outcome = run(*arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


def test_extract_carries_on_past_a_bad_input(run, files, patch, tmp_path):
    outcome = run("extract", "blank.png", "patch.png", "-o", "out")
    assert outcome.status == 2
    assert "blank.png" in outcome.err
    assert thenar.Template.load(tmp_path / "out" / "patch.thenar") == thenar.extract(patch)


def test_inspect_describes_the_pose_in_degrees(run, templates, tmp_path):
    templates[0].save(tmp_path / "palm.thenar")
    result = run("inspect", "palm.thenar", "--json", "--plot", "palm.png").json
    assert (result["minutiae"], result["ppi"], result["hand"]) == (len(templates[0]), 500, "left")
    assert result["rotation"] == pytest.approx(templates[0].pose.rotation * 57.296, abs=0.1)


@pytest.mark.parametrize("arguments", [["inspect", "patch.png"], ["compare", "patch.png", "a.thenar"]])
def test_plots_are_pictures(run, files, arguments):
    run(*arguments, "--plot", "plot.png")
    assert len(Image.open("plot.png").getcolors(1 << 24)) > 200


def test_info_names_the_kernel(run):
    result = run("info", "--json").json
    assert result["version"] == thenar.__version__
    assert result["kernel"] in result["kernels"]
    assert "n_r" in run("info", "--parameters").out


def test_the_real_pair_matches_with_no_options(run, data):
    assert run("compare", *sorted((data / "palms").iterdir())).out.startswith("match")
