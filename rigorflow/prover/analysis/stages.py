"""Bounds for a loss that grows slowly: one function at a time, f² ≤ Φ + cL, where Φ may use the earlier ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from ...checker.barriers.growth import StaysBounded, confined, placeholder
from ...checker.core.atoms import ge
from ...checker.core.poly import Poly
from ...checker.core.rules import refute
from ...checker.core.step import Clause
from ...errors import Undecided
from ...exact.factoring import ratio
from ...runtime.deadline import checkpoint
from ...runtime.progress import progress
from ..derivation import Derivation
from ..refutation import refutation
from .ansatz import TooLarge, products
from .frames import Frame, frames
from .identities import Monomials, find_identity
from .lemmas import by_squares
from .scales import Parities, natural_lengths

FLOORS = (0, -1, -100, -(10**4), -(10**8))


@dataclass(frozen=True)
class Stage:
    """function² ≤ offset + slope·L. The offset is a polynomial in the placeholders of the bounded functions."""

    function: Poly
    offset: Poly
    slope: Fraction = Fraction(0)


@dataclass(frozen=True)
class Stages:
    """The witness of the rule `confined`, so far."""

    invariants: tuple[Poly, ...]
    floor: Fraction | None = None
    stages: tuple[Stage, ...] = ()

    def bounded(self, loss: Poly) -> dict[str, Poly]:
        """The functions that are known to be bounded, under their placeholders."""
        functions = [*self.invariants, *([] if self.floor is None else [loss]), *(s.function for s in self.stages)]
        return {placeholder(index): function for index, function in enumerate(functions)}

    def then(self, stage: Stage) -> "Stages":
        return replace(self, stages=(*self.stages, stage))


def _stage(derivation: Derivation, frame: Frame, so_far: Stages, name: str, degree: int) -> Stage | None:
    """Prove a bound on one coordinate of the frame, by an identity of this degree."""
    system, coordinate = derivation.context.system, Poly.symbol(name)
    loss, bounded = system.loss.substitute(frame.to_new), so_far.bounded(system.loss)
    known = {key: function.substitute(frame.to_new) for key, function in bounded.items()}
    parities = Parities([loss], [*known.values()])
    monomials = Monomials(system.variables, natural_lengths(loss, system.variables), parities)
    named = [term for _, term in products({key: max(1, f.degree()) for key, f in known.items()}, degree)]
    pairs = [(term, whole) for term in named if (whole := term.substitute(known)) and not parities.of(whole)]
    blocks = [monomials.scalar(coordinate**2), monomials.scalar(-loss)]
    blocks += monomials.blocks(Poly.of(1), monomials.up_to(degree // 2))
    found = find_identity(blocks, [-monomials.scaled(whole) for _, whole in pairs], lambda left: 0 in left)
    if found is None:
        return None

    size, function = found.number(0, coordinate**2), coordinate.substitute(frame.to_old)
    parts = (term * (monomials.size(whole) * u) for (term, whole), u in zip(pairs, found.weights, strict=True))
    stage = Stage(function, Poly.sum(parts) / size, found.number(1, -loss) / size)
    squares = [(weight / size, base.substitute(frame.to_old), ()) for weight, base, _ in found.plain_squares(2)]
    if slack := stage.offset.substitute(bounded) + stage.slope * system.loss - function**2:
        goal = ge(slack)
        derivation.take(refute, refutation(goal, ratio(slack, goal.poly), [goal.negation], squares))
    return stage


def _with_the_variables(derivation: Derivation, frame: Frame, so_far: Stages) -> Stages:
    """Add each variable, as a polynomial in the coordinates of the frame."""
    system = derivation.context.system
    keys = {function: Poly.symbol(key) for key, function in so_far.bounded(system.loss).items()}
    coordinates = {name: keys[Poly.symbol(name).substitute(frame.to_old)] for name in system.variables}
    for variable in map(Poly.symbol, system.variables):
        if variable not in keys:
            so_far = so_far.then(Stage(variable, variable.substitute(frame.to_new).substitute(coordinates) ** 2))
    return so_far


def _shift(loss: Poly, name: str) -> Poly:
    """What to add to a variable to complete its highest power, if that has a number as its coefficient. Else 0."""
    parts = loss.by_power(name)
    top = max(parts, default=0)
    leading = parts[top].number() if top >= 2 else None
    return parts.get(top - 1, Poly.of(0)) / (top * leading) if leading else Poly.of(0)


def _straightened(derivation: Derivation, frame: Frame) -> Frame:
    """Coordinates in which a curved valley is an axis. Then it is seen exactly, from the monomials alone."""
    system = derivation.context.system
    loss, axes = system.loss.substitute(frame.to_new), {name: Poly.symbol(name) for name in system.variables}
    to_new, to_old = axes | frame.to_new, axes | frame.to_old
    for name in system.variables * len(system.variables):
        checkpoint()
        shift = _shift(loss, name)
        change = {name: axes[name] - shift}
        if shift.degree() >= 2 and len((straighter := loss.substitute(change)).terms) < len(loss.terms):
            loss, to_new = straighter, {key: poly.substitute(change) for key, poly in to_new.items()}
            to_old = to_old | {name: to_old[name] + shift.substitute(to_old)}
    return Frame(to_new, to_old)


def _in_frame(derivation: Derivation, frame: Frame, so_far: Stages, degree: int) -> Stages | None:
    waiting = list(variables := derivation.context.system.variables)
    while waiting:
        count = len(waiting)
        for name in list(waiting):
            progress("bounding one coordinate at a time", len(variables) - len(waiting), len(variables))
            if stage := _stage(derivation, frame, so_far, name, degree):
                so_far = so_far.then(stage)
                waiting.remove(name)
        if len(waiting) == count:
            return None
    return _with_the_variables(derivation, frame, so_far)


def _floor(derivation: Derivation) -> Fraction | None:
    for floor in FLOORS:
        with suppress(Undecided):
            by_squares(derivation, Clause((), (ge(derivation.context.system.loss, floor),)), extra_degrees=(0,))
            return Fraction(floor)
    return None


def _beginnings(derivation: Derivation) -> Iterator[tuple[Stages, int]]:
    """What is bounded from the start, with the degree of the identities as a multiple of that of L."""
    invariants = tuple(derivation.context.system.invariants.values())
    yield Stages(invariants), 1
    if (floor := _floor(derivation)) is not None:
        yield Stages(invariants, floor), 2


def prove_stages(derivation: Derivation) -> Stages:
    """Take the steps for the inequality of each stage, or raise `Undecided`. The system has no symbols."""
    loss = derivation.context.system.loss
    with suppress(TooLarge):
        for beginning, multiple in _beginnings(derivation):
            for frame in (_straightened(derivation, linear) for linear in frames(derivation.problem)):
                half = max(1, (loss.substitute(frame.to_new).degree() + 1) // 2)
                if found := _in_frame(derivation, frame, beginning, 2 * half * multiple):
                    return found
    raise Undecided("no bound on one coordinate after another was found")


def prove_confined(derivation: Derivation, found: Stages | None = None) -> StaysBounded:
    """Take the steps to show that every orbit is bounded, or raise `Undecided`. The stages are sought if not given."""
    found = found or prove_stages(derivation)
    stages = [{"function": s.function, "offset": s.offset, "slope": s.slope} for s in found.stages]
    return derivation.take(confined, {"invariants": found.invariants or None, "floor": found.floor, "stages": stages})
