"""`basins` on a plane of icl-1d, as a whole process with two workers, verification included. Arguments are depths."""

import json
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

PLANE = ["icl-1d", "--plane", "z=-1:1,v=-1:1", "--at", "U=1/10,Z=-1/5", "--jobs", "2"]

print("| depth | decided | decided cells | by the clock, s | CPU, s | largest process, MB | certificate, MB |")
print("|--:|--:|--:|--:|--:|--:|--:|")
for depth in sys.argv[1:] or ["5", "6", "7"]:
    with tempfile.TemporaryDirectory() as folder:
        out, start = Path(folder, "basins.json"), time.perf_counter()
        command = [sys.executable, "-m", "rigorflow", "basins", *PLANE, "--depth", depth, "--out", out, "--json"]
        process = subprocess.Popen(command, stdout=subprocess.PIPE)
        result = json.load(process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(result["reason"])
        cells = sum(cell["limit"] is not None for cell in result["cells"])
        share, seconds = float(Fraction(result["decided"])), time.perf_counter() - start
        cost = f"{seconds:.0f} | {usage.ru_utime + usage.ru_stime:.0f} | {usage.ru_maxrss >> 10}"
        print(f"| {depth} | {share:.1%} | {cells} | {cost} | {out.stat().st_size / 1e6:.1f} |", flush=True)
