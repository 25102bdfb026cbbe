"""Arb's precision belongs to the process, so threads take turns with it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

_TURN = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """All arithmetic on balls belongs in such a block. Other threads wait for it, so keep it short."""
    with _TURN, ctx.workprec(bits):
        yield
