"""Loops over arrays that numba compiles, once a job is large enough to repay loading them.

A small job runs the very same function as plain Python, and so never waits for the compiler.
Write kernels to give equal results both ways: wrap array items in `int()` before
arithmetic that could overflow their type, and mask hashes.
"""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np
from xxhash import xxh3_64_hexdigest

from rootdex.analysis.runtime.files import cache_folder
from rootdex.analysis.runtime.machine_code import MachineCode

P = ParamSpec("P")
R = TypeVar("R")

# Rough steps of plain Python that repay loading numba, and loading only cached machine code.
_WORTH_COMPILING, _WORTH_LOADING = 200_000, 30_000

UNSIGNED = 2**63 - 1
"""`array[at & UNSIGNED]` spares a hot loop numba's check for a negative index."""

_lock = threading.RLock()
_unregistered: list[Callable[..., Any]] = []
_interpreted_steps = 0


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call. It must make no array."""
    _unregistered.append(function)
    return function


class Kernel(Generic[P, R]):
    """Decorates a loop. Call it as `kernel.sized(steps)(...)` or `kernel.compiled()(...)`."""

    _counts_references = True

    def __init__(self, function: Callable[P, R]) -> None:
        self.interpreted = function
        self._compiled: Callable[P, R] | None = None

    def sized(self, steps: int) -> Callable[P, R]:
        """The quicker form for a job of about so many inner steps, earlier small jobs counted."""
        global _interpreted_steps
        if self._compiled is None:
            _interpreted_steps += steps
            if not self._is_worth(_interpreted_steps):
                return self.interpreted
        return self.compiled()

    def compiled(self) -> Callable[P, R]:
        """Machine code that releases the GIL, cached on disk between commands."""
        with _lock:
            if self._compiled is None:
                self._compiled = self._load()
            return self._compiled

    def _is_worth(self, steps: int) -> bool:
        return steps >= _WORTH_COMPILING

    @cached_property
    def _name(self) -> str:
        """It changes with any code or constant that the kernel uses."""
        digest = xxh3_64_hexdigest(b"".join(_compiled_in(self.interpreted)))
        return f"{self.interpreted.__name__}_{digest}"

    def _load(self) -> Callable[P, R]:
        import numba

        compiled, usual = self._dispatcher(), numba.config.CACHE_DIR
        for folder in (usual, str(cache_folder() / "numba")):
            numba.config.CACHE_DIR = folder
            with suppress(RuntimeError):  # it cannot be written; with neither, each run compiles
                compiled.enable_caching()
                break
        numba.config.CACHE_DIR = usual
        return cast(Callable[P, R], compiled)

    def _dispatcher(self, **options: bool) -> Any:
        import numba.extending

        with _lock:
            # LLVM does the inlining: numba's own can drop writes to arrays held in a tuple.
            while _unregistered:
                numba.extending.register_jitable(forceinline=True, _nrt=False)(_unregistered.pop())
        # numba watches only the kernel's own file, and names its cache after the function.
        self.interpreted.__qualname__ = self._name
        njit: Any = numba.njit
        return njit(nogil=True, error_model="numpy", _nrt=self._counts_references, **options)(
            self.interpreted
        )


class BorrowingKernel(Kernel[P, R]):
    """A kernel that makes no array, and returns only integers. Prefer it, for two reasons.

    It need not count references, which takes most of the time of a loop that hands arrays to
    `inner` functions. And once it is cached, it runs without numba.
    """

    _counts_references = False

    def _is_worth(self, steps: int) -> bool:
        return super()._is_worth(steps) or (steps >= _WORTH_LOADING and self._kept.is_cached)

    def _load(self) -> Callable[P, R]:
        return cast(Callable[P, R], self._kept) if sys.platform == "linux" else super()._load()

    @cached_property
    def _kept(self) -> MachineCode:
        source = Path(self.interpreted.__code__.co_filename)
        folders = source.with_name("__pycache__"), cache_folder() / "kernels"
        return MachineCode(f"{source.stem}.{self._name}", folders, self._dispatcher)


def _compiled_in(value: Any) -> Iterator[bytes]:
    """A function's code, and that of the functions and constants that it names."""
    if isinstance(value, FunctionType):
        yield from _compiled_in(value.__code__)
        for name in value.__code__.co_names:
            yield from _compiled_in(value.__globals__.get(name))
    elif isinstance(value, CodeType):
        yield value.co_code + repr(value.co_names).encode()
        for each in value.co_consts:
            yield from _compiled_in(each) if isinstance(each, CodeType) else [repr(each).encode()]
    elif isinstance(value, int | float | str | bytes | tuple | np.ndarray | np.generic):
        yield pickle.dumps(value)
