"""`rigorflow critical`: whole processes, from the start of Python to a checked certificate, and then `verify` alone."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

ROSENBROCK = " + ".join(f"100*({b} - {a}^2)^2 + (1 - {a})^2" for a, b in pairwise("abcd"))
TEN = ",".join(map(str, range(1, 11)))
# A title, then a built-in system or a loss's variables and formula, then the options.
WORK = [
    ("Himmelblau, no box", ("xy", "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"), ""),
    ("six-hump camel on [−3, 3]²", ("xy", "(4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2"), "--box -3,3"),
    ("Rosenbrock on [−2, 2]⁴", ("abcd", ROSENBROCK), "--box -2,2"),
    ("Rosenbrock in four variables, no box", ("abcd", ROSENBROCK), ""),
    ("x⁴ on [−1, 1]", ("x", "x^4"), "--box -1,1"),
    ("(xy − 1)²/2 on [−2, 2]², no leaf", ("xy", "(x*y - 1)^2/2"), "--box -2,2"),
    ("`icl-1d`, κ = 1", "icl-1d", "--set kappa=1"),
    ("`icl-1d`, κ = 1, 1000 digits", "icl-1d", "--set kappa=1 --digits 1000"),
    ("`icl-simplified`, Λ = diag(1, …, 10), κ = −1", "icl-simplified", f"--set kappa=-1 --set cov={TEN}"),
]


def measure(*arguments):
    """What one command prints, and its seconds by the clock, seconds of CPU and peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "rigorflow", *map(str, arguments), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    if printed["status"] not in ("proved", "undecided"):
        raise SystemExit(f"rigorflow {arguments}: {printed['reason']}")
    return printed, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


with tempfile.TemporaryDirectory() as folder:
    file, certificate = Path(folder, "loss.toml"), Path(folder, "certificate.json")
    print("| work | status | points | time, s | CPU, s | MB | certificate, kB | verify, CPU s |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for title, system, options in WORK:
        if isinstance(system, tuple):
            file.write_text(f'variables = {list(system[0])}\nloss = "{system[1]}"\n')
        arguments = [file if isinstance(system, tuple) else system, *options.split(), "--out", certificate]
        result, seconds, cpu, megabytes = measure("critical", *arguments)
        found = f"{len(result['points'])}{' + B' * len(result['continua'])}"
        size, again = certificate.stat().st_size // 1000, measure("verify", certificate)[2]
        figures = f"{seconds:.1f} | {cpu:.1f} | {megabytes} | {size} | {again:.1f}"
        print(f"| {title} | {result['status']} | {found} | {figures} |", flush=True)
