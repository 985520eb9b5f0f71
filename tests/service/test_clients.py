"""Programs that others would write: one generated from the OpenAPI description, and the Java example."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from random_minutiae import pair
from servers import TOKEN

import thenar

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
EXAMPLE = Path(__file__).parents[2] / "examples" / "Search.java"


@needs_java
def test_a_generated_client_enrols_searches_and_pages(server, client, tmp_path, monkeypatch):
    (tmp_path / "openapi.json").write_text(client.get("/openapi.json").text)
    options = ["-i", "openapi.json", "-g", "python", "--package-name", "generated"]
    generator = Path(sys.executable).with_name("openapi-generator-cli")
    subprocess.run([generator, "generate", *options], cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.syspath_prepend(tmp_path)
    generated = importlib.import_module("generated")
    api = generated.DefaultApi(generated.ApiClient(generated.Configuration(server.url, access_token=TOKEN)))

    known, found = pair(7, 80)
    assert api.enroll("cy", var_print=("cy.thenar", known.to_bytes())).enrolled == 1
    best = api.search(probe=[("probe.thenar", found.to_bytes())], top=1).candidates[0]
    assert (best.identity, best.score) == ("cy", thenar.compare(found, known).score)
    first = api.list_identities(limit=2)
    last = api.list_identities(limit=2, after=first.next)
    assert ([one.identity for one in first.identities + last.identities], last.next) == (["ann", "bob", "cy"], None)
    assert api.remove("cy").removed == 1
    with pytest.raises(generated.ApiException) as refusal:
        api.remove("cy")
    assert refusal.value.data.error.kind == "not_found"


@needs_java
def test_the_java_example(server, client, probe, tmp_path):
    (tmp_path / "probe.thenar").write_bytes(probe[1])
    words = ["java", EXAMPLE, server.url, tmp_path / "probe.thenar"]
    done = subprocess.run(words, env=os.environ | {"THENAR_TOKEN": TOKEN}, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (
        0,
        client.post("/v1/search", files={"probe": ("probe", probe[1])}).text,
    )


def test_pages_hold_each_name_once_and_in_order(client):
    names = ["Zed", "case 10", "case 2", "é"]
    for seed, name in enumerate(names * 2):
        client.post(f"/v1/cases/{name}/marks", files={"print": pair(20 + seed, 40)[0].to_bytes()}).raise_for_status()
    for path, key, query in (("cases", "cases", {}), ("identities", "identities", {"unsolved": True})):
        pages = [client.get(f"/v1/{path}", params=query | {"limit": 2}).json()]
        pages.append(client.get(f"/v1/{path}", params=query | {"limit": 2, "after": pages[0]["next"]}).json())
        assert "next" not in pages[1]
        assert pages[0][key] + pages[1][key] == client.get(f"/v1/{path}", params=query).json()[key]
        assert len(pages[1][key]) == 2
