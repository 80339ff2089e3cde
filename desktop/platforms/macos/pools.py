from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import objc

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def pooled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Free what the system allocates during each call. Only the main thread has a pool that is drained."""

    @wraps(function)
    def call(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        with objc.autorelease_pool():
            return function(*arguments, **options)

    return call
