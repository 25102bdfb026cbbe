"""How soon the checker refuses files that ask for huge work or memory: CPU time and peak memory of the process."""

import os
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.checker.costly import COSTLY, GREEDY, verify_under_caps

FILES = {name: make for name, (make, _) in COSTLY.items()} | GREEDY

print("| file | bytes | CPU, s | memory, MB | reason |\n|---|--:|--:|--:|---|")
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "costly.json"
    for name in sys.argv[1:] or FILES:
        size = path.write_bytes(FILES[name]())
        # The cap on memory is far above the checker's bound, so that it is the checker that stops.
        process = verify_under_caps(path, seconds=120, megabytes=1500)
        output = process.stdout.read()
        limit = re.search(r"past the limit( on \w+|.*)", output)
        usage = os.wait4(process.pid, 0)[2]
        figures = f"{size} | {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss * 1024 // 10**6}"
        print(f"| {name} | {figures} | {limit[0] if limit else output[-200:]} |", flush=True)
