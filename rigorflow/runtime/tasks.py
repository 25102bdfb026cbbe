"""Independent tasks, run in this process or by the command's workers, with the same results.

Functions, tasks and results must be picklable.
"""

import math
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from contextvars import Context, ContextVar
from functools import partial
from typing import Any, Protocol, TypeVar

from ..checker.core.limits import Refusal, metered, spend, work_left
from .deadline import Deadline, Stopped, seconds_left, stop, stopped, within
from .progress import progress

T = TypeVar("T")
R = TypeVar("R")

MOST_LOSSES = 4  # of workers in a row, with no task done between them
POLL_SECONDS = 0.1
WORKERS_DIE = "the workers keep dying, perhaps for lack of memory"


class Workers(Protocol):
    def size(self) -> int:
        """How many workers there are; 0 once the work is to be done in this process."""

    def submit(self, function: Callable[[bytes], bytes], parcel: bytes) -> Future[bytes]: ...

    def abandon(self, futures: Iterable[Future[bytes]]) -> None: ...

    def close(self) -> None: ...


_current: ContextVar[Workers | None] = ContextVar("workers", default=None)


@contextmanager
def employing(workers: Workers) -> Iterator[None]:
    token = _current.set(workers)
    try:
        yield
    finally:
        _current.reset(token)
        workers.close()


def _perform(parcel: bytes) -> bytes:
    """Run a task in a worker. Its own exception travels as a result, so any other means that the worker was lost."""
    function, task, seconds = pickle.loads(parcel)

    def in_time() -> object:
        with within(Deadline.after(seconds)):
            return function(task)

    try:
        # A forked worker must not see its parent's workers, bar or meter.
        return pickle.dumps((Context().run(in_time), None))
    except (Exception, Stopped) as error:
        return pickle.dumps((None, error))


def _submit(workers: Workers, parcel: bytes) -> Future[bytes]:
    try:
        return workers.submit(_perform, parcel)
    except Exception as error:
        lost: Future[bytes] = Future()
        lost.set_exception(error)
        return lost


def _elsewhere(
    workers: Workers, function: Callable[[T], R], tasks: Sequence[T], waiting: deque[int], stoppable: bool
) -> Iterator[tuple[int, R]]:
    """Give waiting tasks to the workers. Those that are not done go back to wait."""
    running: dict[Future[bytes], int] = {}

    def take_back() -> None:
        waiting.extendleft(sorted(running.values(), reverse=True))
        workers.abandon(running)
        running.clear()

    losses = 0
    try:
        while (waiting or running) and not (stoppable and stopped()) and (size := workers.size()):
            if losses == MOST_LOSSES:
                if stoppable:
                    stop(WORKERS_DIE)
                return
            while waiting and len(running) < 2 * size:
                parcel = pickle.dumps((function, tasks[waiting[0]], seconds_left() if stoppable else math.inf))
                running[_submit(workers, parcel)] = waiting.popleft()
            wait(running, POLL_SECONDS, FIRST_COMPLETED)
            done = [future for future in running if future.done()]
            returned = [future for future in done if not (future.cancelled() or future.exception())]
            for future in returned:
                result, error = pickle.loads(future.result())
                if error is not None:
                    raise error
                losses = 0
                yield running.pop(future), result
            if len(returned) < len(done):
                take_back()
                losses += 1
    finally:
        if running:
            take_back()


def _completed(function: Callable[[T], R], tasks: Sequence[T], stoppable: bool) -> Iterator[tuple[int, R]]:
    workers, waiting = _current.get(), deque(range(len(tasks)))
    if workers is not None and len(tasks) > 1:
        yield from _elsewhere(workers, function, tasks, waiting, stoppable)
    for index in waiting:
        if not (stoppable and stopped()):
            yield index, function(tasks[index])


def run_tasks(function: Callable[[T], R], tasks: Iterable[T], text: str | None = None) -> list[R | None]:
    """The result of each task, in order; None for those that the deadline cut off. `text` shows progress."""
    listed = list(tasks)
    results: list[R | None] = [None] * len(listed)
    try:
        for count, (index, result) in enumerate(_completed(function, listed, stoppable=True), 1):
            results[index] = result
            if text is not None:
                progress(text, count, len(listed))
    except Stopped as reason:
        stop(str(reason))
    return results


def _within_allowance(function: Callable[[T], R], allowance: int, task: T) -> tuple[R | Refusal, int]:
    """The result or the refusal, and the work that it took."""
    with metered(allowance):
        try:
            outcome: R | Refusal = function(task)
        except Refusal as refusal:
            outcome = refusal
        return outcome, allowance - (work_left() or 0)


def checker_map(function: Callable[[Any], Any], tasks: Iterable[Any]) -> list[Any]:
    """`map` for the checker. It ignores the deadline, and charges the workers' work to the certificate's meter."""
    listed, left = list(tasks), work_left()
    allowance = sys.maxsize if left is None else left
    early: dict[int, Any] = {}
    results: list[Any] = []
    for index, (outcome, work) in _completed(partial(_within_allowance, function, allowance), listed, stoppable=False):
        early[index] = outcome
        spend(work)
        # In order, so that the first refusal is the one reported.
        while len(results) in early:
            result = early.pop(len(results))
            if isinstance(result, Refusal):
                raise result
            results.append(result)
        if len(listed) > 1:
            progress("checking", len(results), len(listed))
    return results
