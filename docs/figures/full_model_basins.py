"""An experiment in floating point, which proves nothing: how often starts of the full model end in each minimum.

Prints the counts as a table, and draws them in the PNG file of the same name.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import sympy
from matplotlib.figure import Figure
from scipy.integrate import solve_ivp

import rigorflow
from rigorflow.reporting.figure_files import COLOURS, plain_style, save_figure

LENGTHS, SCALES, STARTS = (1, 20), (0.01, 0.1, 1.0), 400
OTHER = "not settled"


def sample(length, scale, starts, losses):
    """For starts with independent N(0, scale²) coordinates: how many come to rest at each of the losses."""
    model = rigorflow.model("icl-full", set={"cov": "1,2", "N": length}).to_json()
    state = sympy.symbols(model["variables"])
    loss = sympy.sympify(model["loss"], {str(name): name for name in state})
    field = -sympy.Matrix([loss]).jacobian(state)
    value, velocity, jacobian = (
        sympy.lambdify([state], f, cse=True) for f in (loss, list(field), field.jacobian(state))
    )
    counts = Counter()
    for start in scale * np.random.default_rng(0).standard_normal((starts, len(state))):
        end = solve_ivp(
            lambda _, x: velocity(x), (0, 5_000), start, "LSODA", jac=lambda _, x: jacobian(x), rtol=1e-8, atol=1e-11
        ).y[:, -1]
        counts[next((known for known in losses if abs(value(end) - known) < 1e-7), OTHER)] += 1
    return counts


def certified_losses(length):
    """The losses of the minima, which are the same on every leaf."""
    found = rigorflow.critical("icl-full", set={"cov": "1,2", "N": length, "kappa": 1})
    return sorted({round(float(point.loss.low), 9) for point in found.points if point.kind == "minimum"})


def draw(axes, length, losses, counts):
    left = np.zeros(len(SCALES))
    for outcome, colour in (*zip(losses, COLOURS, strict=False), (OTHER, "0.7")):
        shares = np.array([100 * count[outcome] / count.total() for count in counts])
        if shares.any():
            kind = "global" if outcome == losses[0] else "not global"
            label = outcome if outcome == OTHER else f"{kind}, L = {outcome:.4f}".replace("-", "−")
            bars = axes.barh([f"σ = {scale:g}" for scale in SCALES], shares, left=left, color=colour, label=label)
            texts = [f"{share:.0f}%" if share >= 5 else "" for share in shares]
            axes.bar_label(bars, texts, label_type="center", color="white" if kind == "global" else "black")
            left += shares
    axes.set(title=f"N = {length}", xlim=(0, 100), xlabel="share of the starts, %")
    axes.invert_yaxis()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.28), frameon=False)


def main(path, starts=STARTS):
    print("| N | σ | starts that end at each loss |\n|--:|--:|---|")
    with plain_style():
        figure = Figure(figsize=(8.4, 3.9), layout="constrained")
        figure.suptitle(f"Experiment, not a proof: where {starts} starts from N(0, σ²) end, for Λ = diag(1, 2)")
        for axes, length in zip(figure.subplots(1, 2, sharey=False), LENGTHS, strict=True):
            losses = certified_losses(length)
            counts = [sample(length, scale, starts, losses) for scale in SCALES]
            for scale, count in zip(SCALES, counts, strict=True):
                print(f"| {length} | {scale:g} | {', '.join(f'{key}: {count[key]}' for key in (*losses, OTHER))} |")
            draw(axes, length, losses, counts)
    save_figure(figure, path)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else Path(__file__).with_suffix(".png"))
