"""A few short boxes around the many cells that a subdivision leaves undecided."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, lcm, prod

from ...checker.core.context import Box
from ...checker.enclosures.intervals import apart
from .cells import Branch
from .numbers import magnitude, widened

MOST_BOXES = 32
MOST_PLACES = 15


def _hull(branches: Sequence[Branch]) -> Box:
    cells = [cell for _, cell in branches]
    scale = lcm(*{cell.scale for cell in cells})
    return tuple(
        (
            Fraction(min((cell.centre[axis] - cell.radii[axis]) * (scale // cell.scale) for cell in cells), scale),
            Fraction(max((cell.centre[axis] + cell.radii[axis]) * (scale // cell.scale) for cell in cells), scale),
        )
        for axis in range(len(cells[0].centre))
    )


def _volume(box: Box) -> Fraction:
    return prod((high - low for low, high in box if high > low), start=Fraction(1))


def _joined(boxes: list[Box]) -> list[Box]:
    """Boxes that touch are joined, where that adds little."""
    joined: list[Box] = []
    while boxes:
        box = boxes.pop()
        for other in joined:
            hull = tuple((min(a, c), max(b, d)) for (a, b), (c, d) in zip(box, other, strict=True))
            if not apart(box, other) and 2 * _volume(hull) <= 3 * (_volume(box) + _volume(other)):
                joined.remove(other)
                boxes.append(hull)
                break
        else:
            joined.append(box)
    return joined


def _shortened(box: Box, within: Box) -> Box:
    """The box with ends of few digits. Much detail would only lengthen the tree around it."""
    sides = []
    for (low, high), (least, most) in zip(box, within, strict=True):
        if low < high:
            finest = MOST_PLACES + max(0, ceil(-magnitude(most - least)))
            low, high = widened((low, high), min(finest, ceil(2 - magnitude(high - low))))
        sides.append((max(low, least), min(high, most)))
    return tuple(sides)


def enclosing_boxes(branches: Sequence[Branch], within: Box) -> list[Box]:
    """Starting from all the cells as one group, part the largest group as the tree does, again and again."""
    groups = [(_hull(branches), list(branches))] if branches else []
    while len(groups) < MOST_BOXES and (several := [group for group in groups if len(group[1]) > 1]):
        largest = max(several, key=lambda group: _volume(group[0]))
        groups = [group for group in groups if group is not largest]
        paths = [path for path, _ in largest[1]]
        fork = next(place for place, (a, b) in enumerate(zip(min(paths), max(paths), strict=False)) if a != b)
        for side in "01":
            members = [branch for branch in largest[1] if branch[0][fork] == side]
            groups.append((_hull(members), members))
    return sorted(_joined([_shortened(hull, within) for hull, _ in groups]))
