import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from flint import ctx

import rigorflow
from rigorflow.runtime.precision import precision

CAMEL = {"variables": ["x", "y"], "loss": "2*x^2 - 21/20*x^4 + x^6/6 + x*y + y^2"}


def test_a_thread_waits_for_its_turn():
    before, entered, seen = ctx.prec, threading.Event(), []

    def other():
        with precision(30):
            entered.set()
            seen.append(ctx.prec)

    thread = threading.Thread(target=other)
    with precision(900):
        thread.start()
        assert not entered.wait(0.05) and ctx.prec == 900
    thread.join()
    assert seen == [30] and ctx.prec == before


def test_there_is_no_other_way_to_set_it():
    sources = Path(rigorflow.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if re.search(r"\bctx\.(work|prec|dps)", path.read_text("utf-8"))] == [
        "precision.py"
    ]


def test_commands_in_threads_give_what_they_give_in_turn():
    calls = [
        lambda: rigorflow.critical(CAMEL, digits=12),
        lambda: rigorflow.critical(CAMEL, digits=300),
        lambda: rigorflow.orbit(CAMEL, "1,1", until="1/8", digits=40),
    ]
    in_turn, before, interval = [call().to_json() for call in calls], ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(calls)) as threads:
            at_once = list(threads.map(lambda call: call().to_json(), calls))
    finally:
        sys.setswitchinterval(interval)
    assert at_once == in_turn and {result["status"] for result in at_once} == {"proved"} and ctx.prec == before
