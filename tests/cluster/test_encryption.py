"""Prints leave this machine only under TLS, unless the user says otherwise. No test here opens a connection."""

from types import SimpleNamespace

import pytest
from random_minutiae import pair

from thenar import Gallery, ThenarError

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

COMMANDS = [
    ["search", "g.db", "a.thenar"],
    ["enroll", "g.db", "a.thenar"],
    ["extract", "a.thenar", "-o", "out"],
    ["evaluate", "."],
    ["gallery", "remove", "g.db", "ann"],
]


@pytest.fixture
def dialled(run, monkeypatch):
    """The addresses that a client was asked to reach."""
    addresses = []

    def client(address, **_):
        addresses.append(address)
        raise OSError("nobody is there")

    monkeypatch.setattr(distributed, "Client", client)
    pair(0, 30)[0].save("a.thenar")
    return addresses


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_every_command_refuses_another_machine_without_tls_or_the_flag(run, dialled, command):
    refused = run(*command, "--scheduler", "tcp://192.0.2.1:8786")
    assert (refused.status, "--unencrypted" in refused.err, dialled) == (2, True, [])
    run(*command, "--scheduler", "tcp://192.0.2.1:8786", "--unencrypted")
    assert dialled == ["tcp://192.0.2.1:8786"]


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("scheduler.invalid:8786", False),
        ("ws://192.0.2.1:8786", False),
        ("tcp://127.0.0.1.invalid:8786", False),
        ("tcp://:8786", False),
        ("tls://192.0.2.1:8786", True),
        ("tcp://[::1]:8786", True),
        ("localhost:8786", True),
    ],
)
def test_only_tls_and_loopback_need_no_flag(run, dialled, address, allowed):
    run(*COMMANDS[0], "--scheduler", address)
    assert bool(dialled) == allowed


def test_a_gallery_refuses_a_client_whose_workers_are_reached_in_the_clear(tmp_path):
    scheduler = SimpleNamespace(address="tcp://127.0.0.1:8786")
    client = SimpleNamespace(scheduler=scheduler, nthreads=lambda: {"tcp://192.0.2.1:4000": 1})
    with pytest.raises(ThenarError, match="in the clear"):
        Gallery(tmp_path / "g.db", client=client)
    assert len(Gallery(tmp_path / "g.db", client=client, unencrypted=True)) == 0
