"""Time and memory to find and to verify each named proof, and the time of --help: whole processes, by the clock."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rigorflow.api.prove import PROOFS

ANSWERS_TO_THE_REVIEW = ["model", "remark-5.4-convergence", "remark-5.4", "remark-4.3-example", "remark-4.3"]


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
    answers = [Path(folder, f"{name}.json") for name in (*ANSWERS_TO_THE_REVIEW, "review-checks")]
    print(f"\nThe first six together verify in {measure('verify', *answers)[0]:.1f} s.")
    print(f"All together verify in {measure('verify', folder)[0]:.1f} s.")
print(f"--help takes {min(measure('--help')[0] for _ in range(5)):.2f} s, the best of five runs.")
