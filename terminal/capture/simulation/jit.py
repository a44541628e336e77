"""How the simulator compiles a hot loop, where it must agree with numpy to the last bit."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Serial and free of the GIL. No fast maths: a seed must give the same pixels everywhere."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
