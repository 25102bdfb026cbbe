"""Refusal, and the limits that keep a small file from asking for a large computation."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

FILE_BYTES = 64_000_000
VALUES = 4_000_000
NESTING = 64
DIGITS = 10_000
COEFFICIENT_BITS = 100_000
VARIABLES = 512
SYMBOLS = 2048
DEGREE = 256
TERMS = 200_000
# A unit of work is about a microsecond. A file earns work by its size, so a short one ends soon.
BASE_WORK = 1_000_000
WORK_PER_BYTE = 200
OUT_OF_WORK = "past the limit on work for an input of this size"

_work_left: ContextVar[list[int] | None] = ContextVar("work_left", default=None)


class Refusal(Exception):
    """The input is wrong, malformed or past a limit."""


def demand(condition: bool, reason: str) -> None:
    if not condition:
        raise Refusal(reason)


@contextmanager
def metered(allowance: int) -> Iterator[None]:
    """Refuse, inside the block, whatever spends more than the allowance."""
    token = _work_left.set([allowance])
    try:
        yield
    finally:
        _work_left.reset(token)


def spend(work: int) -> None:
    """Pay for work before doing it."""
    left = _work_left.get()
    if left is not None:
        left[0] -= work
        if left[0] < 0:
            raise Refusal(OUT_OF_WORK)


def work_left() -> int | None:
    """What may still be spent, or None outside `metered`. Another process needs it to go on counting."""
    left = _work_left.get()
    return None if left is None else left[0]
