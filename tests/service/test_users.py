"""Named users, their roles, and what the audit log says of whom."""

import datetime
import hashlib
import stat
import sys

import pytest
from random_minutiae import pair
from servers import READ_TOKEN, serving

from thenar import Gallery
from thenar.gallery.users import ROLES
from thenar.service.audit import MOST_REFUSALS

NAME = "Annabel Erasable"
KNOWN, FOUND = (template.to_bytes() for template in pair(0, 80))


def fields(**values):
    return {name: (None, str(value)) for name, value in values.items()}


def test_a_token_is_shown_once_and_stored_hashed(run, tmp_path):
    path = tmp_path / "g.db"
    added = run("user", "add", path, "Zoë  Lee", "--role", "examiner", "--json").json
    assert (added["name"], len(added["token"]) > 40) == ("Zoë Lee", True)
    assert added["token"].encode() not in path.read_bytes()
    for name in ("zoë lee", " ", "a\x1bb"):
        assert run("user", "add", path, name, "--role", "reader").status == 2
    Gallery(path).compact()
    Gallery(path).backup(tmp_path / "copy.db")
    assert run("user", "list", tmp_path / "copy.db", "--json").json == {
        "users": [{"name": "Zoë Lee", "role": "examiner"}]
    }
    assert [run("user", "remove", path, "Zoë Lee").status for _ in range(2)] == [0, 2]


def test_each_role_may_do_its_own_work_under_its_own_name(tmp_path):
    gallery = Gallery(tmp_path / "g.db")
    tokens = {role: gallery.users.add(f"the {role}", role)[1] for role in ROLES}
    with serving(tmp_path, environment={}) as server:
        reader, examiner, registrar = clients = [server.client(token) for token in tokens.values()]

        def statuses(method, path, files=None):
            return [client.request(method, f"/v1/{path}", files=files).status_code for client in clients]

        assert statuses("POST", "identities/ann/prints", {"print": KNOWN}) == [403, 403, 200]
        assert statuses("POST", "search", {"probe": FOUND}) == [200, 200, 200]
        assert statuses("POST", "cases/c/marks", {"print": FOUND}) == [403, 200, 200]
        conclusion = fields(mark=2, print=1, conclusion="identification")
        assert statuses("POST", "cases/c/conclusions", conclusion) == [403, 200, 200]
        assert examiner.post("/v1/cases/c/conclusions", files=conclusion | fields(by="another")).status_code == 403
        assert examiner.post("/v1/cases/c/conclusions", files=conclusion | fields(blind=1)).status_code == 400
        concluded = reader.get("/v1/cases/c").json()["conclusions"]
        assert [one["by"] for one in concluded] == ["the examiner", "the registrar"]
        assert statuses("DELETE", "identities/ann") == [403, 403, 200]
        assert {line["user"] for line in server.audit_log()} == {f"the {role}" for role in ROLES}

        gallery.users.remove("the registrar")
        assert registrar.get("/v1/status").status_code == 401
        server.process.terminate()
        assert "Token" not in server.process.stdout.read()


def test_the_log_follows_a_person_until_they_are_erased_and_never_names_them(tmp_path, run):
    path = tmp_path / "g.db"
    with serving(tmp_path) as server, server.client() as client, server.client(READ_TOKEN) as reader:
        client.post(
            f"/v1/identities/{NAME}/prints", files={"print": (f"{NAME}.thenar", KNOWN)}, data={"meta": f"a={NAME}"}
        )
        reader.post(f"/v1/identities/{NAME}/verify?token={READ_TOKEN}", files={"probe": FOUND})
        reader.post(f"/v1/identities/{NAME}/verify", files={"probe": FOUND})
        reader.post("/v1/search", files={"probe": (NAME, FOUND)}, data={"case": "2027/14"})
        reader.get(f"/v1/cases/{NAME}")
        reader.delete(f"/v1/identities/{NAME}")
        before, enrolled, _, verified, searched, *_ = server.audit_log()
        assert (before["action"], before["status"], enrolled["details"]) == ("enroll", None, {"subject": [1]})
        assert datetime.datetime.fromisoformat(searched.pop("time")).tzinfo
        outcome = {"probes": [hashlib.sha256(FOUND).hexdigest()], "decision": "match", "candidates": [1]}
        assert verified["details"] == outcome | {"subject": [1]}
        caller = {"client": "127.0.0.1", "token": "read-only", "user": None}
        assert searched == caller | {"action": "search", "details": outcome | {"case": "2027/14"}, "status": 200}

        for old, new in ((NAME, "between"), ("between", NAME)):
            Gallery(path).rename(old, new)
        Gallery(path).compact()
        assert run("gallery", "whose", path, 1, "--json").json["identity"] == NAME
        client.delete(f"/v1/identities/{NAME}")
        assert server.audit_log()[-1]["details"] == {"subject": [3]}
        assert "erased" in run("gallery", "whose", path, 1).err
    log = tmp_path / "g.db.audit"
    assert "Erasable" not in log.read_text() + server.errors
    assert "for-the-tests" not in log.read_text() + server.errors + server.said
    assert sys.platform == "win32" or stat.S_IMODE(log.stat().st_mode) == 0o600


def test_refused_requests_leave_few_and_short_lines(tmp_path):
    with serving(tmp_path) as server, server.client(None) as stranger, server.client() as client:
        for _ in range(200):
            assert stranger.get("/v1/identities/" + "é" * 1000).status_code == 401
        client.get("/v1/status")
        assert server.audit_log()[-1]["status"] == 200
    lines = (tmp_path / "g.db.audit").read_text().splitlines()
    assert MOST_REFUSALS < len(lines) <= 2 * MOST_REFUSALS + 1  # a minute may have ended
    assert max(map(len, lines)) < 250


@pytest.mark.parametrize(("proxy", "logged"), [("127.0.0.0/8", "192.0.2.7"), ("192.0.2.1", "127.0.0.1")])
def test_only_a_trusted_proxy_names_the_client(tmp_path, proxy, logged):
    with serving(tmp_path, "--trusted-proxy", proxy) as server, server.client() as client:
        client.get("/v1/status", headers={"X-Forwarded-For": "192.0.2.7"})
        assert server.audit_log()[-1]["client"] == logged
        by_address = {"Host": "192.0.2.9:8420"}
        assert [client.get(path, headers=by_address).status_code for path in ("/healthz", "/")] == [200, 400]
