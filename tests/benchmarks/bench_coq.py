"""Exports certificates (by default all that are committed) and compiles them. Exits 1 if Coq does not accept one."""

import resource
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from rigorflow.checker.present.verdict import check  # noqa: E402
from rigorflow.coq.document import coq_document  # noqa: E402
from tests.coq.support import STANDARD_AXIOMS, axioms, run_coq  # noqa: E402


def seconds_in_coq() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


failed = False
print("| certificate | statements proved outright | hypotheses | kB | coqc, CPU s | verdict |")
print("|---|--:|--:|--:|--:|---|")
for path in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted((ROOT / "certificates").glob("*.json")):
    verdict = check(path.read_bytes())
    document, before = coq_document(verdict), seconds_in_coq()
    with tempfile.TemporaryDirectory() as folder:
        run = run_coq(document.text, Path(folder), alone=True)
    accepted = run.returncode == 0 and axioms(run.stdout) <= STANDARD_AXIOMS
    failed |= not accepted
    proved = [claim for section in document.outright for claim in section]
    figures = f"{sum(proved)} of {len(proved)} | {document.hypotheses} | {len(document.text.encode()) // 1000}"
    outcome = "compiles" if accepted else "FAILS"
    print(f"| `{path.stem}` | {figures} | {seconds_in_coq() - before:.0f} | {outcome} |", flush=True)
    print(run.stderr[:2000], end="", file=sys.stderr)
print(f"\nThe most memory that coqc took: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB")
sys.exit(failed)
