"""Time and memory to find and to verify each named proof, and the time of --help: whole processes, by the clock."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rigorflow.api.prove import PROOFS


def measure(*arguments):
    """Seconds and peak megabytes of one command."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "rigorflow", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: rigorflow {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss >> 10


with tempfile.TemporaryDirectory() as folder:
    print("| proof | size, kB | find, s | find, MB | verify, s | verify, MB |\n|---|--:|--:|--:|--:|--:|")
    for name in PROOFS:
        path = Path(folder, f"{name}.json")
        found, verified = measure("prove", name, "--out", folder), measure("verify", path)
        figures = " | ".join(f"{seconds:.1f} | {megabytes}" for seconds, megabytes in (found, verified))
        print(f"| `{name}` | {path.stat().st_size // 1000} | {figures} |", flush=True)
    print(f"\nAll together verify in {measure('verify', folder)[0]:.1f} s.")
print(f"--help takes {min(measure('--help')[0] for _ in range(5)):.2f} s, the best of five runs.")
