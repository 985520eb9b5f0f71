import pytest
from contract import check_answer
from random_minutiae import pair
from servers import serving


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With ann and bob enrolled."""
    with serving(tmp_path_factory.mktemp("service")) as server:
        with server.client() as client:
            for seed, name in enumerate(("ann", "bob")):
                files = {"print": (f"{name}.thenar", pair(seed, 80)[0].to_bytes())}
                client.post(
                    f"/v1/identities/{name}/prints", files=files, data={"meta": f"who={name}"}
                ).raise_for_status()
        yield server
        assert "Traceback" not in server.errors


@pytest.fixture
def client(server):
    with server.client(event_hooks={"response": [check_answer]}) as client:
        yield client


@pytest.fixture(scope="session")
def probe():
    """Of ann, as httpx takes a file."""
    return "probe.thenar", pair(0, 80)[1].to_bytes()
