"""The walk-through of docs/casework.md does what it says."""

from manual import run_shell, shell_blocks


def test_the_walk_through(tmp_path):
    _, filed, found, registrar = (run_shell(block, tmp_path) for block in shell_blocks("casework.md"))
    assert "nobody yet" in filed
    assert "hit: 1_l_1.png, enrolled as Person 1, fits the unsolved mark Case 17 (match" in found
    assert found.count("hit:") == 1
    assert "match: Person 1" in found

    report = (tmp_path / "report.html").read_text("utf-8")
    assert "1. Person 1: match" in report
    assert "Among the 2 prints searched" in report
    assert "Person 2" not in report

    lines = [" ".join(line.split()) for line in registrar.splitlines()]
    assert lines[0].startswith("match (score")
    assert "match: Person 2" in lines[2]
    assert [
        line.split()[:4] for line in lines if " match 2_r_1.png" in line and line.startswith("Person 2 Person")
    ] == [["Person", "2", "Person", "3"]]
    assert lines[-3:] == ["1 2_l_1.png image kept county=south", "2 2_r_1.png image kept county=south", "5 2_r_2.png"]
