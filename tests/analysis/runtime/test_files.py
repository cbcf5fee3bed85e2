import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from rootdex.analysis import replacing


def write(path, data):
    with replacing(path) as stream:
        stream.write(data)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_written_through_and_permissions_stay(tmp_path, link):
    real = tmp_path / "real"
    real.write_bytes(b"old")
    real.chmod(0o600)
    link(real, tmp_path / "link")
    write(tmp_path / "link", b"new")
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)
    assert real.samefile(tmp_path / "link") and len(list(tmp_path.iterdir())) == 2


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as reader:
        read = reader.submit(pipe.read_bytes)
        write(pipe, b"new")
    assert read.result() == b"new" and pipe.is_fifo()


def test_a_failure_leaves_the_old_file(tmp_path):
    write(tmp_path / "file", b"old")
    with pytest.raises(TypeError):
        write(tmp_path / "file", "not bytes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
