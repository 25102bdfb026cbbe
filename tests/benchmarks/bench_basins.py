"""`basins` on two planes, as a whole process with two workers, verification included. Arguments are depths."""

import json
import os
import subprocess
import sys
import tempfile
from fractions import Fraction
from itertools import product
from pathlib import Path

ZOO = Path(__file__).parents[1] / "cases" / "zoo"
PLANES = {
    "icl-1d": ["icl-1d", "--plane", "z=-1:1,v=-1:1", "--at", "U=1/10,Z=-1/5"],
    "phase-retrieval-2": [ZOO / "phase-retrieval-2.toml", "--plane", "x=-1:1,y=-1:1"],
}

print("| system | depth | decided | decided cells | CPU, s | largest process, MB | certificate, MB |")
print("|---|--:|--:|--:|--:|--:|--:|")
for name, depth in product(PLANES, sys.argv[1:] or ["5", "6", "7"]):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "basins.json")
        command = [sys.executable, "-m", "rigorflow", "basins", *PLANES[name], "--depth", depth]
        process = subprocess.Popen([*command, "--jobs", "2", "--out", out, "--json"], stdout=subprocess.PIPE)
        result = json.load(process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(result["reason"])
        cells = sum(cell["limit"] is not None for cell in result["cells"])
        share = float(Fraction(result["decided"]))
        cost = f"{usage.ru_utime + usage.ru_stime:.0f} | {usage.ru_maxrss >> 10}"
        print(f"| `{name}` | {depth} | {share:.1%} | {cells} | {cost} | {out.stat().st_size / 1e6:.1f} |", flush=True)
