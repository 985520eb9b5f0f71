import errno
import os
import stat
import sys

import pytest

from thenar import ThenarError
from thenar.base.files import write_private

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems sync by other calls")


def test_a_durable_file_is_synced_before_its_renaming_and_its_folder_after(tmp_path, monkeypatch):
    path = tmp_path / "a"
    syncs = []
    monkeypatch.setattr(os, "fsync", lambda handle: syncs.append((is_folder(handle), path.exists())))
    write_private(path, b"ridges")
    write_private(tmp_path / "b", b"ridges", durable=False)
    assert syncs == [(False, False), (True, True)]


def test_macos_is_asked_to_flush_the_drive(tmp_path, monkeypatch):
    requests = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda handle, request: requests.append((is_folder(handle), request)))
    write_private(tmp_path / "a", b"ridges")
    assert requests == [(False, 51), (True, 51)]


def test_a_file_system_that_syncs_no_folder_serves_but_a_failing_disk_is_reported(tmp_path, monkeypatch):
    def refuse_folders(handle):
        if is_folder(handle):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", refuse_folders)
    code = errno.EINVAL
    write_private(tmp_path / "a", b"ridges")
    assert (tmp_path / "a").read_bytes() == b"ridges"
    code = errno.EIO
    with pytest.raises(ThenarError, match="Input/output"):
        write_private(tmp_path / "a", b"ridges")


def is_folder(handle):
    return stat.S_ISDIR(os.fstat(handle).st_mode)
