"""A bar that shows how far long work has got, if stderr is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0  # before the bar appears
REFRESH_SECONDS = 0.1


def _started_display() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    display = Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    )
    display.start()
    display.add_task("")
    return display


class _Bar:
    def __init__(self) -> None:
        self.due = monotonic() + QUIET_SECONDS
        self.display: Progress | None = None


_current: ContextVar[_Bar | None] = ContextVar("bar", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    bar = _Bar()
    token = _current.set(bar if sys.stderr and sys.stderr.isatty() else None)
    try:
        yield
    finally:
        _current.reset(token)
        if bar.display is not None:
            bar.display.stop()


def progress(text: str, done: float, total: float | None) -> None:
    """Cheap enough to call on every turn of a loop. The total is None if it is not known."""
    bar = _current.get()
    if bar is None or monotonic() < bar.due:
        return
    bar.due = monotonic() + REFRESH_SECONDS
    bar.display = bar.display or _started_display()
    (task,) = bar.display.tasks
    task.total = total
    bar.display.update(task.id, description=text, completed=done, refresh=True)
