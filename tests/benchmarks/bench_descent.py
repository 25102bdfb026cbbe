"""The step that `descent` certifies, beside that at which the loss first rises in floats; and its time."""

import itertools
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
import sympy

import rigorflow

ROOT = Path(__file__).resolve().parents[2]
CASES = [
    ("docs/examples/two-layer.toml", 2),
    ("icl-1d", 1),
    ("icl-simplified", 1),
    ("icl-full", 1),
    ("docs/examples/himmelblau.toml", 5),
    ("docs/examples/three-layer.toml", 1),
    ("tests/cases/zoo/factor-2x2-rank-1.toml", 1),
    ("tests/cases/zoo/deep-width-two.toml", 1),
]
RANDOM_STARTS, STEPS, GROWTH = 200, 30, 1.03


def first_rise(answer: dict) -> float:
    """The least step, on a geometric grid, at which the loss rises from a start on a lattice or at random."""
    symbols, formula = sympy.symbols(answer["variables"]), sympy.sympify(answer["loss"])
    loss, gradient = sympy.lambdify(symbols, formula), sympy.lambdify(symbols, [formula.diff(x) for x in symbols])
    inside = np.random.default_rng(0).uniform(-1, 1, (RANDOM_STARTS, len(symbols)))
    lattice = itertools.product((-1, 0, 1), repeat=len(symbols))
    starts = float(Fraction(answer["radius"])) * np.array([*lattice, *inside]).T

    def rises(step: float) -> bool:
        points, before = starts, loss(*starts)
        for _ in range(STEPS):
            points = points - step * np.array(gradient(*points))
            after = loss(*points)
            if np.any(after > before + 1e-9):
                return True
            before = after
        return False

    return next(filter(rises, (float(Fraction(answer["step"])) * GROWTH**k for k in itertools.count())))


def main() -> None:
    rigorflow.descent("icl-1d", radius=0)
    print(
        "| system | radius | step | the loss rises at | share | global minimum | CPU s |\n|---|--:|--:|--:|--:|---|--:|"
    )
    for name, radius in CASES:
        start = time.process_time()
        result = rigorflow.descent(ROOT / name if name.endswith(".toml") else name, radius=radius)
        seconds, step, rise = time.process_time() - start, float(result.step), first_rise(result.to_json())
        answer = {True: "true", False: "false", None: "null"}[result.almost_all_reach_global_minimum]
        figures = f"{radius} | {step:.3g} | {rise:.2g} | 1/{rise / step:.0f} | {answer} | {seconds:.1f}"
        print(f"| `{Path(name).stem}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
