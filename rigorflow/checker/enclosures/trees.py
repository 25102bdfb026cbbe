"""Subdivision trees. The checker makes each cell itself, so no part of the box can be left out."""

from collections.abc import Sequence
from functools import partial

from ..core.context import Box
from ..core.limits import demand, spend
from ..core.reader import Fields, as_index, as_list
from ..core.step import Mapper
from .equations import Cell, Equations
from .intervals import as_integers

CELLS_PER_TASK = 2_000
DEPTH = 5_000


def _all_excluded(equations: Equations, cells: Sequence[tuple[list[int], Cell]]) -> bool:
    return all(equations.excludes(weights, cell) for weights, cell in cells)


def check_tree(equations: Equations, box: Box, tree: object, holders: Sequence[Box], mapper: Mapper = map) -> None:
    """Refuse unless each common zero in the box lies in one of the holders.

    The tree is a list of nodes, each before its lower half and then its upper half. A node is the number of an axis
    to halve, or weights that exclude the cell, or {"in": k} for a cell within the k-th holder.
    """
    holding = [Cell.of(holder) for holder in holders]
    waiting, excluded = [(Cell.of(box), 0)], []
    for node in as_list(tree):
        demand(bool(waiting), "the tree has a node too many")
        cell, depth = waiting.pop()
        spend(4 + len(box) * (1 + cell.bits // 16))
        if isinstance(node, list):
            excluded.append((as_integers(node), cell))
        elif isinstance(node, dict):
            fields = Fields(node)
            holder = holding[fields.take("in", lambda index: as_index(index, len(holding)))]
            fields.finish()
            demand(cell.within(holder), "a cell is not within the box that the tree names")
        else:
            demand(depth < DEPTH, f"the tree is past the limit of {DEPTH} levels")
            waiting += ((half, depth + 1) for half in reversed(cell.halves(as_index(node, len(box)))))
    demand(not waiting, "the tree leaves out a part of the box")
    tasks = [excluded[start : start + CELLS_PER_TASK] for start in range(0, len(excluded), CELLS_PER_TASK)]
    demand(all(list(mapper(partial(_all_excluded, equations), tasks))), "the weights of a cell do not exclude it")
