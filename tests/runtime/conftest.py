from types import SimpleNamespace

import pytest

from rigorflow.runtime import deadline, progress, signals


@pytest.fixture
def clock(monkeypatch):
    """Time stands still in this process, unless the test sets `now`."""
    time = SimpleNamespace(now=0.0)
    for module in (deadline, progress, signals):
        monkeypatch.setattr(module, "monotonic", lambda: time.now)
    return time
