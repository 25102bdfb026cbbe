"""`analyze` on each model of the zoo and of the gallery: its answer against the true one, and what it costs.

Arguments select the models whose names contain one of them. Each runs in a process of its own, for its peak memory.
"""

import re
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import rigorflow

ROOT = Path(__file__).resolve().parents[2]
# The second line of a file of the zoo gives the truth.
TRUTHS = {
    "Almost every orbit reaches": {"almost_all_reach_global_minimum": True},
    "Every orbit converges, and an open set": {"converges": True, "almost_all_reach_global_minimum": False},
    "Some orbits are unbounded": {"bounded": False},
}
WARM_UP = {"variables": ["x", "y"], "loss": "(x*y - 1)^2"}


def models(folder: Path) -> dict[str, tuple[Path, dict[str, bool], list[str]]]:
    """For each name: the file, the true answers, and the sentences that the gallery quotes."""
    found = {}
    for path in sorted((ROOT / "tests/cases/zoo").glob("*.toml")):
        (truth,) = (answers for words, answers in TRUTHS.items() if f"# {words}" in path.read_text("utf-8"))
        found[path.stem] = path, truth, []
    page = (ROOT / "docs/gallery.md").read_text("utf-8")
    for number, (title, loss, quoted) in enumerate(
        re.findall(r"## (.*)\n[^`]*```toml\n([^`]*)```\s+```text\n([^`]*)", page)
    ):
        (path := folder / f"{number}.toml").write_text(loss, "utf-8")
        found[f"gallery: {title}"] = path, {}, quoted.splitlines()
    return found


def measured(path: Path, truth: dict[str, bool], quoted: list[str]) -> str:
    rigorflow.analyze(WARM_UP)
    with tempfile.TemporaryDirectory() as folder:
        out, start = Path(folder) / "out.json", time.process_time()
        result = rigorflow.analyze(path, out=out)
        seconds, size, start = time.process_time() - start, out.stat().st_size, time.process_time()
        (checked,) = rigorflow.verify(out).certificates
        checking = time.process_time() - start
    answers = {key: getattr(result, key) for key in truth}
    verdict = "right" if answers == truth and set(quoted) <= set(result.certificate.statements) else "open"
    if checked.reason or any(answer is not None and answer != truth[key] for key, answer in answers.items()):
        verdict = "WRONG"
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"{len(result.variables)} | {verdict} | {seconds:.1f} | {memory} | {size / 1000:.0f} | {checking:.1f}"


def main() -> None:
    print("| model | variables | answer | CPU s | MB of memory | kB of certificate | s to verify |")
    print("|---|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, model in models(Path(folder)).items():
            if any(part in name for part in sys.argv[1:] or [""]):
                print(f"| {name} | {pool.submit(measured, *model).result()} |", flush=True)


if __name__ == "__main__":
    main()
