"""A map of certified basins, drawn from the cells that the checker has accepted."""

from collections.abc import Iterable
from fractions import Fraction

from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..checker.core.context import Box
from ..checker.core.section import Section
from ..checker.core.wording import decimal, exact
from ..checker.tubes.basins import Basins
from .figure_files import COLOURS, TEXT_WIDTH, plain_style
from .orbit_figure import drawable

HATCHES = ("", "..", "//", "xx")
UNDECIDED = "#202020"
MOST_NAMED = 20
MOST_FIXED = 7


def _rectangles(cells: Iterable[Box]) -> list[list[tuple[float, float]]]:
    sides = ([[drawable(end) for end in side] for side in cell] for cell in cells)
    return [[(left, low), (right, low), (right, high), (left, high)] for (left, right), (low, high) in sides]


def _percent(share: Fraction, upward: bool = False) -> str:
    return f"{decimal(100 * share, 1, upward)}%"


def basin_figure(section: Section, claim: int = 0) -> Figure:
    """The figure for the section's first claim about basins, or a later one."""
    fact, variables = list(section.claimed(Basins))[claim], section.context.system.variables
    fixed = [f"{name} = {exact(low)}" for name, (low, high) in zip(variables, fact.box, strict=True) if low == high]
    with plain_style():
        figure = Figure(figsize=(TEXT_WIDTH, 3.8), layout="constrained")
        axes, handles = figure.subplots(), []
        undecided = _rectangles(cell for cell, region in fact.cells if region is None)
        axes.add_collection(PolyCollection(undecided, facecolors=UNDECIDED, edgecolors=UNDECIDED, linewidths=0.15))
        for number, (region, share) in enumerate(fact.shares):
            colour, hatch = COLOURS[number % len(COLOURS)], HATCHES[number // len(COLOURS) % len(HATCHES)]
            cells = _rectangles(cell for cell, own in fact.cells if own == region)
            axes.add_collection(PolyCollection(cells, facecolors=colour, edgecolors="w", linewidths=0.15, hatch=hatch))
            label = f"{region.label}: {_percent(share)}"
            handles.append(Patch(facecolor=colour, edgecolor="w", hatch=hatch, label=label))
        rest = 1 - sum((share for _, share in fact.shares), Fraction(0))
        handles = [*handles[:MOST_NAMED], Patch(facecolor=UNDECIDED, label=f"undecided: {_percent(rest, upward=True)}")]
        figure.legend(handles=handles, loc="outside right center", frameon=False, title="limit, and share of the area")
        across, up = ([drawable(end) for end in fact.box[axis]] for axis in fact.plane)
        where = f" at {', '.join(fixed)}".replace("-", "−") if 0 < len(fixed) <= MOST_FIXED else ""
        axes.set(xlabel=variables[fact.plane[0]], ylabel=variables[fact.plane[1]])
        axes.set_title(f"Certified basins{where}", wrap=True)
        if across[0] < across[1] and up[0] < up[1]:
            axes.set(xlim=across, ylim=up)
    return figure
