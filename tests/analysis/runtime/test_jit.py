import os
import subprocess
import sys

KERNEL = """
from helper import step
from rootdex.analysis.runtime.jit import Kernel

@Kernel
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


def run(folder, size, sign, **variables):
    (folder / "helper.py").write_text(HELPER.format(size, sign))
    if not (folder / "kernel.py").exists():
        (folder / "kernel.py").write_text(KERNEL)
    command = [sys.executable, "-B", "-c", "import kernel; print(kernel.twice.compiled()(1))"]
    return int(subprocess.check_output(command, cwd=folder, env=os.environ | variables))


def test_the_cache_follows_helpers_and_their_constants(tmp_path):
    assert [run(tmp_path, *edit) for edit in ((3, "+"), (3, "*"), (4, "*"), (4, "*"))] == [
        7,
        9,
        16,
        16,
    ]
    assert len(list(tmp_path.rglob("*.nbi"))) == 3


def test_kernels_run_where_nothing_can_be_cached(tmp_path):
    # A file in a folder's place stops root too, which a missing permission would not.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    homeless = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "NUMBA_CACHE_DIR": ""}
    assert run(tmp_path, 3, "+", **homeless, ROOTDEX_CACHE=str(blocked)) == 7
    assert run(tmp_path, 3, "+", **homeless, ROOTDEX_CACHE=str(tmp_path / "cache")) == 7
    assert list((tmp_path / "cache").rglob("*.nbi"))
