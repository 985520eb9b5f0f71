"""Nothing leaves the machine or stays in the home folder. Each program runs, traced, in a network namespace."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest
from PIL import Image

UNSHARE = ["unshare", "--map-root-user", "--net"]
LOOPBACK_UP = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
STRACE = ["strace", "-f", "--seccomp-bpf", "-qq", "--trace=connect,bind,sendto,sendmsg,sendmmsg"]
INTERNET_ADDRESS = re.compile(r'sa_family=AF_INET6?, sin6?_port=htons\((\d+)\)[^"]*"([^"]*)"')
DNS_PORT = "53"
PRELUDE = """
def command(*arguments):
    from thenar.cli.app import main
    try:
        main(list(arguments))
    except SystemExit as stopped:
        assert stopped.code == 0, arguments
"""


@dataclass
class Traces:
    addresses: set[str]  # that any process connected to, sent to or listened on; "dns" for a look-up
    files: list[str]  # left in the home and temporary folders


@pytest.fixture
def isolated(tmp_path):
    if not all(map(shutil.which, ("unshare", "ip", "strace"))):
        pytest.skip("needs Linux, with unshare, ip and strace")
    if subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("this system does not let a user make a network namespace")
    home, log = tmp_path / "home", tmp_path / "calls.log"
    (home / "tmp").mkdir(parents=True)
    # Nothing is inherited: this process has turned telemetry off, and the child must do so itself.
    environment = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home / "tmp", "OMP_NUM_THREADS": "1"}

    def trace(code):
        command = [*UNSHARE, *LOOPBACK_UP, *STRACE, "-o", log, sys.executable, "-c", PRELUDE + code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        addresses = {"dns" if port == DNS_PORT else host for port, host in INTERNET_ADDRESS.findall(log.read_text())}
        return Traces(addresses, [str(path.relative_to(home)) for path in home.rglob("*") if path.is_file()])

    return trace


@pytest.fixture
def palm_file(impressions, tmp_path):
    Image.fromarray(impressions[0].image).save(tmp_path / "palm.bmp", dpi=(500, 500))


def needs(*modules):
    return pytest.mark.skipif(not all(map(importlib.util.find_spec, modules)), reason=f"needs {', '.join(modules)}")


def test_the_trace_sees_a_childs_sockets_and_files(isolated):
    child = "import pathlib, socket; socket.create_server(('127.0.0.1', 0)); (pathlib.Path.home() / 'id').touch()"
    traces = isolated(f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}], check=True)")
    assert traces == Traces({"127.0.0.1"}, ["id"])


def test_a_palm_is_extracted_and_searched_without_a_trace(isolated, palm_file):
    code = """
import time
import thenar
import onnxruntime  # as a program with networks of its own would
loaded = time.monotonic()
assert thenar.extract("palm.bmp").pose
command("enroll", "g.db", "palm.bmp")
command("search", "g.db", "palm.bmp")
time.sleep(max(loaded + 11 - time.monotonic(), 0))  # the first upload would come 9 s after the import
"""
    assert isolated(code) == Traces(set(), [])


def test_events_are_turned_off_in_a_program_that_imported_onnx_runtime_first(isolated):
    """Its import has saved an id and queued a report by then, which nothing can undo."""
    code = """
from unittest import mock
import onnxruntime
from thenar.extraction.registration.registrar import load_registrar

spy = mock.Mock(wraps=onnxruntime)
with mock.patch.dict("sys.modules", onnxruntime=spy):
    load_registrar()
calls = [name for name, _, _ in spy.mock_calls]
assert calls.index("disable_telemetry_events") < calls.index("InferenceSession")
"""
    isolated(code)


@needs("wsq")
def test_the_wsq_helper_leaves_no_trace(isolated, patch, tmp_path):
    importlib.import_module("wsq")  # registers the format with Pillow
    Image.fromarray(patch).save(tmp_path / "patch.wsq", "WSQ")
    assert isolated("command('extract', 'patch.wsq', '-o', 'out')") == Traces(set(), [])


@needs("matplotlib")
def test_a_report_leaves_only_matplotlibs_list_of_fonts(isolated, patch, tmp_path):
    (tmp_path / "set").mkdir()
    for name, image in {"a_1": patch[:300], "a_2": patch[60:360], "b_1": patch[::-1][:300]}.items():
        Image.fromarray(image).save(tmp_path / "set" / f"{name}.png")
    traces = isolated("command('evaluate', 'set', '--report', 'report.html')")
    assert traces.addresses == set()
    assert [name for name in traces.files if not re.match(r"\.cache/(matplotlib/fontlist|fontconfig/)", name)] == []


@needs("torch", "onnx", "onnxscript")
def test_training_leaves_no_trace(isolated):
    code = """
from thenar.training import registration
registration.BATCH = 2
command("train", "registration", "--palms", "1", "--steps", "20")
"""
    assert isolated(code) == Traces(set(), [])


@needs("distributed")
def test_a_cluster_started_as_the_manual_says_keeps_to_its_own_address(isolated, palm_file):
    code = """
import os, subprocess, sys
from distributed import Client

os.environ["DASK_TEMPORARY_DIRECTORY"] = "scratch"
dask = [sys.executable, "-m", "dask"]
address = "tcp://127.0.0.1:8786"
private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
scheduler = subprocess.Popen([*dask, "scheduler", *private])
worker = subprocess.Popen([*dask, "worker", address, *private, "--nthreads", "1"])
try:
    with Client(address, timeout=120) as client:
        client.wait_for_workers(1, timeout=120)
    command("enroll", "g.db", "palm.bmp", "--scheduler", address)
    command("search", "g.db", "palm.bmp", "--scheduler", address)
finally:
    for process in (worker, scheduler):
        process.terminate()
        process.wait()
"""
    assert isolated(code) == Traces({"127.0.0.1"}, [])
