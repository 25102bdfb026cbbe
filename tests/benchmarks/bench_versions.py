"""CPU time of each command, side by side with an older version: whole processes, their children included.

python tests/benchmarks/bench_versions.py OLD [WORD …]

OLD is a checkout or a git revision. With words, only the commands that hold one of them are run.
The best of several runs counts, so the code is compiled already, as it is in an installed package.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
START = "1/2,1/4,-1/2,1"
UNDECIDED = 3  # the exit code of a map of basins with cells left open
# Each version reads its own examples and certificates, under {root}.
COMMANDS = [
    "prove remark-5.4 --force",
    f"orbit icl-1d --from {START}",
    f"orbit icl-1d --from {START} --until 10 --digits 20",
    "prove remark-4.3 --force",
    "prove full-model --force",
    "verify {root}/certificates/remark-5.4.json",
    "show {root}/certificates/remark-5.4.json",
    "model icl-full --set cov=1,2",
    "compare icl-1d {root}/docs/examples/icl-1d.toml",
    "critical icl-1d --set kappa=1",
    "critical icl-simplified --set kappa=-1 --set cov=1,2,3",
    "critical {root}/docs/examples/himmelblau.toml",
    "analyze {root}/docs/examples/himmelblau.toml",
    "analyze {root}/docs/examples/three-layer.toml",
    "analyze {root}/docs/examples/width-two.toml",
    "basins icl-1d --plane z=1/2:1,v=-1:1 --at U=1/10,Z=-1/5 --depth 2 --jobs 1",
    "report {root}/certificates/remark-5.4.json --out report",
    "export coq {root}/certificates/remark-5.4.json --out proof.v",
    "export checker --out verify.pyz",
    "--help",
]


def checkout(version, scratch):
    if Path(version).is_dir():
        return Path(version).resolve()
    archive = subprocess.run(["git", "archive", version], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x"], cwd=scratch, input=archive, check=True)
    return Path(scratch)


def cpu_seconds(root, command, cache):
    arguments = [word.format(root=root) for word in command.split()]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPATH": str(root), "PYTHONPYCACHEPREFIX": cache}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        done = subprocess.run(
            [sys.executable, "-m", "rigorflow", *arguments], cwd=folder, env=environment, capture_output=True
        )
    if done.returncode not in (0, UNDECIDED):
        raise SystemExit(f"{root}: `{command}` ended with {done.returncode}\n{done.stderr.decode()}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("old")
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as cache:
        roots = checkout(options.old, scratch), ROOT
        print("| command | old, s | new, s | ratio |\n|---|--:|--:|--:|")
        for command in COMMANDS:
            if not options.words or any(word in command for word in options.words):
                runs = [[cpu_seconds(root, command, cache) for root in roots] for _ in range(options.runs)]
                old, new = map(min, zip(*runs, strict=True))
                print(f"| `{command.replace('{root}/', '')}` | {old:.2f} | {new:.2f} | {new / old:.2f} |", flush=True)


if __name__ == "__main__":
    main()
