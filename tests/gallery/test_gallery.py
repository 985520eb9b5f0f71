import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from random_minutiae import pair
from summaries import SLOTS, packed_minutiae_of

from thenar import Gallery, Parameters, ThenarError, _core, compare


def cache_of(gallery):
    return gallery.path.with_name("palms.db.cache")


def test_a_mate_is_first_with_the_score_of_compare(gallery, people):
    best, *rest = gallery.search(people[3][1], top=4)
    assert (best.identity, best.name, best.match, best.score) == (
        "person 3",
        "3.png",
        True,
        compare(*people[3]).score,
    )
    assert gallery.template(best.print) == people[3][0]
    assert [candidate.match for candidate in rest] == [False] * 3


def test_a_probe_that_is_not_enrolled_has_no_match(gallery, people):
    assert not any(candidate.match for candidate in gallery.search(people[11][1]))


def test_an_identity_is_listed_once_by_its_best_print(gallery, people):
    assert gallery.enroll("person 3", people[3][1], "again.png")
    assert not gallery.enroll("person 3", people[3][1])
    found = gallery.search(people[3][1], top=20)
    assert (len(gallery), len(found), found[0].name) == (11, 10, "again.png")


def test_the_threshold_rises_with_size_and_is_never_laxer_than_compare():
    assert [round(_core.search_threshold(size)) for size in (0, 1, 100, 10**5, 10**7)] == [
        60,
        60,
        60,
        85,
        105,
    ]


def test_other_parameters_are_searched_with_their_own_cylinders(gallery, people):
    paper, before = Parameters("paper"), cache_of(gallery).read_bytes()
    assert (
        Gallery(gallery.path, parameters=paper).search(people[1][1])[0].score
        == compare(*people[1], parameters=paper).score
    )
    assert cache_of(gallery).read_bytes() == before


def test_another_handle_sees_additions_and_removals(gallery, people):
    other = Gallery(gallery.path)
    assert not other.search(people[10][1])[0].match
    gallery.enroll("new", people[10][0])
    assert other.search(people[10][1])[0].identity == "new"
    assert gallery.remove("new") == 1
    assert not other.search(people[10][1])[0].match
    with pytest.raises(ThenarError, match="nobody is enrolled as 'new'"):
        gallery.remove("new")


def test_adding_a_print_leaves_the_others_where_they_are(gallery, people):
    before, inode = cache_of(gallery).read_bytes(), cache_of(gallery).stat().st_ino
    gallery.enroll("new", people[10][0])
    gallery.search(people[10][1])
    changed = np.frombuffer(before, np.uint8) != np.fromfile(cache_of(gallery), np.uint8, len(before))
    assert cache_of(gallery).stat().st_ino == inode
    assert changed.sum() <= 64  # one slot


def overwrite(path, offset, content=b"damage"):
    with path.open("r+b") as file:
        file.seek(offset, 0 if offset >= 0 else 2)
        file.write(content)


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-3000]),
    "header": lambda path: overwrite(path, 3),
    "slot": lambda path: overwrite(path, 300),
    "slots zeroed": lambda path: overwrite(path, SLOTS + 64 * 3, bytes(64)),
    "dots": lambda path: overwrite(path, -5000),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("reopen", [False, True], ids=["open", "reopened"])
def test_the_cache_mends_itself(gallery, people, damage, reopen):
    probes = [second for _, second in people]
    before = gallery.search_many(probes)
    if reopen:
        gallery.close()
    DAMAGE[damage](cache_of(gallery))
    assert (Gallery(gallery.path) if reopen else gallery).search_many(probes) == before
    assert gallery.check() == []


def test_check_mends_summaries_that_no_search_has_read(gallery):
    overwrite(cache_of(gallery), -5000)
    assert gallery.check() == []
    assert b"damage" not in cache_of(gallery).read_bytes()


def test_a_restored_backup_does_not_use_the_newer_cache(gallery, people, tmp_path):
    shutil.copy(gallery.path, tmp_path / "backup")
    gallery.remove("person 9")
    gallery.enroll("new", people[10][0])
    shutil.copy(tmp_path / "backup", gallery.path)
    assert gallery.search(people[9][1])[0].identity == "person 9"
    assert not gallery.search(people[10][1])[0].match


def test_removal_leaves_no_trace_in_any_file(tmp_path):
    gallery = Gallery(tmp_path / "palms.db")
    prints = {f"identity-{k:03}-secret": pair(k, 40 + 7 * (k % 30))[0] for k in range(300)}
    gallery.enroll_many((identity, template, f"file-of-{identity}") for identity, template in prints.items())

    def traces(identity):
        """Whether its name, its stored minutiae and its packed minutiae are anywhere."""
        content = b"".join(path.read_bytes() for path in tmp_path.iterdir())
        stored = prints[identity].to_bytes()
        pieces = identity.encode(), stored[-18:-4], packed_minutiae_of(prints[identity])
        return [piece in content for piece in pieces[:2]] + [pieces[2] in cache_of(gallery).read_bytes()]

    removed = np.random.default_rng(0).permutation(list(prints))[:120].tolist()
    assert traces(removed[0]) == [True] * 3
    for identity in removed:
        gallery.remove(identity)
    assert not any(any(traces(identity)) for identity in removed)
    size = gallery.path.stat().st_size
    gallery.compact()
    assert gallery.path.stat().st_size < 0.8 * size
    assert (len(gallery), gallery.check()) == (180, [])


def test_removal_leaves_no_digest_by_which_to_confirm_a_guessed_name(tmp_path):
    gallery = Gallery(tmp_path / "palms.db")
    gallery.enroll_many([("kept", pair(1, 40)[0]), ("erased", pair(2, 40)[0])])
    with closing(sqlite3.connect(gallery.path)) as db:
        digests = db.execute("SELECT owner, content FROM prints WHERE print = 2").fetchone()
    gallery.remove("erased")
    assert not any(digest in gallery.path.read_bytes() for digest in digests)


def test_only_the_owner_can_read_the_files(gallery, tmp_path):
    assert {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {
        "palms.db": 0o600,
        "palms.db.cache": 0o600,
    }


def test_searching_where_there_is_no_gallery_creates_nothing(tmp_path, people):
    with pytest.raises(ThenarError, match="no gallery here"), Gallery(tmp_path / "typo.db") as gallery:
        gallery.search(people[0][0])
    assert list(tmp_path.iterdir()) == []


def test_other_files_are_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("notes " * 100)
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE theirs (x)")
    for name, message in [("notes.txt", "no gallery"), ("other.db", "another program's")]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(ThenarError, match=message):
            Gallery(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_newer_format_names_the_release_that_it_needs(gallery):
    with closing(sqlite3.connect(gallery.path)) as db:
        db.executescript("PRAGMA user_version = 400; UPDATE about SET release = '2.0'")
    with pytest.raises(ThenarError, match=r"needs Thenar 2\.0"):
        Gallery(gallery.path)


def test_check_names_a_damaged_print(gallery):
    with closing(sqlite3.connect(gallery.path)) as db:
        db.executescript("UPDATE vault SET template = substr(template, 1, 99) WHERE print = 2")
    assert [problem[:44] for problem in gallery.check()] == ["print 2 of person 1: the template is damaged"]


def test_an_identity_stays_text(run, people, tmp_path):
    identity = "Robert'); DROP TABLE prints;-- [red]\x1b[2J 掌"
    people[0][0].save(tmp_path / "a.thenar")
    assert run("enroll", "what?#.db", "a.thenar", "--identity", identity).status == 0
    assert run("search", "what?#.db", "a.thenar", "--json").json["candidates"][0]["identity"] == identity
    assert run("gallery", "list", "what?#.db").out.startswith(identity.replace("\x1b", r"\x1b"))


def test_a_folder_is_enrolled_past_failures_and_only_once(run, people, tmp_path):
    (tmp_path / "in").mkdir()
    for k, (first, second) in enumerate(people[:3]):
        first.save(tmp_path / "in" / f"subject_{k}.thenar")
        second.save(tmp_path / f"probe{k}.thenar")
    people[5][0].save(tmp_path / "stranger.thenar")
    (tmp_path / "in" / "bad.png").write_bytes(b"rubbish")
    first, again = (run("enroll", "in/g.db", "in", "--json") for _ in range(2))
    assert (first.status, first.json["enrolled"], first.json["failed"]) == (2, 3, 1)
    assert "bad.png" in first.err
    assert (again.json["enrolled"], again.json["present"], again.json["failed"]) == (0, 3, 1)

    found = run("search", "in/g.db", "probe1.thenar", "--top", 2, "--json")
    assert (found.status, [c["match"] for c in found.json["candidates"]]) == (0, [True, False])
    assert found.json["candidates"][0]["identity"] == "subject_1"
    assert len(run("search", "in/g.db", "probe0.thenar", "probe2.thenar", "--json").json["searches"]) == 2
    assert run("search", "in/g.db", "stranger.thenar").status == 1
    assert run("gallery", "remove", "in/g.db", "subject_1", "--json").json == {"removed": 1}
    assert run("search", "in/g.db", "probe1.thenar").status == 1
    assert run("gallery", "check", "in/g.db", "--json").json == {"prints": 2, "problems": []}
    assert run("search", "typo.db", "probe1.thenar").status == 2
