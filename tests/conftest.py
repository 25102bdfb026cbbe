import json
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

from rigorflow import cli

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def certificates():
    """The folder of committed certificates."""
    return ROOT / "certificates"


@pytest.fixture
def command(capsys):
    """Runs the command line in this process. With --json, `.json` is the one object that it printed."""

    def run(*arguments):
        code = cli.run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err, json=json.loads(out) if "--json" in arguments else None)

    return run


@pytest.fixture(params=sorted(path.stem for path in (ROOT / "certificates").glob("*.json")))
def name_of_proof(request):
    return request.param


@pytest.fixture(autouse=True)
def default_interrupt():
    """A test run that was started in the background ignores Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
