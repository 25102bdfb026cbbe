"""When a search must stop. The deadline belongs to the running command, so no search needs it as an argument."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

TIME_LIMIT = "the time limit was reached"
INTERRUPTED = "the work was interrupted"


class Stopped(BaseException):
    """Not an `Exception`, so that no search takes it for a failed attempt and goes on."""


@dataclass
class Deadline:
    at: float | None = None  # on the clock of `time.monotonic`
    reason: str | None = None


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def within(deadline: Deadline) -> Iterator[None]:
    token = _current.set(deadline)
    try:
        yield
    finally:
        _current.reset(token)


def stopped() -> str | None:
    """Why the search must stop, if it must. For a loop that keeps what it has done."""
    deadline = _current.get()
    if deadline is None:
        return None
    if deadline.reason is None and deadline.at is not None and time.monotonic() >= deadline.at:
        deadline.reason = TIME_LIMIT
    return deadline.reason


def checkpoint() -> None:
    """Raise `Stopped` if the search must stop. For a loop that has nothing to keep."""
    if reason := stopped():
        raise Stopped(reason)
