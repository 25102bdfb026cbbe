"""Ctrl-C and SIGTERM. The first asks the search to stop, so that what is done can be kept; a second quits."""

import math
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from time import monotonic

from .deadline import INTERRUPTED, Deadline, Stopped, checkpoint

# `timeout` and process managers signal both a process and its group. The two count as one request.
ECHO_SECONDS = 0.2

_abortable: ContextVar[bool] = ContextVar("abortable", default=False)


@contextmanager
def signals_stop(deadline: Deadline) -> Iterator[None]:
    """Only the main thread can take signals, and a handler that the calling program has set is left alone."""
    first = math.inf

    def interrupt(*_: object) -> None:
        nonlocal first
        if monotonic() - first > ECHO_SECONDS:
            raise KeyboardInterrupt
        if first == math.inf:
            first, deadline.reason = monotonic(), deadline.reason or INTERRUPTED
            if _abortable.get():
                raise Stopped(deadline.reason)

    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) in (signal.default_int_handler, signal.SIG_DFL):
                    undo.callback(signal.signal, number, signal.signal(number, interrupt))
        yield


@contextmanager
def abortable() -> Iterator[None]:
    """For work that leaves nothing to keep: a signal raises `Stopped` at once, with no wait for a checkpoint."""
    token = _abortable.set(True)
    try:
        checkpoint()
        yield
    finally:
        _abortable.reset(token)
