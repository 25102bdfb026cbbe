"""The result of `basins`, from the checked facts."""

from ...core.limits import demand
from ...core.section import Section
from ...core.syntax import write_number
from ...dynamics.sets import Point
from ...enclosures.intervals import enclosure
from ...tubes.basins import Basins
from ...tubes.goals import is_plain_box, result_name
from .formulas import about_system


def shortfall(basins: Basins) -> str | None:
    if not basins.finished:
        return "the time ran out, the search was interrupted, or its certificate grew too large; try a lesser depth"
    if not basins.shares:
        return (
            "no cell was decided: orbits must end at minima that are nondegenerate on their leaves, "
            "and a cell may not meet the boundary of a basin; try a greater depth or another plane"
        )
    return None


def _attractors(section: Section, basins: Basins) -> dict[str, object]:
    """A name alone says nothing. So its set must be one point of each leaf, or lie in a box that the result shows."""
    points = {step.fact.region for step in section.steps if isinstance(step.fact, Point) and not step.case}
    attractors: dict[str, object] = {}
    for region, share in basins.shares:
        demand(region in points or is_plain_box(region), "a limit must be a point of each leaf, or be given by a box")
        box = None if region.box is None else [enclosure(side) for side in region.box]
        attractors[result_name(region)] = {"share": write_number(share), "box": box}
    return attractors


def result(section: Section) -> dict[str, object]:
    claims = list(section.claimed(Basins))
    demand(len(claims) == 1, "the result of basins rests on exactly one claim about basins")
    basins, reason, variables = claims[0], shortfall(claims[0]), section.context.system.variables
    cells = [
        {"box": [[write_number(end) for end in side] for side in box], "limit": region.label if region else None}
        for box, region in basins.cells
    ]
    return {
        **({"status": "undecided", "reason": reason} if reason else {"status": "proved"}),
        **about_system(section.context),
        "plane": [variables[axis] for axis in basins.plane],
        "at": {name: write_number(low) for name, (low, high) in zip(variables, basins.box, strict=True) if low == high},
        "decided": write_number(sum(share for _, share in basins.shares)),
        "attractors": _attractors(section, basins),
        "cells": cells,
    }
