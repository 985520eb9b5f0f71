"""The routes give what the commands give."""

import json
import shutil
from pathlib import Path
from urllib.parse import quote

import httpx
import numpy as np
import pytest
from manual import run_shell, shell_blocks
from PIL import Image
from random_minutiae import pair
from released import answers_0_3
from servers import TOKEN

import thenar
from thenar.formats.images import encode_png


@pytest.fixture(scope="module")
def image(patch):
    return "patch.png", encode_png(patch)


def test_answers_equal_the_commands_to_the_bit(server, client, probe, image, patch, run):
    other = "other.png", encode_png(np.ascontiguousarray(patch[40:, 30:]))
    for name, content in (probe, image, other):
        Path(name).write_bytes(content)
    gallery = server.folder / "g.db"
    compared = client.post("/v1/compare", files={"a": image, "b": other}, data={"mark": "true"}).json()
    assert compared["match"]
    assert compared == run("compare", "patch.png", "other.png", "--mark", "--json").json
    assert client.post("/v1/inspect", files={"print": image}).json() == run("inspect", "patch.png", "--json").json
    assert client.post("/v1/extract", files={"print": image}).content == thenar.extract("patch.png").to_bytes()

    searched = client.post("/v1/search?top=1", files={"probe": probe}, data={"where": ["who=ann", "who=bob"]}).json()
    assert searched["candidates"][0]["identity"] == "ann"
    assert searched == run("search", gallery, probe[0], "--top", 1, "--json").json
    verified = client.post("/v1/identities/ann/verify", files={"probe": probe}).json()
    assert verified == run("verify", gallery, "ann", probe[0], "--json").json
    assert client.get("/v1/identities").json() == run("gallery", "list", gallery, "--json").json
    assert client.get("/v1/identities/bob").json() == run("gallery", "list", gallery, "bob", "--json").json


def test_hints_count_as_in_the_library(client):
    known, found = pair(0, 80)
    mark = "mark.thenar", found.as_mark().to_bytes()
    for orientation in ("0", "120,10"):
        expected = thenar.compare(found.as_mark().with_orientation(orientation).with_position(2), known).score
        assert expected != thenar.compare(found.as_mark(), known).score
        hints = {"orientation": orientation, "position": "right index"}
        assert client.post("/v1/identities/ann/verify", files={"probe": mark}, data=hints).json()["score"] == expected
    assert client.post("/v1/search", files={"probe": mark}, data={"orientation": "up"}).is_client_error


@pytest.mark.parametrize("name", ["a/b", "a/prints", "Zoë <i>", "50% ?#", "'; DROP TABLE prints; --"])
def test_any_name_is_enrolled_listed_and_erased(client, name):
    path = f"/v1/identities/{quote(name, safe='')}"
    files = {"print": ("C:\\scans\\../own.thenar", pair(5, 80)[0].to_bytes())}
    assert client.post(f"{path}/prints", files=files).json()["enrolled"] == 1
    (listed,) = client.get(path).json()["identities"]
    assert (listed["identity"], listed["details"][0]["name"]) == (name, "own.thenar")
    assert client.delete(path).json() == {"removed": 1}
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("path", "content", "fields", "status", "kind"),
    [
        ("/v1/inspect", b"nonsense", {}, 422, "unreadable"),
        ("/v1/identities/eve/prints", b"nonsense", {}, 422, "unreadable"),
        ("/v1/extract", encode_png(np.full((300, 300), 255, np.uint8)), {}, 422, "no_ridges"),
        ("/v1/extract", b"raw", {"size": "90000x90000"}, 413, "over_limit"),
        ("/v1/extract", b"", {"ppi": "many"}, 400, "invalid"),
        ("/v1/extract", b"", {"wher": "a=b"}, 400, "invalid"),
        ("/v1/extract", pair(0, 20)[0].to_bytes(), {"deleted": "20"}, 400, "invalid"),
        ("/v1/nothing", b"", {}, 404, "not_found"),
        ("/v1/identities", b"", {}, 405, "wrong_method"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_failure_has_its_status_and_kind(client, path, content, fields, status, kind):
    answer = client.post(path, files={"print": ("scan", content)}, data=fields)
    assert (answer.status_code, answer.json()["error"]["kind"]) == (status, kind)


def test_a_message_names_fields_and_not_the_servers_folder(server, client, probe):
    unknown = client.post("/v1/identities/eve/verify", files={"probe": probe})
    assert (unknown.status_code, unknown.json()["error"]["message"][:6]) == (404, "g.db: ")
    assert (
        'the field "size"'
        in client.post("/v1/extract", files={"print": ("x", b"\1" * 9999)}).json()["error"]["message"]
    )


def test_markup_changes_the_template_and_survives_as_efs(client, image):
    fields = {"mark": "true", "region": "50,60 450,60 450,400 50,400"}
    before = thenar.Template.from_bytes(client.post("/v1/extract", files={"print": image}, data=fields).content)
    fields |= {"deleted": "0 2", "added": "200,210,1.5"}
    after = thenar.Template.from_bytes(client.post("/v1/extract", files={"print": image}, data=fields).content)
    assert np.allclose(after.minutiae, [*np.delete(before.minutiae, [0, 2], 0), (200, 210, 1.5)], atol=0.01)
    assert (after.extracted, after.mark, after.waves is not None) == (True, True, True)

    for checked in (False, True):
        efs = client.post(
            "/v1/convert", files={"print": image}, data=fields | {"to": "efs", "checked": checked}
        ).content
        read = thenar.extract(efs)
        assert (len(read), read.extractor == ("examiner", 0)) == (len(after), checked)
    assert b"\x1f254,305-2286,305-2286,2032-254,2032" in efs


def test_an_image_that_cannot_be_read_can_still_be_seen(client):
    files = {"print": ("blank", encode_png(np.full((300, 300), 255, np.uint8)))}
    seen = client.post("/v1/view", files=files).json()
    assert (seen["error"]["kind"], seen["has_image"]) == ("no_ridges", True)
    assert client.post("/v1/pixels", files=files).content.endswith(b"\xff" * 300 * 300)


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_manuals_curl_lines(server, impressions, tmp_path):
    for name, impression in zip(("first.png", "second.png"), impressions, strict=True):
        Image.fromarray(impression.image).save(tmp_path / name, compress_level=1)
    (block,) = shell_blocks("service.md")
    said = run_shell(block, tmp_path, URL=server.url, THENAR_TOKEN=TOKEN)
    compared, enrolled, searched, verified, removed = json.loads("[" + said.replace("}{", "},{") + "]")
    assert (compared["match"], enrolled["enrolled"], removed) == (True, 1, {"removed": 1})
    assert (searched["searched"], searched["candidates"][0]["identity"]) == (1, "subject-17")
    assert compared["score"] == searched["candidates"][0]["score"] == verified["score"]


@pytest.mark.parametrize("outlined_by", ["deleting", "region"])
def test_two_outlines_of_a_file_with_its_own_minutiae_are_two_marks(client, tmp_path, outlined_by):
    image = answers_0_3.FOLDER / "export" / "3.jpg"
    both = thenar.extract(image, mark=True)
    thenar.export(both, tmp_path / "lift.an2", "efs", image=image)
    files = {"print": ("lift.an2", (tmp_path / "lift.an2").read_bytes())}
    route = f"/v1/identities/case by {outlined_by}"
    for left in (0, 320):
        outside = np.flatnonzero((both.minutiae[:, 0] < left) | (both.minutiae[:, 0] > left + 319))
        outline = {"region": f"{left},0 {left + 319},0 {left + 319},319 {left},319", "own_minutiae": True}
        markup = outline if outlined_by == "region" else {"deleted": " ".join(map(str, outside))}
        marked = thenar.Template.from_bytes(client.post("/v1/extract", files=files, data=markup).content)
        assert marked.minutiae[:, :2].tolist() == np.delete(both.minutiae[:, :2], outside, 0).tolist()
        filed = client.post(f"{route}/prints", files=files, data=markup | {"unsolved": True}).json()
        assert (filed["enrolled"], filed["replaced"]) == (1, 0)
    assert client.delete(route).json()["removed"] == 2


def test_a_files_name_that_is_not_unicode_is_listed(server, client):
    thenar.Gallery(server.folder / "g.db").enroll("latin", pair(9, 80)[0], name="M\udcfcller.png")
    answer = httpx.get(f"{server.url}/v1/identities/latin", headers=client.headers, trust_env=False)
    assert answer.json()["identities"][0]["details"][0]["name"] == "M\udcfcller.png"
    assert client.delete("/v1/identities/latin").json() == {"removed": 1}


def test_a_threshold_of_nothing_is_refused(client, probe):
    answer = client.post("/v1/compare", files={"a": probe, "b": probe}, data={"threshold": 0})
    assert (answer.status_code, "above 0" in answer.json()["error"]["message"]) == (400, True)


def test_an_identity_that_looks_like_a_remedy_stays_as_it_is(client):
    message = client.delete("/v1/identities/`ppi=`").json()["error"]["message"]
    assert message.endswith("nobody is enrolled as '`ppi=`'; GET /v1/identities shows who is")
