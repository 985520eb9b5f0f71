"""Thenar takes only its share of a machine."""

import os
import shlex
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)

SHARE = "from thenar import _core; print(_core.available_threads(), _core.available_memory())"
PINNED = """
import os, threading, thenar
from random_minutiae import pair
def work():
    thenar.score_matrix(pair(0, 50), pair(1, 50), workers=2)
    print(len(os.sched_getaffinity(0)))
work()
threading.Thread(target=work).start()
"""
# The files of a control group, as a container sees them.
GROUPS = {
    "version 2": ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000", "a/b/memory.max": 2**30}),
    "version 1": (
        "4:memory:/docker/x\n1:cpu,cpuacct:/docker/x",
        {"cpu/cpu.cfs_quota_us": 100000, "cpu/cpu.cfs_period_us": 100000, "memory/memory.limit_in_bytes": 2**30},
    ),
}


def printed(script, **variables):
    environment = os.environ | variables | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run(
        [sys.executable, "-c", script], env=environment, check=True, capture_output=True
    ).stdout.split()


def test_omp_num_threads_is_honoured():
    assert printed(SHARE, OMP_NUM_THREADS="1")[0] == b"1"


def test_omp_proc_bind_pins_no_python_thread():
    assert list(map(int, printed(PINNED, OMP_PROC_BIND="true"))) == [len(os.sched_getaffinity(0))] * 2


@pytest.mark.parametrize("version", GROUPS)
def test_a_containers_limits_are_honoured(version, tmp_path):
    """The files are stand-ins, mounted where only this test's process sees them."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    listing, files = GROUPS[version]
    (tmp_path / "listing").write_text(listing + "\n")
    for name, value in files.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_text(f"{value}\n")
    mounts = "mount --bind tree /sys/fs/cgroup; mount --bind listing /proc/$$/cgroup"
    script = f"{mounts}; exec {shlex.join([sys.executable, '-c', SHARE])}"
    done = subprocess.run([*private, script], cwd=tmp_path, check=True, capture_output=True)
    assert list(map(int, done.stdout.split())) == [1, 2**30]
