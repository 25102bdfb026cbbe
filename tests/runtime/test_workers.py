import io
import math
import multiprocessing
import operator
import os
import signal
import socket
import sys
import time
from functools import partial

import pytest

import rigorflow
from rigorflow.checker.core.limits import Refusal, demand, metered, spend, work_left
from rigorflow.errors import InputError, Undecided
from rigorflow.runtime import workers as parallel
from rigorflow.runtime.workers import Workers

# Workers cannot import a test module, so a task is the text of an expression, or a call of a library's function.
evaluate = eval


def dies_once(marker, value):
    path = repr(str(marker))
    return f"{value} if (os := __import__('os')).path.exists({path}) else (os.mkdir({path}), os._exit(1))"


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running.scheduler_address


@pytest.mark.parametrize("jobs", [None, 3])
def test_results_are_in_order(jobs):
    with Workers(jobs) as workers:
        assert workers.run(operator.neg, range(30)) == [-k for k in range(30)]
        assert workers.run(operator.neg, []) == []
        here = set(workers.run(operator.call, [os.getpid] * 4)) == {os.getpid()}
        assert here == (jobs is None) and workers.stopped is None


def test_a_dead_worker_loses_nothing(tmp_path):
    with Workers(2) as workers:
        assert workers.run(evaluate, ["0", "1", dies_once(tmp_path / "died", 2), "3", "4"]) == [0, 1, 2, 3, 4]
    assert (tmp_path / "died").exists()


def test_a_task_that_kills_every_worker_stops_the_run():
    with Workers(2) as workers:
        assert workers.run(os._exit, [1, 1]) == [None, None]
        assert workers.stopped == parallel.WORKERS_DIE


def test_a_tasks_own_error_is_raised():
    with Workers(2) as workers, pytest.raises(ValueError):
        workers.run(math.sqrt, [1, -1])


def test_the_time_limit_hands_back_what_is_done_and_leaves_no_process():
    before = set(multiprocessing.active_children())
    with Workers(2) as workers:
        workers.run(operator.neg, range(8))
        workers.deadline = time.monotonic() + 1
        assert workers.run(evaluate, ["7", "__import__('time').sleep(600)"]) == [7, None]
        assert workers.stopped == parallel.TIME_LIMIT
        assert workers.run(operator.neg, [1]) == [None]
        assert workers.mapper(operator.neg, [1, 2]) == [-1, -2]
    assert set(multiprocessing.active_children()) <= before


def test_the_first_interrupt_stops_and_the_second_raises():
    before, interrupt = signal.signal(signal.SIGINT, signal.default_int_handler), partial(signal.raise_signal, 2)
    try:
        with Workers() as workers:
            assert workers.run(operator.call, [int, interrupt, int]) == [0, None, None]
            assert workers.stopped == parallel.INTERRUPTED
            with pytest.raises(KeyboardInterrupt):
                interrupt()
        with Workers() as workers, pytest.raises(Undecided, match="interrupted"), workers.all_or_nothing():
            interrupt()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no timers")
def test_work_with_nothing_to_keep_ends_at_the_time_limit():
    with Workers(time_limit=0.01) as workers, pytest.raises(Undecided, match="time limit"), workers.all_or_nothing():
        time.sleep(600)
    assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


def meter_binds(workers):
    with metered(100):
        workers.mapper(spend, [10, 20, 30])
        assert work_left() == 40
    for costs in ([60, 60], [1, 101]):
        with metered(100), pytest.raises(Refusal, match="limit on work"):
            workers.mapper(spend, costs)
    with pytest.raises(Refusal, match="first"):
        workers.mapper(partial(demand, False), ["first", "second", "third"])


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_meter_binds_in_workers(jobs):
    with Workers(jobs) as workers:
        meter_binds(workers)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_shown_only_on_a_terminal(monkeypatch, capsys, terminal):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda _: terminal})()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(parallel, "QUIET_SECONDS", 0)
    with Workers() as workers:
        workers.run(operator.neg, [1, 2], "[bold]cells")
    assert ("[bold]cells" in screen.getvalue()) == terminal
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"jobs": 0}, "jobs"),
        ({"jobs": True}, "jobs"),
        ({"jobs": 10**6}, "jobs"),
        ({"jobs": 2, "scheduler": "x"}, "not both"),
        ({"time_limit": 0}, "time limit"),
        ({"time_limit": math.nan}, "time limit"),
        ({"time_limit": "soon"}, "time limit"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        Workers(**options)


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach"), Workers(scheduler=f"127.0.0.1:{ours.getsockname()[1]}"):
            pass


def test_dask_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install .*\[cluster\]"), Workers(scheduler="unused"):
        pass


def test_a_cluster_does_the_work_and_survives_a_death(cluster, tmp_path):
    with Workers(scheduler=cluster) as workers:
        assert os.getpid() not in workers.run(operator.call, [os.getpid] * 4)
        meter_binds(workers)
        assert workers.run(evaluate, ["0", dies_once(tmp_path / "died", 1), "2"]) == [0, 1, 2]
    assert (tmp_path / "died").exists()


def test_the_certificate_does_not_depend_on_the_workers(cluster):
    rosenbrock = " + ".join(f"100*({b} - {a}^2)^2 + (1 - {a})^2" for a, b in ("ab", "bc", "cd"))
    loss = {"variables": list("abcd"), "loss": rosenbrock}
    runs = [rigorflow.critical(loss, box="-2,2", **options) for options in ({}, {"jobs": 2}, {"scheduler": cluster})]
    assert [point.kind for point in runs[0].points] == ["minimum", "minimum", "saddle"]
    assert runs[0].complete and len({run.certificate.data for run in runs}) == 1


def test_work_goes_on_here_when_a_cluster_has_no_worker(monkeypatch):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=0, **options) as empty,
        Workers(scheduler=empty.scheduler_address) as workers,
    ):
        monkeypatch.setattr(parallel, "PATIENCE_SECONDS", 0.3)
        assert workers.run(operator.call, [os.getpid] * 3) == [os.getpid()] * 3
