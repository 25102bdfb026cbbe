"""The time of `report` beyond verification, the size of its bundle, and whether two runs agree byte for byte."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CERTIFICATES = Path(__file__).resolve().parents[2] / "certificates"
CASES = {
    "the two remarks": [CERTIFICATES / "remark-4.3.json", CERTIFICATES / "remark-5.4.json"],
    "all committed certificates": [CERTIFICATES],
}


def seconds(*arguments):
    """The wall time and the CPU time of one command, in a new process."""
    started, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "rigorflow", *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started, sum(os.times()[2:4]) - used


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def main():
    print("| certificates | `verify`, CPU | `report`, CPU | `report`, wall | `anc/` | two runs agree |")
    print("|---|---|---|---|---|---|")
    for name, paths in CASES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch, "first"), Path(scratch, "second")]
            _, checking = seconds("verify", *paths)
            wall, cpu = min(seconds("report", *paths, "--out", folder) for folder in folders)
            size = sum(map(len, contents(folders[0] / "anc").values())) / 1e6
            same = "yes" if contents(folders[0]) == contents(folders[1]) else "NO"
        print(f"| {name} | {checking:.1f} s | {cpu:.1f} s | {wall:.1f} s | {size:.2f} MB | {same} |")


if __name__ == "__main__":
    main()
