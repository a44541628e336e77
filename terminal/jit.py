"""The one way that a hot loop is compiled. Importing this module does not load numba."""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])

watchers: list[Callable[[str], None]] = []
"""Each is told a kernel's module when that kernel is not in the cache and must be compiled."""


def kernel(function: Function) -> Function:
    """Serial and free of the GIL, so that callers scale with threads. Never pass it a NaN."""
    return _compiled(function, fastmath=True)


def exact_kernel(function: Function) -> Function:
    """A kernel without fast maths, which gives the same bits on every processor."""
    return _compiled(function, fastmath=False)


def _compiled(function: Function, fastmath: bool) -> Function:
    import numba

    dispatcher = numba.njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
    try:
        dispatcher._cache = _quick_cache()(function)
    except RuntimeError:  # neither the installation nor the user's cache folder can be written
        try:
            numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = _temporary_folder()
            dispatcher._cache = _quick_cache()(function)
        except (OSError, RuntimeError):
            _tell(function)  # it will be compiled at every start
    return cast(Function, dispatcher)


@cache
def _quick_cache() -> Any:
    from numba.core.caching import FunctionCache
    from numba.core.runtime import rtsys

    class QuickCache(FunctionCache):  # type: ignore[misc]
        """What `cache=True` gives, less the half second that it spends on loading the compiler."""

        def load_overload(self, signature: Any, context: Any) -> Any:
            rtsys.initialize(context)
            found = self._load_overload(signature, context)
            if found is None:
                _tell(self._py_func)
            return found

    return QuickCache


def _tell(function: Callable[..., object]) -> None:
    for watcher in watchers:
        watcher(function.__module__)


def _temporary_folder() -> str:
    """The cache holds code, so a folder that anyone else could write is refused."""
    folder = Path(tempfile.gettempdir(), f"faceterm-cache-{os.getuid()}")
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(folder)
    return str(folder)
