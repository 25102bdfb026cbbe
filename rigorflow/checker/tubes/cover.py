"""A box cut into cells, each with a tube. The cells are independent, so they may be checked in parallel."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ..core.context import Box
from ..core.limits import Refusal, demand, spend
from ..core.poly import pay_for_number, size_in_bits
from ..core.reader import Fields, as_index, as_integer, as_list, as_number, as_text
from ..core.step import Step
from ..dynamics.walls import Ends
from ..enclosures.intervals import Interval
from .field import Field
from .goals import Goals, leaves_of
from .tube import Band, Piece, Tube, hull, read_piece

OPENING_PRECISION = 64
MOST_CUTS = 200
BATCH = 16

Cell = tuple[Box, object]  # with the witness of its tube, or None


@dataclass(frozen=True)
class Outcome:
    """What a tube shows of the orbits from its cell."""

    time: Fraction  # the pieces' total length
    bound: Box  # holds the orbits until then; with a trap, for ever
    state: Box  # holds them at that time
    limits: Box | None  # with a trap: holds their limits
    loss: Interval | None  # with a trap: the loss at the limits; else, with a label, the loss at that time
    label: str | None  # the set to which they converge


def halves(box: Box, axis: int) -> tuple[Box, Box]:
    low, high = box[axis]
    pay_for_number(size_in_bits(low) + size_in_bits(high))
    spend(len(box) // 8)
    middle = (low + high) / 2
    return (*box[:axis], (low, middle), *box[axis + 1 :]), (*box[:axis], (middle, high), *box[axis + 1 :])


def read_cover(value: object, box: Box) -> list[Cell]:
    """A tree in preorder. An integer halves the cell along that variable, and the lower half comes first."""
    waiting, cells = [(box, 0)], []
    for entry in as_list(value):
        demand(bool(waiting), "the cover goes on after its last cell")
        cell, cuts = waiting.pop()
        if entry is None or isinstance(entry, dict):
            cells.append((cell, entry))
        else:
            axis = as_index(entry, len(box))
            demand(cell[axis][0] < cell[axis][1], "a side that is a point cannot be halved")
            demand(cuts < MOST_CUTS, f"a cell is past the limit of {MOST_CUTS} cuts")
            waiting += [(half, cuts + 1) for half in reversed(halves(cell, axis))]
    demand(not waiting, "the cover leaves out a cell")
    return list(cells)


def read_tube(field: Field, cell: Cell) -> tuple[Tube, tuple[Piece, ...], Piece | None, str | None]:
    """A tube's pieces, its trap and the label of its end."""
    fields, size = Fields(cell[1]), len(field.variables)
    tube = Tube(field, cell[0], fields.take("degree", as_integer), fields.take("directions", as_integer))
    pieces = fields.each("pieces", lambda value: read_piece(value, tube.shape, size))
    trap = fields.optional("trap", lambda value: read_piece(value, tube.shape, size, lasting=True))
    label = fields.optional("set", as_text)
    fields.finish()
    return tube, pieces, trap, label


def check_tube(field: Field, goals: Goals, cell: Cell) -> Outcome:
    tube, pieces, trap, label = read_tube(field, cell)
    now: Band = tube.opening(max([OPENING_PRECISION, *(piece.precision for piece in pieces[:1])]))
    time, bound, limit, loss = Fraction(0), cell[0], None, None
    for number, piece in enumerate(pieces):
        try:
            during, now = tube.follow(now, piece)
        except Refusal as refusal:
            raise Refusal(f"piece {number}: {refusal}") from None
        time, bound = time + (piece.length or 0), hull([bound, during.box()])
        pay_for_number(size_in_bits(time))
    if trap is not None:
        during, end = tube.follow(now, trap)
        bound, limit, (loss,) = hull([bound, during.box()]), end.box(), end.range_of(field.loss)
    if label is not None and (limit is None or not goals.holds(label, limit)):
        demand(label in goals.reached(now), "the tube does not end where orbits are known to reach its set")
        loss = loss or now.range_of(field.loss)[0]
    return Outcome(time, bound, now.box() if pieces else cell[0], limit, loss, label)


def _check_batch(field: Field, goals: Goals, cells: Sequence[Cell]) -> list[Outcome]:
    return [check_tube(field, goals, cell) for cell in cells]


def check_cells(step: Step, start: Box, cells: Sequence[Cell]) -> list[Outcome]:
    demand(not step.case, "tubes must be checked on the whole domain, not in a case")
    field = Field(step.system, step.witness.take("weight", as_number))
    ends = [fact for fact in step.premises if isinstance(fact, Ends)]
    goals = Goals(step.context, leaves_of(step.context, start), ends)
    batches = [cells[at : at + BATCH] for at in range(0, len(cells), BATCH)]
    return [outcome for batch in step.map(partial(_check_batch, field, goals), batches) for outcome in batch]
