"""Finding a set that small steps cannot leave, and from it a step size."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpz

from ...checker.core.atoms import Value
from ...checker.core.context import Context
from ...checker.core.poly import Poly
from ...checker.core.system import System
from ...checker.dynamics.bounds import Bounded
from ...checker.iterates.steps import Descends, descends, quadratic_part, squared_hessian, start_sides
from ...checker.iterates.termwise import Between, greatest
from ...errors import Undecided
from ...exact.squares import form_matrix, known, rank_one_parts
from ...runtime.deadline import Stopped, checkpoint, unstoppable
from ...runtime.progress import progress
from ..analysis.bound import prove_bounded
from ..derivation import Derivation
from . import lemmas
from .maxima import Maximum, maximum, rounded

MOST_TRIALS = 3
MOST_BALLS = 3
NO_BOUND = (
    "no bound on the state was found in terms of the loss and of invariants of degree at most 2, so the iterates may "
    "be unbounded. `rigorflow analyze` says what was tried"
)
SHORT_OF_ONE = Fraction(999, 1000)


def usable_invariants(system: System) -> dict[str, Poly]:
    """Those whose drift can be bounded."""
    return {name: invariant for name, invariant in system.invariants.items() if invariant.degree() <= 2}


def _root_above(value: Fraction, power: int) -> Fraction:
    """A short positive number whose power is at least the value."""
    if value <= 0:
        return Fraction(1, 1000)
    fine = 10**6 * value.denominator
    whole = int(value * fine**power)
    root = int(fmpz(whole).root(power))
    return rounded(Fraction(root if root**power == whole else root + 1, fine), upward=True)


def _spectral_radius(form: Poly, variables: Sequence[str]) -> Fraction:
    """A short q with |form| ≤ q·|x|², which is the least such number if that is short."""
    matrix = form_matrix(form, variables)
    largest = max(abs(entry) for row in matrix for entry in row)
    if not largest:
        return largest
    estimate = Fraction(float(np.linalg.norm([[float(e / largest) for e in row] for row in matrix], 2))) * largest
    size = rounded(estimate * (1 - Fraction(1, 10**9)), upward=True)
    negated = [[-entry for entry in row] for row in matrix]
    if rank_one_parts(matrix, -size) is None or rank_one_parts(negated, -size) is None:
        return rounded(size * Fraction(1001, 1000), upward=True)
    return size


def _value(context: Context, constant: Poly) -> Poly:
    """The polynomial, with each symbol that a proof has defined as a quotient of numbers replaced by that."""
    values: dict[str, Poly] = {}
    for name, definition in context.definitions.items():
        divisor = definition.denominator.substitute(values).number()
        if divisor and not definition.root:
            values[name] = definition.numerator.substitute(values) / divisor
    return constant.substitute(values)


def _number(constant: Poly) -> Fraction:
    return constant.terms.get((), Fraction(0))


@dataclass(frozen=True)
class Trap:
    """The points with L ≤ ℓ and each invariant in its band. Where a `Maximum` is None, the bound is termwise."""

    bands: Mapping[str, Between]
    first_ball: Fraction  # the squared radius that the bound on orbits gives
    balls: Sequence[Maximum]  # each smaller one in turn
    half_side: Fraction
    fall: Fraction  # ℓ − c
    fall_squares: Maximum | None
    steepness: Fraction  # M
    steepness_squares: Maximum | None
    step: Fraction


class StepSearch:
    """What every trap for one box of starts shares."""

    def __init__(self, derivation: Derivation, centre: Sequence[Fraction], radius: Fraction, bound: Bounded) -> None:
        self._derivation, self._centre, self._radius, self._bound = derivation, centre, radius, bound
        system = self._system = derivation.context.system
        self._offset, self._slope = (_value(derivation.context, part) for part in (bound.offset, bound.slope))
        self._length, self._hessian = lemmas.squared_length(derivation), squared_hessian(system)
        self._starts = start_sides(system, tuple(map(Poly.of, centre)), Poly.of(radius))
        self._ceiling = greatest(system.loss, self._starts)
        self._invariants = usable_invariants(system)
        self._forms = {name: quadratic_part(system, invariant) for name, invariant in self._invariants.items()}
        self._sizes = {name: _spectral_radius(form, system.variables) for name, form in self._forms.items()}

    def _bands(self, room: Fraction) -> dict[str, Between]:
        bands = {}
        for name, invariant in self._invariants.items():
            margin = room * (self._sizes[name] or 1)
            low, high = -greatest(-invariant, self._starts), greatest(invariant, self._starts)
            bands[name] = Between(invariant, low - margin, high + margin)
        return bands

    def _maximum(self, function: Poly, bands: Mapping[str, Between], ball: Fraction) -> Maximum | None:
        conditions = [ball - self._length, self._ceiling - self._system.loss, *map(_inside, bands.values())]
        length = (ball.numerator.bit_length() - ball.denominator.bit_length()) // 2
        lengths = dict.fromkeys(self._system.variables, float(length))
        return maximum(function, [each for each in conditions if each.number() is None], lengths)

    def _trap(self, room: Fraction) -> Trap:
        """Each invariant may leave the range of the starts by `room` times the size of its quadratic part."""
        bands = self._bands(room)
        size = _number(greatest(self._offset, bands) + self._slope * self._ceiling)
        ball = first_ball = _root_above(size, self._bound.power)
        balls = []
        for _ in range(MOST_BALLS):
            smaller = self._maximum(self._length, bands, ball)
            if smaller is None or smaller.value >= ball:
                break
            balls.append(smaller)
            ball, shrunk = smaller.value, ball / smaller.value
            if shrunk < 8:
                break
        half = Poly.of(_root_above(ball, 2))
        cube = {name: Between(Poly.symbol(name), -half, half) for name in self._system.variables}

        def bound_on(function: Poly) -> tuple[Fraction, Maximum | None]:
            crude, close = _number(greatest(function, cube)), self._maximum(function, bands, ball)
            return (close.value, close) if close and close.value < crude else (crude, None)

        fall, fall_squares = bound_on(self._ceiling - self._system.loss)
        squared, steepness_squares = bound_on(self._hessian)
        fall, steepness = rounded(fall, upward=True), _root_above(squared, 2)
        limits = [1 / steepness, *([room / (2 * fall)] if fall and any(self._sizes.values()) else [])]
        step = rounded(SHORT_OF_ONE * min(limits), upward=False)
        return Trap(bands, first_ball, balls, _number(half), fall, fall_squares, steepness, steepness_squares, step)

    def best_trap(self) -> Trap:
        """Wider bands allow more drift, and hold steeper points. Seek the width at which both limit the step alike."""
        reach = max(abs(middle) + self._radius for middle in self._centre)
        room, traps = rounded(reach**2 / 2, upward=True, digits=2) or Fraction(1), []
        for trial in range(MOST_TRIALS):
            progress("seeking a step size", trial, MOST_TRIALS)
            try:
                checkpoint()
                traps.append(self._trap(room))
            except Stopped:
                if not traps:
                    raise
                break
            needed = 2 * traps[-1].fall / traps[-1].steepness
            if not (needed and any(self._sizes.values())) or needed <= room <= 2 * needed:
                break
            room = rounded(needed * Fraction(6, 5), upward=True, digits=2)
        return max(traps, key=lambda trap: trap.step)

    def _at_most(self, function: Poly, bound: Value, sides: Mapping[str, Between], close: Maximum | None) -> None:
        """The lemma that function ≤ bound, from its squares or else term by term."""
        found = lemmas.by_terms(self._derivation, function, sides) if close is None else Poly.of(close.value)
        if close is not None:
            lemmas.is_sum(self._derivation, found - function, close.squares)
        if found != Poly.of(bound):
            lemmas.is_sum(self._derivation, bound - function, [known(found - function), known(bound - found)])

    def _prove_ball(self, trap: Trap) -> Fraction:
        derivation, system, bound = self._derivation, self._system, self._bound
        size, offset = self._length**bound.power, self._offset.substitute(system.invariants)
        highest, top = lemmas.by_terms(derivation, self._offset, trap.bands), trap.first_ball**bound.power
        parts = [
            known(bound.offset.substitute(system.invariants) + bound.slope * system.loss - size),
            known(highest - offset),
            known(self._slope, self._ceiling - system.loss),
            known(top - highest - self._slope * self._ceiling),
        ]
        lemmas.is_sum(derivation, top - size, parts)
        lemmas.take_root(derivation, bound.power, trap.first_ball)
        for band in trap.bands.values():
            lemmas.is_sum(derivation, _inside(band), [known(band.function - band.low, band.high - band.function)])
        for ball in trap.balls:
            lemmas.is_sum(derivation, ball.value - self._length, ball.squares)
        return trap.balls[-1].value if trap.balls else trap.first_ball

    def prove(self, trap: Trap) -> Descends:
        derivation, system = self._derivation, self._system
        lemmas.by_terms(derivation, system.loss, self._starts)
        for name, invariant in self._invariants.items():
            lemmas.form_within(derivation, self._forms[name], self._sizes[name])
            margin = 2 * self._sizes[name] * trap.fall * trap.step
            for function, end in ((invariant, trap.bands[name].high), (-invariant, -trap.bands[name].low)):
                lemmas.strictly_below(derivation, function, self._starts, end - margin)
        cube = lemmas.cube_around_ball(derivation, self._prove_ball(trap), trap.half_side)
        self._at_most(self._ceiling - system.loss, trap.fall, cube, trap.fall_squares)
        self._at_most(self._hessian, trap.steepness**2, cube, trap.steepness_squares)
        bands = {name: {"between": [b.low, b.high], "size": self._sizes[name]} for name, b in trap.bands.items()}
        witness = {
            "from": list(self._centre),
            "radius": self._radius,
            "step": trap.step,
            "ceiling": self._ceiling,
            "floor": self._ceiling - trap.fall,
            "hessian": trap.steepness,
            "box": [[side.low, side.high] for side in cube.values()],
            "bands": bands or None,
        }
        return derivation.take(descends, witness)


def _inside(band: Between) -> Poly:
    """Not negative in the band. Unlike its two sides, this keeps the symmetries that change an invariant's sign."""
    return (band.function - band.low) * (band.high - band.function)


def _usable_bound(derivation: Derivation) -> Bounded:
    system = derivation.context.system
    unusable = system.invariants.keys() - usable_invariants(system).keys()
    if not derivation.facts(Bounded):
        with suppress(Undecided):
            prove_bounded(derivation)
        checkpoint()
    for bound in derivation.facts(Bounded):
        if unusable.isdisjoint(bound.offset.symbols()):
            return bound
    raise Undecided(NO_BOUND)


def prove_descends(derivation: Derivation, centre: Sequence[Fraction], radius: Fraction) -> Descends:
    """Take the steps for a fact `Descends`, or raise `Undecided`."""
    search = StepSearch(derivation, centre, radius, _usable_bound(derivation))
    trap = search.best_trap()
    with unstoppable():
        return search.prove(trap)
