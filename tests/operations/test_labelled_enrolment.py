"""Whose a print becomes, and what is stored with it."""

from pathlib import Path

import numpy as np
import pytest
from packing import transaction, type14
from PIL import Image
from random_minutiae import scatter
from servers import serving

from thenar import Gallery, Template


def save(*names):
    for seed, name in enumerate(names):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Template.from_minutiae(scatter(seed, 60)).save(name)


def stored(unsolved=False):
    """Each print's identity, position, resolution and facts, by its name."""
    with Gallery("g.db") as gallery:
        held = [gallery.stored(row.print) for row in gallery.prints(unsolved=unsolved)]
    return {one.name: (one.identity, one.template.position, one.template.ppi, one.facts.meta) for one in held}


def owners():
    return {name: held[0] for name, held in stored().items()}


@pytest.fixture
def people(run, patch):
    Image.fromarray(patch).save("a.png")
    Image.fromarray(patch).resize((384, 384), Image.Resampling.LANCZOS).save("b.png")
    save("c.thenar")
    Path("people.csv").write_text(
        "path,identity,name,hand,position,ppi\na.png,A001,First,L,28,500\nb.png,A001,First,right,2.0,375\nc.thenar,A001,,,,\n"
    )
    return "enroll", "g.db", "a.png", "b.png", "c.thenar", "--labels", "people.csv"


def test_a_labels_file_gives_one_person_with_positions_resolutions_and_facts(run, people):
    assert run(*people).status == 0
    assert stored() == {
        "a.png": ("A001", 28, 500, {"name": "First", "hand": "left"}),
        "b.png": ("A001", 2, 375, {"name": "First", "hand": "right"}),
        "c.thenar": ("A001", 0, 500, {}),
    }
    assert run(*people, "--json").json["present"] == 3
    Path("people.csv").write_text(Path("people.csv").read_text().replace("First,L,28", "Second,L,27"))
    run(*people)
    assert stored()["a.png"] == ("A001", 27, 500, {"name": "Second", "hand": "left"})
    assert len(Gallery("g.db")) == 3


def test_options_serve_the_blank_cells_and_a_clash_is_told(run, people):
    done = run(*people, "--meta", "name=Nobody", "--meta", "county=north", "--position", "7", "--ppi", 500)
    assert stored()["b.png"] == ("A001", 2, 375, {"name": "First", "hand": "right", "county": "north"})
    assert stored()["c.thenar"] == ("A001", 7, 500, {"name": "Nobody", "county": "north"})
    for told in ("1 file took the ppi", "2 files took the position", "2 files took the name"):
        assert told in done.err
    assert "county" not in done.err


def test_an_identity_does_not_silence_the_labels(run, people):
    assert "both say whose" in run(*people, "--identity", "ann").err
    assert not Path("g.db").exists()


def test_a_gallery_with_an_identity_for_each_hand_is_joined_before_it_gains_a_third(run, people):
    run("enroll", "g.db", "a.png", "--identity", "A001_l")
    run("enroll", "g.db", "b.png", "--identity", "A001_r", "--ppi", 400)
    for left, hand in (("2 identities", "A001_l"), ("1 identity", "A001_r")):
        refused = run(*people)
        assert (refused.status, len(Gallery("g.db"))) == (2, 2)
        assert left in refused.err
        assert f"--join, such as '{hand}' to 'A001'" in refused.err
        run("gallery", "rename", "g.db", hand, "A001", "--join")
    assert run(*people).status == 0
    assert len(Gallery("g.db")) == 3
    assert [held[:3] for _, held in sorted(stored().items())] == [("A001", 28, 500), ("A001", 2, 375), ("A001", 0, 500)]


def test_a_slaps_position_leaves_its_fingers_their_own(run, data):
    slap = sorted((data / "slaps").glob("right-1.*"))[0]
    positions = {}
    for code in (13, 14):
        Path("slap.csv").write_text(f"path,identity,position\n{slap},{code},{code}\n")
        assert run("enroll", "g.db", slap, "--labels", "slap.csv").status == 0
        with Gallery("g.db") as gallery:
            positions[code] = [gallery.template(row.print).position for row in gallery.prints(str(code))]
    assert positions == {13: [13, 2, 3, 4, 5], 14: [14, 0, 0, 0, 0]}


@pytest.mark.parametrize(
    "inputs", [["in"], ["in/A002", "in/A003"], ["in/A002/x.thenar", "in/A002/palms", "in/A003/palms"]]
)
def test_subfolders_for_parts_are_their_persons(run, inputs):
    save("in/A002/x.thenar", "in/A002/palms/y.thenar", "in/A003/palms/Left hand/z.thenar")
    assert run("enroll", "g.db", *inputs, "--labels", "folder").status == 0
    assert owners() == {"x.thenar": "A002", "y.thenar": "A002", "z.thenar": "A003"}
    assert stored()["z.thenar"][3] == {"hand": "left"}


def test_two_runs_do_not_join_two_people_as_palms(run):
    save("A002/palms/y.thenar", "A003/palms/z.thenar")
    for person in ("A002", "A003"):
        run("enroll", "g.db", person, "--labels", "folder")
    assert owners() == {"y.thenar": "A002", "z.thenar": "A003"}


@pytest.mark.parametrize(
    ("files", "inputs"),
    [
        (["in/A002/x", "in/A002/inked/y"], ["in"]),
        (["in/A002/x", "in/A002/inked/y"], ["in/A002"]),
        (["in/A002/inked/x", "in/A003/inked/y"], ["in/A002", "in/A003"]),
        (["in/Hand/x", "in/Palm/y", "in/Smith/z"], ["in"]),
        (["in/Hand/x", "in/Palm/y", "in/Smith/z"], ["in/Hand", "in/Palm"]),
    ],
)
def test_folders_that_may_be_one_person_or_two_are_refused(run, files, inputs):
    save(*(f"{name}.thenar" for name in files))
    assert "cannot say whether" in run("enroll", "g.db", *inputs, "--labels", "folder").err
    assert not Path("g.db").exists()


def test_people_in_groups_and_with_names_like_parts_stay_apart(run):
    folders = ["north/ann", "north/bo", "south/ann", "Little", "Ring", "RL", "palm1", "palm2"]
    save(*(f"in/{folder}/{number}.thenar" for number, folder in enumerate(folders)))
    run("enroll", "g.db", "in", "--labels", "folder")
    assert sorted(owners().values()) == sorted(folders)


@pytest.mark.parametrize(
    ("inputs", "names"), [(["in"], "wxyz"), (["rows.csv"], "wxyz"), (["in/1/inked"], "y"), (["in/1/x.thenar"], "x")]
)
def test_a_row_that_names_a_folder_gives_its_prints(run, inputs, names):
    save("in/1/x.thenar", "in/1/inked/y.thenar", "in/2/z.thenar", "in/2/w.thenar")
    Path("rows.csv").write_text("path,identity,position,town\nin/1,ann,,Ely\nin\\2\\,bo,,\nin/1/x.thenar,ann,3,\n")
    assert run("enroll", "g.db", *inputs, "--labels", "rows.csv").status == 0
    ann, bo = ("ann", 0, 500, {"town": "Ely"}), ("bo", 0, 500, {})
    expected = {"x": ("ann", 3, 500, {"town": "Ely"}), "y": ann, "z": bo, "w": bo}
    assert stored() == {f"{name}.thenar": expected[name] for name in names}


@pytest.fixture
def records(run, patch):
    _, fields = type14(np.ascontiguousarray(patch[:300, :300]), 0, {2: 1, 3: 7})
    latent, known = (13, fields), type14(np.ascontiguousarray(patch[-300:, -300:]), 2)
    Path("both.an2").write_bytes(transaction(latent, known))
    Path("latent.an2").write_bytes(transaction(latent))


@pytest.mark.parametrize("options", [[], ["--no-mark"], ["--mark"], ["--position", "2"]])
def test_a_latent_beside_a_print_does_not_become_that_persons(run, records, options):
    done = run("enroll", "g.db", "both.an2", "--identity", "ann", *options, "--json")
    assert [held[:2] for held in stored().values()] == [("ann", 2)]
    (why,) = done.json["left_out"]
    assert (done.status, done.json["enrolled"]) == (0, 1)
    assert "print 1" in why and "it is a latent" in why and why in done.err


def test_a_print_beside_a_latent_does_not_become_an_unsolved_mark(run, records):
    done = run("enroll", "g.db", "both.an2", "--identity", "Case 1", "--unsolved")
    assert list(stored(unsolved=True)) == ["both.an2, print 1 (unknown)"]
    assert "known print" in done.err and "1 left out" in done.out


@pytest.mark.parametrize("chosen", [["latent.an2"], ["both.an2", "--print", 1]])
def test_a_latent_that_is_given_alone_is_enrolled_and_named_as_one(run, records, chosen):
    done = run("enroll", "g.db", *chosen, "--identity", "ann")
    assert list(owners().values()) == ["ann"]
    assert "this latent is now ann's" in done.err


def test_the_service_leaves_the_latent_out_too(records, tmp_path):
    with serving(tmp_path) as server, server.client() as client:
        done = client.post("/v1/identities/ann/prints", files={"print": Path("both.an2").read_bytes()}).json()
    assert done["enrolled"] == 1
    assert "it is a latent" in done["left_out"][0]
