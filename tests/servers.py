"""Running `thenar serve` as a user would."""

import os
import re
import subprocess
import sys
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

    @property
    def errors(self):
        return (self.folder / "errors.log").read_text()


@contextmanager
def serving(folder, *arguments, command=("serve", "g.db"), environment=TOKENS):
    own = {name: value for name, value in os.environ.items() if name not in TOKENS} | environment
    with (folder / "errors.log").open("w") as errors:
        words = [sys.executable, "-m", "thenar", *command, "--port", "0", *map(str, arguments)]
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
