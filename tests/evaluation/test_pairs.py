import numpy as np
import pytest
from random_minutiae import mate, scatter

from thenar import Template, compare

PAIRS = [("a_1", "a_2", 1), ("b_1", "b_2", 1), ("a_1", "b_1", 0), ("c_2", "a_2", 0), ("b_2", "c_1", 0)]


@pytest.fixture
def evaluate(run, tmp_path):
    (tmp_path / "set" / "sub").mkdir(parents=True)
    for seed, identity in enumerate("abc"):
        for k in (1, 2):
            template = Template.from_minutiae(mate(scatter(seed, 90), 100 + 10 * seed + 2 * k, kept=0.85))
            template.save(tmp_path / "set" / "sub" / f"{identity}_{k}.thenar")

    def with_list(text, *options):
        (tmp_path / "pairs.csv").write_bytes(text.encode())
        return run("evaluate", "set", "--pairs", "pairs.csv", "--json", *options).json

    return with_list


def listing(header, row, words=("0", "1")):
    return header + "".join(row.format(a, b, words[genuine]) for a, b, genuine in PAIRS)


@pytest.mark.parametrize(
    "text",
    [
        listing("a,b,genuine\n", "sub/{}.thenar,sub/{}.thenar,{}\n"),
        listing("\ufeffProtocol 1\r\n\r\nProbe;Reference;Label\r\n", "{};{};{}\r\n", ("Non-mated", "Mated")),
        listing("File 1,File 2\n", "set\\sub\\{}.thenar,{}.thenar\n"),
        listing("", "{}.thenar,{}.thenar,{}\n", ("FALSE", "TRUE")),
        listing("# a comment\n", "{}.thenar  {}.thenar\n"),
        listing("", "{2} {0}.thenar {1}.thenar\n", ("-1", "1.0E+00")),
    ],
    ids=["plain", "spreadsheet", "from labels", "no header", "spaces", "kind first"],
)
def test_only_the_listed_pairs_are_scored(evaluate, text, monkeypatch):
    monkeypatch.setattr("thenar.evaluation.listed.TILE", 2)
    s = evaluate(text, "--scores", "out")
    assert (s["genuine"], s["impostor"], s["eer"]) == (2, 3, 0)
    expected = [compare(*(Template.load(f"set/sub/{name}.thenar") for name in pair[:2])).score for pair in PAIRS]
    assert [*np.loadtxt("out/genuine.txt"), *np.loadtxt("out/impostor.txt")] == pytest.approx(expected)


def test_the_list_outranks_the_names(evaluate):
    s = evaluate("a,b,genuine\na_1,a_2,0\na_1,b_1,1\n")
    assert (s["false_matches"], s["false_non_matches"]) == (1, 1)


def test_a_pair_counts_once_in_either_order(evaluate):
    s = evaluate(listing("a,b,genuine\n", "{0},{1},{2}\n{1},{0},{2}\n"))
    assert (s["genuine"], s["impostor"], s["repeated_pairs"]) == (2, 3, 5)


def test_a_failed_input_is_a_miss_and_rejects_nobody(evaluate, tmp_path):
    (tmp_path / "set" / "sub" / "a_1.thenar").write_bytes(b"rubbish")
    s = evaluate(listing("a,b,genuine\n", "{},{},{}\n"), "--report", "report.html")
    assert (s["genuine"], s["impostor"], s["false_non_matches"], s["failed"]) == (2, 2, 1, 1)
    assert (tmp_path / "report.html").read_text().count("<img") == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,genuine\na_1,a_2,1\na_1,z_1,0\n", "line 3 names z_1"),
        ("a_1.thenar,a_2.thenar,1\na_1.thenar,z_1.thenar,0\n", "line 2 names z_1"),
        ("a,b,genuine\na_1,a_2,maybe\n", "line 2 gives the kind of pair as 'maybe'"),
        ("a,b,genuine\na_1,a_2,\n", "line 2 gives the kind of pair as ''"),
        ("a,b,genuine\na_1,,1\n", "line 2 lacks"),
        ("a,b\na_1,sub/a_1.thenar\n", "line 2 compares a_1 with itself"),
        ("a,b,genuine\na_1,a_2,1\na_2,a_1,0\n", "lines 2 and 3 disagree"),
        ("a,b\na_1,a_2\n", "no impostor pair"),
        ("x,y\na_1,a_2\n", "name the columns a, b"),
        ("a,b,outcome\na_1,a_2,0\na_1,b_1,1\n", "outcome"),
    ],
)
def test_a_faulty_list_is_refused_with_its_line(evaluate, text, cause):
    assert cause in evaluate(text)["error"]["message"]


def test_a_name_that_two_files_have_is_refused(evaluate, tmp_path):
    (tmp_path / "set" / "a_1.png").touch()
    assert "line 2 could mean" in evaluate("a,b,genuine\na_1,a_2,1\n")["error"]["message"]


def test_a_list_over_the_limit_is_refused(evaluate, monkeypatch):
    monkeypatch.setattr("thenar.evaluation.pair_list.MAX_PAIRS", 4)
    assert evaluate(listing("a,b\n", "{},{}\n"))["error"]["kind"] == "over_limit"
