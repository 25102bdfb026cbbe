"""Time and memory for the full model: whole processes, verification included. Add --all for the slow rows."""

import json
import os
import subprocess
import sys
import time

LEAVES = [("1,2", 1, 1), ("1,2", 20, 1), ("1,2", 1, -1), ("1,2", 1, 0), ("2,1;1,3", 5, -2), ("1,1", 1, 1)]
SLOW_LEAVES = [("1,100", 1000, 1), ("1,2", 10**6, 1)]
COVARIANCES = ["1,2", "2,1;1,3", "1,2,3", "1,2,3,4"]
SLOW_COVARIANCES = ["2,1,0.5,0.1;1,3,1,-0.2;0.5,1,4,1;0.1,-0.2,1,1.5"]
PROVE = """\
import sys
from rigorflow.builder import certify
from rigorflow.proofs.full_model import for_covariance
print(len(certify(for_covariance(sys.argv[1])).data))
"""


def measure(*arguments):
    """What a Python process printed, and its figures as cells of a table."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - start
    return json.loads(printed), f"{seconds:.1f} | {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss >> 10}"


slow = "--all" in sys.argv
print("| task | answer | clock, s | CPU, s | MB |\n|---|---|--:|--:|--:|")
for cov, N, kappa in LEAVES + SLOW_LEAVES * slow:
    settings = [f"--set=cov={cov}", f"--set=N={N}", f"--set=kappa={kappa}"]
    result, figures = measure("-m", "rigorflow", "critical", "icl-full", *settings, "--json")
    answer = f"{len(result['points'])} points{' and B' * len(result['continua'])}, complete"
    answer = answer if result["complete"] else "undecided"
    print(f"| `critical`, cov = {cov}, N = {N}, κ = {kappa} | {answer} | {figures} |", flush=True)
for cov in COVARIANCES + SLOW_COVARIANCES * slow:
    size, figures = measure("-c", PROVE, cov)
    print(f"| `for_covariance`, cov = {cov} | {size // 1000} kB | {figures} |", flush=True)
