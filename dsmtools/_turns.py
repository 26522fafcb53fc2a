"""Let threads take turns at Python, so that one runs compiled code while another prepares its own.

Threads that make many small NumPy calls at once pass the interpreter's lock back and forth at each
call, and take longer than they would one after the other.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LOCK, _THREAD = threading.Lock(), threading.local()


@contextmanager
def taking_turns() -> Iterator[None]:
    """Wait for this thread's turn, and keep it except while `stepping_aside`."""
    with _LOCK:
        _THREAD.has_turn = True
        try:
            yield
        finally:
            _THREAD.has_turn = False


@contextmanager
def stepping_aside() -> Iterator[None]:
    """Give up the turn, if this thread has it, during work that needs no interpreter."""
    has_turn = getattr(_THREAD, "has_turn", False)
    if has_turn:
        _LOCK.release()
    try:
        yield
    finally:
        if has_turn:
            _LOCK.acquire()
