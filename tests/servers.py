"""Running `thenar serve` as a user would."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

TOKEN, READ_TOKEN = "a-token-for-the-tests", "a-read-only-token-for-the-tests"
TOKENS = {"THENAR_TOKEN": TOKEN, "THENAR_READ_TOKEN": READ_TOKEN}


@dataclass
class Server:
    process: subprocess.Popen
    folder: Path
    url: str
    said: str  # until it was listening

    def client(self, token=TOKEN, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False, **options)

    def workers(self):
        """The folders in /proc of its child processes."""
        listed = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [Path("/proc", child) for children in listed for child in children.read_text().split()]

    def audit_log(self):
        return list(map(json.loads, (self.folder / "g.db.audit").read_text().splitlines()))

    @property
    def errors(self):
        return (self.folder / "errors.log").read_text()


@contextmanager
def serving(folder, *arguments, command=("serve", "g.db"), environment=TOKENS, first=""):
    """`first` is Python that runs before the command, to shorten its waits."""
    start = ["-c", f"{first}\nimport thenar.cli.app\nthenar.cli.app.main()"] if first else ["-m", "thenar"]
    own = {name: value for name, value in os.environ.items() if name not in TOKENS} | environment
    with (folder / "errors.log").open("w") as errors:
        words = [sys.executable, *start, *command, "--port", "0", *map(str, arguments)]
        process = subprocess.Popen(words, cwd=folder, env=own, stdout=subprocess.PIPE, stderr=errors, text=True)
    with process:
        try:
            said = ""
            while not (found := re.search(r"Serving .* at (\S+)/ ", said)):
                line = process.stdout.readline()
                assert line, (folder / "errors.log").read_text()
                said += line
            yield Server(process, folder, found[1], said)
        finally:
            process.kill()


@contextmanager
def uploading(server, path, files, length=None, held_back=1):
    """A request that has sent all but its last bytes. The function sends those, and gives the answer's first line."""
    request = httpx.Request("POST", server.url + path, files=files)
    body = request.read()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
    head += f"Content-Type: {request.headers['content-type']}\r\nContent-Length: {length or len(body)}\r\n\r\n"
    sent = len(body) - held_back
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=60) as connection:
        connection.sendall(head.encode() + body[:sent])

        def finish():
            if not length:
                connection.sendall(body[sent:])
            return connection.makefile().readline().strip()

        finish.connection = connection
        yield finish


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def wait_until_queued(client, count):
    wait_until(lambda: f"thenar_queued_requests {count}.0" in client.get("/metrics").text)
