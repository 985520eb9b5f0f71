"""The walk-through of docs/casework.md does what it says."""

from manual import run_shell, shell_blocks


def test_the_walk_through(tmp_path):
    _, filed, found, concluded, registrar = (run_shell(block, tmp_path) for block in shell_blocks("casework.md"))
    assert "nobody yet" in filed
    assert "hit: 1_l_1.png, enrolled as Person 1, fits the unsolved mark Case 17 (match" in found
    assert "hit: mark 3 and print 4 of Person 1 (match" in found
    assert found.count("hit:") == 2
    assert " ".join(concluded.splitlines()[-1].split()) == "Case 17 1 mark 0 hits waiting 2 conclusions 0 to verify"

    hit, blind, report, search = (
        (tmp_path / f"{name}.html").read_text("utf-8") for name in ("hit", "blind", "report", "search")
    )
    assert "No examiner has concluded" in hit
    for words in ("Person 1", "Examiner A", "The flow agrees.", "identification"):
        assert words in report
        assert words not in blind
    assert "identification, verified blind" in report
    assert "1. Person 2: match" in search
    assert "Among the 4 prints searched" in search

    lines = [" ".join(line.split()) for line in registrar.splitlines()]
    assert lines[0].startswith("match (score")
    assert "match: Person 2" in lines[2]
    assert "held back" in lines
    assert [
        line.split()[:4] for line in lines if " match 2_r_1.png" in line and line.startswith("Person 2 Person")
    ] == [["Person", "2", "Person", "3"]]
    assert lines[-3:] == ["1 2_l_1.png image kept county=south", "2 2_r_1.png image kept county=south", "6 2_r_2.png"]
