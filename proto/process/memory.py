"""Tunes the garbage collector, and gives freed memory back to the system."""

import gc
from collections.abc import Callable
from functools import cache


def finish_start() -> None:
    """Spares the collector what was loaded, and the objects of one batch, which die by themselves.

    A full collection comes about as often as by default.
    """
    gc.freeze()
    gc.set_threshold(5000, 4, 3)


def trim() -> None:
    """By itself, glibc returns only the end of its heap, so one burst would stay for good."""
    if malloc_trim := _malloc_trim():
        malloc_trim(0)


@cache
def _malloc_trim() -> Callable[[int], int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), "malloc_trim", None)
