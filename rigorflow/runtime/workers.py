"""Independent tasks, run in this process, in worker processes or on a Dask cluster, with the same results."""

from __future__ import annotations

import math
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from numbers import Real
from typing import Any, TypeVar

from .. import __version__
from ..checker.core.limits import Refusal, metered, spend, work_left
from ..errors import InputError, Undecided
from ..models.numbers import shown

T = TypeVar("T")
R = TypeVar("R")

MOST_JOBS = 256
MOST_LOSSES = 4  # of workers in a row, with no task done between them
POLL_SECONDS = 0.1
QUIET_SECONDS = 1.0  # before progress is shown
PATIENCE_SECONDS = 10.0  # for a scheduler to answer, and for a cluster to have a worker
TIME_LIMIT = "the time limit was reached"
INTERRUPTED = "the work was interrupted"
WORKERS_DIE = "the workers keep dying, perhaps for lack of memory"

# Arb's precision belongs to the process, so the threads of a Dask worker must take turns.
_ONE_AT_A_TIME = threading.Lock()


class _Aborted(BaseException):
    """Not an `Exception`, so that no search takes it for a failed attempt and goes on."""


def _perform(parcel: bytes) -> bytes:
    """Run a task in a worker. Its own exception travels as a result, so any other means that the worker was lost."""
    function, task = pickle.loads(parcel)
    with _ONE_AT_A_TIME:
        try:
            return pickle.dumps((function(task), None))
        except Exception as error:
            return pickle.dumps((None, error))


def _within_allowance(function: Callable[[T], R], allowance: int, task: T) -> tuple[R | Refusal, int]:
    """The result or the refusal, and the work that it took."""
    with metered(allowance):
        try:
            outcome: R | Refusal = function(task)
        except Refusal as refusal:
            outcome = refusal
        return outcome, allowance - (work_left() or 0)


def _installed_version() -> str:
    return __version__


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _connect(address: object) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: in a clone of rigorflow, run pip install ".[cluster]"') from None
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"the scheduler must be an address such as tcp://127.0.0.1:8786, not {shown(address)}")
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except Exception as error:
        raise InputError(f"cannot reach a Dask scheduler at {shown(address)}: {shown(error)}") from None
    if any(version != __version__ for version in client.run(_installed_version, on_error="return").values()):
        client.close()
        raise InputError(f"each worker of the cluster needs rigorflow {__version__}")
    return client


class Workers:
    """Use it in a `with` block, within which the first Ctrl-C only sets `stopped`, so that what is done can be kept.

    Functions and tasks must be picklable. With neither `jobs` nor `scheduler`, all work is done in this process.
    """

    def __init__(self, jobs: object = None, scheduler: object = None, time_limit: object = None) -> None:
        if jobs is not None and scheduler is not None:
            raise InputError("give --jobs or --scheduler, not both")
        jobs = 1 if jobs is None else jobs
        if isinstance(jobs, bool) or not isinstance(jobs, int) or not 1 <= jobs <= MOST_JOBS:
            raise InputError(f"jobs must be a whole number from 1 to {MOST_JOBS}, not {shown(jobs)}")
        self.deadline: float | None = None
        if time_limit is not None:
            if isinstance(time_limit, bool) or not isinstance(time_limit, Real) or not 0 < float(time_limit) < math.inf:
                raise InputError(f"the time limit must be a positive number of seconds, not {shown(time_limit)}")
            self.deadline = time.monotonic() + float(time_limit)
        self._jobs, self._scheduler = jobs, scheduler
        self._executor: Executor | None = None
        self._client: Any = None
        self._display: Any = None
        self._reason: str | None = None
        self._cleanup = ExitStack()
        self._started = self._last_seen = time.monotonic()

    def __enter__(self) -> Workers:
        if self._scheduler is not None:
            self._client = self._cleanup.enter_context(_connect(self._scheduler))
        self._cleanup.callback(self._dismiss)
        in_main_thread = threading.current_thread() is threading.main_thread()
        if in_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self._cleanup.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, self._interrupt))
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _interrupt(self, *_: object) -> None:
        if self._reason == INTERRUPTED:
            raise KeyboardInterrupt
        self._reason = INTERRUPTED

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """For work that leaves nothing to keep: Ctrl-C, or the time limit where there are timers, ends it at once."""

        def abort(number: int, _: object) -> None:
            self._reason = INTERRUPTED if number == signal.SIGINT else TIME_LIMIT
            raise _Aborted

        try:
            with ExitStack() as undo:
                if signal.getsignal(signal.SIGINT) == self._interrupt:
                    undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, abort))
                timers = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
                if self.deadline is not None and timers and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL:
                    undo.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, abort))
                    undo.callback(signal.setitimer, signal.ITIMER_REAL, 0)
                    signal.setitimer(signal.ITIMER_REAL, min(max(self.deadline - time.monotonic(), 1e-3), 1e8))
                yield
        except _Aborted:
            raise Undecided(f"{self._reason} before anything was proved") from None

    @property
    def stopped(self) -> str | None:
        """Why the search must stop, if it must."""
        if self._reason is None and self.deadline is not None and time.monotonic() >= self.deadline:
            self._reason = TIME_LIMIT
        return self._reason

    def progress(self, text: str, done: float, total: float) -> None:
        """Show how far long work has got, if stderr is a terminal."""
        if time.monotonic() - self._started < QUIET_SECONDS or not (sys.stderr and sys.stderr.isatty()):
            return
        if self._display is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

            label = TextColumn("{task.description}", markup=False)
            columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
            display = Progress(
                *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._display = self._cleanup.enter_context(display)
            display.add_task(text)
        self._display.update(self._display.task_ids[0], description=text, completed=done, total=total, refresh=True)

    def _dismiss(self) -> None:
        """End our own worker processes, whatever they are doing. A cluster's workers are not ours to end."""
        executor, self._executor = self._executor, None
        if isinstance(executor, ProcessPoolExecutor):
            for process in list((executor._processes or {}).values()):
                process.kill()
            executor.shutdown(cancel_futures=True)

    def _capacity(self) -> int:
        """How many tasks to have under way; 0 once the work is to be done in this process."""
        if self._client is None:
            return 2 * self._jobs if self._jobs > 1 else 0
        workers = 0
        with suppress(Exception):
            workers = len(self._client.nthreads()) if self._client.status == "running" else 0
        if workers:
            self._last_seen = time.monotonic()
        elif time.monotonic() - self._last_seen > PATIENCE_SECONDS:
            self._client = self._executor = None
            return 0
        return 2 * max(1, workers)

    def _submit(self, parcel: bytes) -> Future[bytes]:
        if self._executor is None and self._client is not None:
            self._executor = self._client.get_executor(pure=False)
        elif self._executor is None:
            # Forking is quick and does not run the caller's script again, but is safe only without threads.
            method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
            self._executor = ProcessPoolExecutor(self._jobs, multiprocessing.get_context(method), _start_worker)
        try:
            return self._executor.submit(_perform, parcel)
        except Exception as error:
            lost: Future[bytes] = Future()
            lost.set_exception(error)
            return lost

    def _elsewhere(
        self, function: Callable[[T], R], tasks: Sequence[T], waiting: deque[int], stoppable: bool
    ) -> Iterator[tuple[int, R]]:
        """Give waiting tasks to the workers. Those that are not done go back to wait."""
        running: dict[Future[bytes], int] = {}
        losses = 0
        try:
            while (waiting or running) and not (stoppable and self.stopped) and (capacity := self._capacity()):
                while waiting and len(running) < capacity:
                    parcel = pickle.dumps((function, tasks[waiting[0]]))
                    running[self._submit(parcel)] = waiting.popleft()
                wait(running, POLL_SECONDS, FIRST_COMPLETED)
                done = [future for future in running if future.done()]
                lost = [future for future in done if future.cancelled() or future.exception()]
                for future in (future for future in done if future not in lost):
                    result, error = pickle.loads(future.result())
                    if error is not None:
                        raise error
                    losses = 0
                    yield running.pop(future), result
                if lost:
                    self._abandon(running, waiting)
                    losses += 1
                    if self._client is not None and self._client.status != "running":
                        self._client = None
                    elif losses == MOST_LOSSES:
                        self._reason = self._reason or (WORKERS_DIE if stoppable else None)
                        return
        finally:
            if running:
                self._abandon(running, waiting)

    def _abandon(self, running: dict[Future[bytes], int], waiting: deque[int]) -> None:
        waiting.extendleft(sorted(running.values(), reverse=True))
        if not isinstance(self._executor, ProcessPoolExecutor):
            for future in running:
                future.cancel()
        running.clear()
        self._dismiss()

    def _completed(self, function: Callable[[T], R], tasks: Sequence[T], stoppable: bool) -> Iterator[tuple[int, R]]:
        waiting = deque(range(len(tasks)))
        if len(tasks) > 1:
            yield from self._elsewhere(function, tasks, waiting, stoppable)
        for index in waiting:
            if not (stoppable and self.stopped):
                yield index, function(tasks[index])

    def run(self, function: Callable[[T], R], tasks: Iterable[T], text: str | None = None) -> list[R | None]:
        """The result of each task, in order; None for those not done when `stopped` was set. `text` shows progress."""
        listed = list(tasks)
        results: list[R | None] = [None] * len(listed)
        for count, (index, result) in enumerate(self._completed(function, listed, stoppable=True), 1):
            results[index] = result
            if text is not None:
                self.progress(text, count, len(listed))
        return results

    def mapper(self, function: Callable[[Any], Any], tasks: Iterable[Any]) -> list[Any]:
        """`map` for the checker. It ignores `stopped`, and charges the workers' work to the certificate's meter."""
        listed, left = list(tasks), work_left()
        allowance = sys.maxsize if left is None else left
        early: dict[int, tuple[Any, int]] = {}
        results: list[Any] = []
        for index, outcome in self._completed(partial(_within_allowance, function, allowance), listed, stoppable=False):
            early[index] = outcome
            spend(outcome[1])
            # In order, so that the first refusal is the one reported.
            while len(results) in early:
                result, _ = early.pop(len(results))
                if isinstance(result, Refusal):
                    raise result
                results.append(result)
            if len(listed) > 1:
                self.progress("checking", len(results), len(listed))
        return results
