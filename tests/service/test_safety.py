"""The service is safe as it starts by default."""

import datetime
import http.client
import ipaddress
import re
import socket
import ssl
import sys
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from random_minutiae import pair
from servers import READ_TOKEN, TOKEN, TOKENS, serving, uploading

from thenar import Gallery

PUBLIC = ("/", "/healthz", "/page/main.js")


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1], TOKEN + "x"])
def test_every_route_but_the_page_and_health_needs_the_token(server, client, token):
    paths = client.get("/openapi.json").json()["paths"]
    routes = [(method, re.sub("{.*}", "1", path)) for path in paths for method in paths[path] if path not in PUBLIC]
    assert len(routes) > 12
    with server.client(token) as stranger:
        for method, path in [*routes, ("get", "/openapi.json"), ("get", f"/metrics?token={TOKEN}")]:
            assert stranger.request(method, path).status_code == 401, path
        assert [stranger.get(path).status_code for path in PUBLIC] == [200] * 3


def test_the_read_only_token_searches_and_changes_nothing(server, probe):
    with server.client(READ_TOKEN) as reader:
        assert reader.post("/v1/search", files={"probe": probe}).json()["match"]
        assert reader.post("/v1/identities/eve/prints", files={"print": probe}).status_code == 403
        assert reader.delete("/v1/identities/ann").status_code == 403
    assert len(Gallery(server.folder / "g.db")) == 2


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1", "Origin": "http://[::1]:1"}, 200),
        ({"Host": "rebound.example"}, 400),
        ({"Host": "localhost.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers, status):
    for path in ("/", "/v1/identities"):
        answer = client.get(path, headers=headers)
        assert answer.status_code == status
        assert answer.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
        assert "access-control-allow-origin" not in answer.headers


def test_no_field_names_a_file(server, client, probe, patch):
    (server.folder / "there.thenar").write_bytes(probe[1])
    for fields in ({"probe": "there.thenar"}, {"region": "there.thenar"}, {"calibration": "there.thenar"}):
        files = {"probe": probe} | {name: (None, value) for name, value in fields.items()}
        assert client.post("/v1/search", files=files).status_code == 400


def test_names_that_are_not_utf_8_cannot_become_one(client, probe):
    assert client.post("/v1/identities/M%FCller/prints", files={"print": probe}).status_code == 400


def test_an_upload_over_the_limit_is_refused_before_it_is_read(server, probe):
    with uploading(server, "/v1/search", {"probe": probe}, length=2 << 30) as finish:
        assert finish().startswith("HTTP/1.1 413")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_large_upload_stays_in_memory(server, client):
    with uploading(server, "/v1/inspect", {"print": ("large", bytes(20 << 20))}) as finish:
        client.get("/healthz")  # by when it has read what was sent
        opened = [str(link.readlink()) for link in Path(f"/proc/{server.process.pid}/fd").iterdir()]
        assert [name for name in opened if name.startswith("/") and "(deleted)" in name and "errors" not in name] == []
        assert finish().startswith("HTTP/1.1 422")


def test_tokens_are_made_if_none_is_given_and_an_answered_enrolment_survives_a_kill(tmp_path):
    with serving(tmp_path, environment={}) as server:
        assert server.said.startswith("There was no gallery at g.db, so a new one was created.")
        assert server.url.startswith("http://127.0.0.1:")
        full, read_only = (server.process.stdout.readline().split()[-1] for _ in range(2))
        assert len(full) > 40
        with server.client(read_only) as reader, server.client(full) as client:
            assert reader.get("/v1/status").json()["token"] == "read-only"
            for seed in range(5):
                client.post(f"/v1/identities/{seed}/prints", files={"print": pair(seed, 50)[0].to_bytes()})
        server.process.kill()
    gallery = Gallery(tmp_path / "g.db")
    assert (len(gallery), gallery.check()) == (5, [])


@pytest.mark.parametrize(
    ("arguments", "tokens", "words"),
    [
        (["--host", "0.0.0.0"], TOKENS, "--behind-proxy"),
        (["--host", ""], TOKENS, "--behind-proxy"),
        (["--behind-proxy"], {"THENAR_TOKEN": "short"}, "could be guessed"),
        ([], dict.fromkeys(TOKENS, TOKEN), "are the same"),
        (["--certificate", "gone.pem"], TOKENS, "cannot be used"),
        (["--audit-log", "g.db"], TOKENS, "the gallery's own file"),
    ],
)
def test_an_unsafe_start_is_refused(run, monkeypatch, arguments, tokens, words):
    for name, token in tokens.items():
        monkeypatch.setenv(name, token)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it began to listen"))
    outcome = run("serve", "g.db", *arguments)
    assert (outcome.status, words in outcome.err, Path("g.db").exists()) == (2, True, False)


def test_no_change_is_made_without_the_audit_log(tmp_path, probe):
    with serving(tmp_path) as server, server.client() as client:
        (tmp_path / "g.db.audit").unlink()
        (tmp_path / "g.db.audit").mkdir()
        assert (
            "audit log" in client.post("/v1/identities/ann/prints", files={"print": probe}).json()["error"]["message"]
        )
        assert client.get("/v1/identities").json() == {"identities": []}


def test_no_field_is_dropped_in_silence(server, client, probe):
    assert client.request("DELETE", "/v1/identities/bob", files={"prints": (None, "99")}).status_code == 404
    assert client.request("DELETE", "/v1/identities/bob", json={"prints": [99]}).status_code == 400
    whole = client.build_request("POST", "/v1/search", files={"probe": probe, "where": (None, "who=bob")})
    cut_short = whole.read().rpartition(b"\r\n--")[0]
    assert (
        client.post(
            "/v1/search", content=cut_short, headers={"Content-Type": whole.headers["content-type"]}
        ).status_code
        == 400
    )
    assert len(Gallery(server.folder / "g.db")) == 2


@pytest.mark.parametrize(
    ("query", "fields", "words"),
    [
        ("", {"top": ["1", "2"]}, "'top' is given twice"),
        ("?top=1", {"top": "2"}, "'top' is given twice"),
        ("?wher=who=bob", {}, "'wher' is wrong"),
        ("", {"wher": ""}, "'wher' is wrong"),
        ("", {"threshold": ""}, "'threshold' is empty"),
        ("", {"where": ""}, "has no value"),
        ("", {"reader": "mine.onnx"}, "'reader' is wrong"),
        ("", {"registration": "."}, "'registration' is wrong"),
    ],
)
def test_a_repeated_unknown_or_empty_field_is_refused(client, probe, query, fields, words):
    answer = client.post(f"/v1/search{query}", files={"probe": probe}, data=fields)
    assert (answer.status_code, words in answer.json()["error"]["message"]) == (400, True)


def test_the_query_and_the_body_both_count(client, probe):
    assert client.post("/v1/search?where=who=ann", files={"probe": probe}).json()["match"]
    assert not client.post("/v1/search?where=who=bob", files={"probe": probe}).json()["match"]
    for path in ("/v1/identities?unsolve=true", "/v1/status?unsolved=true", "/v1/identities?unsolved=1&unsolved=0"):
        assert client.get(path).status_code == 400
    assert client.delete("/v1/identities/bob?prints=").status_code == 400
    assert client.request("DELETE", "/v1/identities/bob", files={"prints": ("2", b"")}).status_code == 400


def test_metrics_count_requests_and_prints(client):
    def values():
        families = text_string_to_metric_families(client.get("/metrics").text)
        return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}

    client.get("/v1/status")
    before = values()
    client.get("/v1/status")
    after = values()
    assert after["thenar_requests_total", "status", "200"] == before["thenar_requests_total", "status", "200"] + 1
    assert after["thenar_request_seconds_total", "status"] > before["thenar_request_seconds_total", "status"]
    assert after["thenar_prints",] == 2


def test_a_client_that_closes_its_connection_learns_why_it_was_refused(server):
    connection = http.client.HTTPConnection("127.0.0.1", httpx.URL(server.url).port)
    connection.request("POST", "/v1/search", bytes(20 << 20), {"Connection": "close"})
    assert connection.getresponse().status == 401


def test_tls(tmp_path):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=test")
    now = datetime.datetime.now(datetime.UTC)
    day = datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day).add_extension(
        address, False
    )
    pem = serialization.Encoding.PEM
    (tmp_path / "own.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "own.key").write_bytes(secret)

    trust = ssl.create_default_context(cafile=tmp_path / "own.pem")
    arguments = "--certificate", "own.pem", "--key", "own.key", "--allow-host", "Palms.example"
    with serving(tmp_path, *arguments) as server, server.client(verify=trust) as client:
        assert server.url.startswith("https://")
        assert client.get("/v1/identities", headers={"Host": "palms.example"}).json() == {"identities": []}
