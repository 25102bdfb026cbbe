"""The calls of `command`, `deadline`, `progress` and `tasks`, as one object."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import Undecided
from .command import running
from .deadline import INTERRUPTED as INTERRUPTED
from .deadline import TIME_LIMIT as TIME_LIMIT
from .deadline import Stopped, seconds_left, stopped
from .progress import progress
from .signals import abortable
from .tasks import checker_map, run_tasks


class Workers:
    run = staticmethod(run_tasks)
    mapper = staticmethod(checker_map)
    progress = staticmethod(progress)

    def __init__(self, jobs: object = None, scheduler: object = None, time_limit: object = None) -> None:
        self._block = running(time_limit=time_limit, jobs=jobs, scheduler=scheduler)

    def __enter__(self) -> "Workers":
        self._block.__enter__()
        return self

    def __exit__(self, *failure: object) -> None:
        self._block.__exit__(*failure)  # type: ignore[arg-type]

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        try:
            with abortable():
                yield
        except Stopped as reason:
            raise Undecided(f"{reason} before anything was proved") from None

    @property
    def stopped(self) -> str | None:
        return stopped()

    @property
    def deadline(self) -> float | None:
        return None if seconds_left() == math.inf else time.monotonic() + seconds_left()

    @deadline.setter
    def deadline(self, _: float | None) -> None:
        pass
