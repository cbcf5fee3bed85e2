"""Keeps what numba made of a kernel, and runs it in later commands without loading numba.

Loading numba takes ten times as long as loading llvmlite, its code generator. A kernel that makes
no array needs nothing of numba once it is compiled. It is a C function that takes a place for its
result, a place for an error, and then each number of its arguments.
"""

import ctypes
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from rootdex.analysis.runtime.files import announce_build, read_cached, write_cached

_POINTER, _INTEGER = ctypes.c_void_p, ctypes.c_int64
_SCALARS = {bool: ctypes.c_bool, int: _INTEGER, float: ctypes.c_double}

_lock = threading.Lock()


class MachineCode:
    """For a kernel that gives None, an integer or a tuple of them.

    `dispatcher` makes numba's own form of it, with the options given.
    """

    def __init__(self, name: str, folders: Sequence[Path], dispatcher: Callable[..., Any]) -> None:
        self._name, self._folders, self._dispatcher = name, folders, dispatcher
        self._loaded: dict[tuple[object, ...], tuple[Any, int | None]] = {}

    def __call__(self, *arguments: Any) -> Any:
        kinds: list[object] = []
        values: list[Any] = []
        _flatten(arguments, kinds, values)
        if (key := tuple(kinds)) not in self._loaded:
            with _lock:
                if key not in self._loaded:
                    self._loaded[key] = self._load(key, arguments)
        function, results = self._loaded[key]
        if results is None:
            return function(*arguments)
        found = (_INTEGER * (results + 1))()
        if function(found, ctypes.byref(_POINTER()), *values):
            raise RuntimeError(f"The kernel {self._name} raised an error.")
        return None if not results else found[0] if results == 1 else tuple(found[:results])

    @cached_property
    def is_cached(self) -> bool:
        """For some kind of arguments, at least."""
        with suppress(OSError):
            return any(any(folder.glob(f"{self._name}-*")) for folder in self._folders)
        return False

    def _load(self, key: tuple[object, ...], arguments: tuple[Any, ...]) -> tuple[Any, int | None]:
        """The C function and its number of results, or else numba's own form and None."""
        from llvmlite import binding  # type: ignore[import-untyped]

        name = f"{self._name}-{xxh3_64_hexdigest(repr((key, _processor())).encode())}.kernel"
        types = [_POINTER, _POINTER, *(each for kind in key for each in _c_types(kind))]
        data = next(filter(None, (read_cached(folder / name) for folder in self._folders)), None)
        if data is None:
            announce_build("Compiling rootdex's inner loops for this machine")
            bare = self._dispatcher(no_cpython_wrapper=True, no_cfunc_wrapper=True)
            if (data := _compiled(bare, arguments, len(types))) is None:
                return self._dispatcher(), None
            any(write_cached(folder / name, data) for folder in self._folders)
        symbol, results, code = data.split(b"\n", 2)
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _target())
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
        engine.finalize_object()
        function = ctypes.CFUNCTYPE(ctypes.c_int32, *types)(
            engine.get_function_address(symbol.decode())
        )
        engine.detach()  # so that it is never freed, not even at exit while a thread runs its code
        return function, int(results)


def _flatten(arguments: tuple[Any, ...], kinds: list[object], values: list[Any]) -> None:
    for each in arguments:
        if isinstance(each, np.ndarray):
            flags = each.flags
            order = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "any"
            kinds.append((each.dtype.str, each.ndim, order, flags.aligned, flags.writeable))
            address = each.ctypes.data
            values += (None, None, each.size, each.itemsize, address, *each.shape, *each.strides)
        elif isinstance(each, tuple):
            kinds.append(_described(type(each), len(each)))
            _flatten(each, kinds, values)
        else:
            kinds.append(type(each))
            values.append(each.item() if isinstance(each, np.generic) else each)


@cache
def _described(kind: type, length: int) -> str:
    return str(getattr(kind, "_fields", length))


def _c_types(kind: Any) -> list[Any]:
    """An array starts with its two owners, which such a kernel never reads."""
    if isinstance(kind, str):  # it only describes a tuple
        return []
    if isinstance(kind, tuple):
        return [_POINTER, _POINTER, _INTEGER, _INTEGER, _POINTER, *[_INTEGER] * 2 * kind[1]]
    return [_SCALARS.get(kind) or np.ctypeslib.as_ctypes_type(kind)]


def _compiled(dispatcher: Any, arguments: tuple[Any, ...], parameters: int) -> bytes | None:
    """The function's symbol, its number of results and its object code, a line each."""
    import numba
    from llvmlite import binding

    signature = tuple(map(numba.typeof, arguments))
    dispatcher.compile(signature)
    made = dispatcher.overloads[signature]
    module = binding.parse_assembly(dispatcher.inspect_llvm(signature))
    symbol, result = made.fndesc.mangled_name, made.signature.return_type
    is_tuple = isinstance(result, numba.types.BaseTuple)
    results = list(result) if is_tuple else [] if result == numba.none else [result]
    needed = (each.name for each in module.functions if each.is_declaration)
    # A later numba might do any of these, and calling the function would then crash.
    if (
        len(list(module.get_function(symbol).arguments)) != parameters
        or any(numba.types.unliteral(each) != numba.int64 for each in results)
        or not all(each.startswith("llvm.") or hasattr(ctypes.CDLL(None), each) for each in needed)
    ):
        return None
    return b"%b\n%d\n%b" % (symbol.encode(), len(results), _target().emit_object(module))


@cache
def _processor() -> tuple[str, str, str]:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    features = binding.get_host_cpu_features().flatten()
    return binding.get_process_triple(), binding.get_host_cpu_name(), features


def _target() -> Any:
    from llvmlite import binding

    triple, name, features = _processor()
    target = binding.Target.from_triple(triple)
    return target.create_target_machine(name, features, opt=3, codemodel="jitdefault", jit=True)
