"""Gives freed memory back to the system."""

from collections.abc import Callable
from functools import cache


def trim() -> None:
    """By itself, glibc returns only the end of its heap, so one burst would stay for good."""
    if malloc_trim := _malloc_trim():
        malloc_trim(0)


@cache
def _malloc_trim() -> Callable[[int], int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), "malloc_trim", None)
