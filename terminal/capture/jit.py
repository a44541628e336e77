"""The one way that this package compiles a hot loop."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Serial and free of the GIL, so that callers scale with threads. Never pass it a NaN."""
    compiled = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
    return cast(Function, compiled(function))
