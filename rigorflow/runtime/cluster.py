"""The workers of a Dask cluster. Any call to Dask may block for ever, so those that wait are made in a thread."""

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from .. import __version__
from ..errors import InputError, shown
from .deadline import seconds_left, stopped

MOST_PATIENCE_SECONDS = 10.0
LEAST_PATIENCE_SECONDS = 1.0
ROLL_CALL_SECONDS = 0.25


def _patience() -> float:
    """How long a cluster may be silent. Near the deadline, there is little time to lose on it."""
    return min(MOST_PATIENCE_SECONDS, max(LEAST_PATIENCE_SECONDS, seconds_left() / 4))


def _installed_version() -> str:
    return __version__


class Cluster:
    """A thread calls the roll of the workers. Once they fail to answer for too long, the cluster is given up."""

    parallel = True

    def __init__(self, address: object) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask: in a clone of rigorflow, run pip install ".[cluster]"') from None
        if not isinstance(address, str) or not address.strip():
            raise InputError(f"the scheduler must be an address such as tcp://127.0.0.1:8786, not {shown(address)}")
        # The client logs a traceback when it loses its scheduler, which here is no fault.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._executor: Any = None
        self._error: InputError | None = None
        self._workers, self._heard = 0, monotonic()
        self._abandoned: SimpleQueue[Future[bytes]] = SimpleQueue()
        self._called, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._attend, args=(Client, address, _patience()), daemon=True)
        self._thread.start()
        # Dask reports an address where nobody listens only when its own patience ends.
        given_up = monotonic() + _patience() + LEAST_PATIENCE_SECONDS
        while not self._called.wait(ROLL_CALL_SECONDS):
            if stopped() or monotonic() > given_up:
                self._closed.set()
                break
        if self._error is not None:
            raise self._error

    def _attend(self, connect: Callable[..., Any], address: str, timeout: float) -> None:
        try:
            with connect(address, timeout=timeout, set_as_default=False) as client:
                self._executor = client.get_executor(pure=False)
                self._call_roll(client)
        except InputError as error:
            self._error = error
        except Exception as error:
            if self._executor is None:
                self._error = InputError(f"cannot reach a Dask scheduler at {shown(address)}: {shown(error)}")
        finally:
            self._closed.set()
            self._called.set()

    def _call_roll(self, client: Any) -> None:
        while True:
            answers = client.run(_installed_version, on_error="return").values()
            # A worker that is dying answers with an error of the network.
            versions = [answer for answer in answers if not isinstance(answer, OSError)]
            if any(version != __version__ for version in versions):
                raise InputError(f"each worker of the cluster needs rigorflow {__version__}")
            if versions:
                self._workers, self._heard = len(versions), monotonic()
            self._called.set()
            if self._closed.wait(ROLL_CALL_SECONDS):
                return
            try:
                while True:
                    self._abandoned.get_nowait().cancel()
            except Empty:
                pass

    def size(self) -> int:
        if monotonic() - self._heard > _patience():
            self._closed.set()
        return 0 if self._closed.is_set() else max(1, self._workers)

    def submit(self, function: Callable[[bytes], bytes], parcel: bytes) -> Future[bytes]:
        future: Future[bytes] = self._executor.submit(function, parcel)
        return future

    def abandon(self, futures: Iterable[Future[bytes]]) -> None:
        for future in futures:
            self._abandoned.put(future)

    def close(self) -> None:
        """A cluster that was given up is not waited for."""
        if not self._closed.is_set():
            self._closed.set()
            self._thread.join(LEAST_PATIENCE_SECONDS)
