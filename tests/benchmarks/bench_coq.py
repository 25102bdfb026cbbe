"""Exports certificates (by default all that are committed) and compiles them. Exits 1 if Coq does not accept one."""

import resource
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

import rigorflow  # noqa: E402
from tests.coq.support import STANDARD_AXIOMS, axioms, run_coq  # noqa: E402


def seconds_in_coq() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


failed = False
print("| certificate | theorems and lemmas | clauses assumed | kB | coqc, CPU s | verdict |\n|---|--:|--:|--:|--:|---|")
for path in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted((ROOT / "certificates").glob("*.json")):
    with tempfile.TemporaryDirectory() as folder:
        result = rigorflow.export_coq(path, out=Path(folder) / "Exported.v")
        if not result.files:
            sys.exit(f"{path}: {result}")
        data, before = result.files[0].read_bytes(), seconds_in_coq()
        run = run_coq(data.decode(), Path(folder))
    accepted = run.returncode == 0 and axioms(run.stdout) <= STANDARD_AXIOMS
    failed |= not accepted
    figures = f"{result.theorems} | {result.hypotheses} | {len(data) // 1000} | {seconds_in_coq() - before:.0f}"
    print(f"| `{path.stem}` | {figures} | {'compiles' if accepted else 'FAILS'} |", flush=True)
    print(run.stderr[:2000], end="", file=sys.stderr)
sys.exit(failed)
