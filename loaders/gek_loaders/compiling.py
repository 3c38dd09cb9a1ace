"""Loops that Numba compiles on first use, and keeps on disk from then on."""

import threading
from collections.abc import Callable
from typing import cast

_COMPILED: dict[object, object] = {}
_COMPILING = threading.Lock()


def compiled[Loop: Callable[..., object]](loop: Loop) -> Loop:
    """It runs without the interpreter's lock, and checks no index."""
    with _COMPILING:
        if loop not in _COMPILED:
            import numba

            try:
                _COMPILED[loop] = numba.njit(loop, nogil=True, cache=True)
            except RuntimeError:  # There is no folder to keep it in.
                _COMPILED[loop] = numba.njit(loop, nogil=True)
    return cast(Loop, _COMPILED[loop])
