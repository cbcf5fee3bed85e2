import os
import subprocess
import sys

import numpy as np
import pytest

from rootdex.analysis.runtime import machine_code
from rootdex.analysis.runtime.jit import BorrowingKernel

KERNEL = """
from helper import step
from rootdex.analysis.runtime import jit

@jit.{}
def twice(value):
    return step(step(value))
"""
HELPER = """
from rootdex.analysis.runtime.jit import inner
SIZE = {}

@inner
def step(value):
    return value {} SIZE
"""
SCRIPT = "import kernel, sys; print(kernel.twice.compiled()(1), int('numba' in sys.modules))"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere numba does the caching")
each_kind = pytest.mark.parametrize(
    ("kind", "cached"),
    [("Kernel", "*.nbi"), pytest.param("BorrowingKernel", "*.kernel", marks=on_linux)],
)


def run(folder, kind, size=3, sign="+", **variables):
    """The result, and whether numba was loaded."""
    (folder / "helper.py").write_text(HELPER.format(size, sign))
    if not (folder / "kernel.py").exists():
        (folder / "kernel.py").write_text(KERNEL.format(kind))
    command = [sys.executable, "-B", "-c", SCRIPT]
    printed = subprocess.check_output(command, cwd=folder, env=os.environ | variables)
    return tuple(map(int, printed.split()))


def test_the_cache_follows_helpers_and_their_constants(tmp_path):
    edits = (3, "+"), (3, "*"), (4, "*"), (4, "*")
    assert [run(tmp_path, "Kernel", *edit)[0] for edit in edits] == [7, 9, 16, 16]
    assert len(list(tmp_path.rglob("*.nbi"))) == 3


@each_kind
def test_kernels_run_where_nothing_can_be_cached(tmp_path, kind, cached):
    # A file in a folder's place stops root too, which a missing permission would not.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    homeless = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "NUMBA_CACHE_DIR": ""}
    assert run(tmp_path, kind, **homeless, ROOTDEX_CACHE=str(blocked))[0] == 7
    assert run(tmp_path, kind, **homeless, ROOTDEX_CACHE=str(tmp_path / "cache"))[0] == 7
    assert list((tmp_path / "cache").rglob(cached))


@on_linux
def test_a_cached_kernel_runs_without_numba_unless_it_is_damaged_or_outdated(tmp_path):
    assert [run(tmp_path, "BorrowingKernel") for _ in range(2)] == [(7, 1), (7, 0)]
    (cached,) = tmp_path.rglob("*.kernel")
    cached.write_bytes(cached.read_bytes()[:-100])
    assert run(tmp_path, "BorrowingKernel") == (7, 1)
    assert run(tmp_path, "BorrowingKernel", 4) == (9, 1)


def scaled(arrays, factor, negate):
    source, target = arrays
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column] * (-factor if negate else factor)
    return source.shape[0], source.shape[1]


@pytest.mark.parametrize("can_be_kept", [True, False])
def test_machine_code_takes_any_layout_and_kind_of_number(monkeypatch, can_be_kept):
    if not can_be_kept:
        monkeypatch.setattr(machine_code, "read_cached", lambda path: None)
        monkeypatch.setattr(machine_code, "_compiled", lambda *details: None)
    kernel = BorrowingKernel(scaled).compiled()
    whole = np.arange(24, dtype=np.int16).reshape(4, 6)
    for source, factor in ((whole, 3), (whole[::2, ::-3], np.float32(0.5))):
        target = np.empty(source.shape)
        assert kernel((source, target), factor, True) == source.shape
        assert (target == source * -factor).all()
