"""Loops over arrays that numba compiles, once a job is large enough to repay loading it.

Loading numba takes about half a second, so a small job runs the very same function as plain
Python. Write kernels to give equal results both ways: wrap array items in `int()` before
arithmetic that could overflow their type, and mask hashes.
"""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np
from xxhash import xxh3_64_hexdigest

from rootdex.analysis.runtime.files import cache_folder

P = ParamSpec("P")
R = TypeVar("R")

# Rough steps of plain Python that take as long as loading numba does.
_WORTH_COMPILING = 200_000

UNSIGNED = 2**63 - 1
"""`array[at & UNSIGNED]` spares a hot loop numba's check for a negative index."""

_lock = threading.Lock()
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
            if _interpreted_steps < _WORTH_COMPILING:
                return self.interpreted
        return self.compiled()

    def compiled(self) -> Callable[P, R]:
        """Machine code that releases the GIL, cached on disk between commands."""
        with _lock:
            if self._compiled is None:
                from numba.extending import register_jitable

                # LLVM does the inlining: numba's own can drop writes to arrays held in a tuple.
                while _unregistered:
                    register_jitable(forceinline=True, _nrt=False)(_unregistered.pop())
                self._compiled = _compile(self.interpreted, self._counts_references)
            return self._compiled


class BorrowingKernel(Kernel[P, R]):
    """A kernel that makes and returns no array, and so need not count references to them.

    That counting takes most of the time of a loop that hands arrays to `inner` functions.
    """

    _counts_references = False


def _compile(function: Callable[P, R], counts_references: bool) -> Callable[P, R]:
    import numba

    # numba watches only the kernel's own file, and names the cached code after the function.
    function.__qualname__ += f"_{xxh3_64_hexdigest(b''.join(_compiled_in(function)))}"
    compiled = numba.njit(nogil=True, error_model="numpy", _nrt=counts_references)(function)
    usual = numba.config.CACHE_DIR
    for folder in (usual, str(cache_folder() / "numba")):
        numba.config.CACHE_DIR = folder
        with suppress(RuntimeError):  # it cannot be written; with neither, each run compiles
            compiled.enable_caching()
            break
    numba.config.CACHE_DIR = usual
    return cast(Callable[P, R], compiled)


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
