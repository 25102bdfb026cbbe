"""Costly files are refused, with the reason, by a process whose CPU time and memory are capped."""

import pytest

from tests.checker.costly import COSTLY, verify_under_caps


@pytest.mark.parametrize("name", COSTLY)
def test_refused_before_the_work_is_done(name, tmp_path):
    make, reason = COSTLY[name]
    path = tmp_path / "costly.json"
    path.write_bytes(make())
    # The cap leaves room for a slow machine; tests/benchmarks/bench_limits.py measures the time.
    process = verify_under_caps(path, seconds=6, megabytes=400)
    output, _ = process.communicate()
    assert process.returncode == 1
    assert output.startswith("REJECTED")
    assert "past the limit" in output
    assert reason in output
