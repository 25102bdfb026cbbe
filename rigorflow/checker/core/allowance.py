"""How much work and memory the check of one file may take. Nothing here bears on what is true."""

from collections.abc import Iterator
from contextlib import contextmanager

from . import limits
from .limits import Meter, Refusal, Unfinished, demand, metered

NOT_WRONG = "The proof was not shown wrong"


def earned_work(size: int) -> int:
    """The work that a file of so many bytes may take without stating any."""
    return limits.BASE_WORK + limits.WORK_PER_BYTE * size


def _allowed_work(size: int, stated: int | None, max_work: int | None) -> int:
    demand(stated is None or stated > 0, "the stated work must be positive")
    limit = limits.MAX_WORK if max_work is None else max_work
    if stated is not None and stated > limit:
        raise Unfinished(
            f"the file states {stated} units of work, which is past the limit on work of {limit}. "
            f"{NOT_WRONG}: to check it, pass --max-work {2 * stated}"
        )
    if max_work is not None:
        return max_work
    return max(earned_work(size), min(limit, limits.STATED_MARGIN * (stated or 0)))


@contextmanager
def allowance(data: bytes, stated: int | None, max_work: int | None) -> Iterator[Meter]:
    """Meter the check of a file that may state its work, under the referee's limit if there is one."""
    work = _allowed_work(len(data), stated, max_work)
    memory = max(limits.MEMORY, limits.MEMORY_PER_BYTE * (len(data) - sum(map(data.count, b" \t\r\n"))))
    try:
        with metered(work, memory) as meter:
            yield meter
    except MemoryError:
        raise Unfinished(f"the machine ran out of memory. {NOT_WRONG}") from None
    except Refusal as refusal:
        # Each step that it passed has put its place before the reason.
        reason = str(refusal)
        if reason.endswith(limits.OUT_OF_WORK):
            raise Unfinished(
                f"{reason.removesuffix(limits.OUT_OF_WORK)}past the limit on work of {work} units. "
                f"{NOT_WRONG}: to go on, pass a larger limit, such as --max-work {max(10 * work, limits.MAX_WORK)}"
            ) from None
        if reason.endswith(limits.OUT_OF_MEMORY):
            raise Unfinished(
                f"{reason} of {memory // 10**6} MB, which --max-work does not raise. {NOT_WRONG}"
            ) from None
        if reason.endswith(limits.AT_THE_CAP):
            raise Unfinished(f"{reason}. {NOT_WRONG}: to go on, raise the cap (ulimit -v or -d)") from None
        raise
