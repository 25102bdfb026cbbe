"""How soon the checker refuses files that ask for huge work: CPU time and peak memory of the whole process."""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.checker.costly import COSTLY, verify_under_caps

print("| file | bytes | CPU, s | memory, MB | reason |\n|---|--:|--:|--:|---|")
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "costly.json"
    for name, (make, _) in COSTLY.items():
        size = path.write_bytes(make())
        process = verify_under_caps(path, seconds=30, megabytes=2000)
        reason = "".join(process.stdout.read().splitlines()[1:2]).rpartition(": ")[2].strip()
        usage = os.wait4(process.pid, 0)[2]
        print(f"| {name} | {size} | {usage.ru_utime + usage.ru_stime:.2f} | {usage.ru_maxrss >> 10} | {reason} |")
