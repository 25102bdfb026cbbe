"""The time that `analyze` takes, and its answers."""

import time
from pathlib import Path

import rigorflow

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
CASES = [
    ("two-layer.toml", {"I1": 1}),
    ("width-two.toml", {"I1": 1, "I2": 2, "I3": 1}),
    ("three-layer.toml", {"I1": 1, "I2": 2}),
    ("rank-one.toml", {"balance": 1}),
    ("himmelblau.toml", {}),
    ("icl-1d.toml", {"N": 3, "I1": 1}),
    ("icl-full", {"kappa": 1}),
    ("icl-full", {"cov": "1,2,3"}),
]


def main() -> None:
    rigorflow.analyze(EXAMPLES / "two-layer.toml")
    print("| system | settings | converges | almost all | spurious | seconds |\n|---|---|---|---|---|--:|")
    for name, settings in CASES:
        start = time.process_time()
        result = rigorflow.analyze(EXAMPLES / name if name.endswith(".toml") else name, set=settings)
        seconds = time.process_time() - start
        answers = (result.converges, result.almost_all_reach_local_minimum, result.spurious_minimum)
        words = ["null" if answer is None else str(answer).lower() for answer in answers]
        chosen = ", ".join(f"{key} = {value}" for key, value in settings.items())
        print(f"| `{name}` | {chosen} | {' | '.join(words)} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
