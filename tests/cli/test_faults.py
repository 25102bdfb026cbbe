"""Exit code 1 means "rejected", so no fault may end in it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import rigorflow
from rigorflow.api import model


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device that is always full")
@pytest.mark.parametrize("arguments", [["verify", "tests/fixtures/format-1/compare.json"], ["--help"]])
def test_a_full_disk(arguments):
    with open("/dev/full", "w") as full:
        options = {"stdout": full, "stderr": subprocess.PIPE, "cwd": Path(rigorflow.__file__).parents[1]}
        run = subprocess.run([sys.executable, "-m", "rigorflow", *arguments], text=True, **options)
    assert run.returncode == 2 and "No space left" in run.stderr and "Traceback" not in run.stderr


@pytest.mark.parametrize(
    ("error", "cause"),
    [(KeyError("\x1b[2J"), "KeyError"), (MemoryError(), "MemoryError"), (OSError(5, "Bad sector"), "Bad sector")],
)
def test_an_unexpected_exception(command, monkeypatch, error, cause):
    def fail(**_):
        raise error

    monkeypatch.setattr(model, "model", fail)
    text, as_json = command("model", "icl-1d"), command("model", "icl-1d", "--json")
    assert text.code == as_json.code == 2 and cause in text.err and "\x1b" not in text.err
    assert as_json.json["status"] == "error" and cause in as_json.json["reason"]


def test_sigterm_ends_a_command_that_has_nothing_to_keep(command, monkeypatch):
    monkeypatch.setattr(model, "model", lambda **_: signal.raise_signal(signal.SIGTERM))
    run = command("model", "icl-1d", "--json")
    assert run.code == 3 and "interrupted" in run.json["reason"]
