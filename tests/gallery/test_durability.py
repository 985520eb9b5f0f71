import subprocess
import sys

import pytest
from crashes import ENROL, kill_enrolments, print_of, start_enrolling

from thenar import Gallery, ThenarError


def test_kills_lose_nothing_that_was_acknowledged(tmp_path):
    acknowledged, lost = kill_enrolments(tmp_path / "g.db", 6)
    assert acknowledged >= 6
    assert lost == 0


@pytest.mark.parametrize("full", ["store", "cache"])
def test_a_disk_that_fills_loses_nothing_already_stored(tmp_path, full):
    path, limit = tmp_path / "g.db", 1_000_000 if full == "store" else 300_000
    Gallery(path).enroll("-1", print_of(7), "x" * 940_000 * (full == "store"))
    limited = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))" + ENROL
    done = subprocess.run([sys.executable, "-c", limited, path, "100"], capture_output=True, text=True, timeout=120)
    assert (f"FileError: {path}.cache: " if full == "cache" else f"ThenarError: {path}: ") in done.stderr
    gallery = Gallery(path)
    assert [row.identity for row in gallery.prints()] == ["-1", *done.stdout.split()]
    assert gallery.search(print_of(7))[0].identity == "-1"
    assert gallery.enroll("later", print_of(8))


def test_searches_and_removals_go_on_while_two_processes_enrol(tmp_path):
    gallery = Gallery(tmp_path / "g.db")
    with start_enrolling(gallery.path, 0) as first, start_enrolling(gallery.path, 100_000) as second:
        try:
            for process in (first, second) * 6:
                k = int(process.stdout.readline())
                assert gallery.search(print_of(k), 1)[0].identity == str(k)
                gallery.remove(str(k))
                assert not any(candidate.match for candidate in Gallery(gallery.path).search(print_of(k)))
        finally:
            first.kill()
            second.kill()
    assert gallery.check() == []


def test_a_batch_that_fails_at_its_end_enrols_none_of_its_prints(gallery, tmp_path):
    (tmp_path / "palms.db.cache").unlink()
    (tmp_path / "palms.db.cache").mkdir()  # the cache is written after the store's last row
    with pytest.raises(ThenarError):
        gallery.enroll_many((str(k), print_of(k)) for k in range(3))
    assert len(gallery) == 10
