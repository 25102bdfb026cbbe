"""From a bound on the orbits to a ball that holds the points with L ≤ ℓ and each invariant in a band."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ...checker.barriers.growth import placeholder
from ...checker.core.context import Context
from ...checker.core.poly import Poly
from ...checker.core.system import System
from ...checker.dynamics.bounds import Bounded
from ...checker.iterates.termwise import Between
from ...errors import Undecided
from ...exact.squares import Square, known
from ...runtime.deadline import checkpoint
from ..analysis.bound import prove_bounded
from ..analysis.convergence import MOST_VARIABLES
from ..analysis.stages import Stages, prove_confined, prove_stages
from ..derivation import Derivation
from . import lemmas
from .maxima import Maximum, maximum_with_no_ball
from .numbers import constant_term, root_above

# Given ℓ and the bands, the squared radius of the ball, with its lemma.
BallProver = Callable[[Poly, Mapping[str, Between]], Fraction]
NO_BOUND = (
    "no bound on the state was found in terms of the loss and of invariants of degree at most 2, so the iterates may "
    "be unbounded. `rigorflow analyze` says what was tried"
)


def usable_invariants(system: System) -> dict[str, Poly]:
    """Those whose drift can be bounded."""
    return {name: invariant for name, invariant in system.invariants.items() if invariant.degree() <= 2}


def _value(context: Context, constant: Poly) -> Poly:
    """The polynomial, with each symbol that a proof has defined as a quotient of numbers replaced by that."""
    values: dict[str, Poly] = {}
    for name, definition in context.definitions.items():
        divisor = definition.denominator.substitute(values).number()
        if divisor and not definition.root:
            values[name] = definition.numerator.substitute(values) / divisor
    return constant.substitute(values)


def _from_inequality(derivation: Derivation, bound: Bounded, ceiling: Poly, bands: Mapping[str, Between]) -> Fraction:
    system = derivation.context.system
    offset, slope = (_value(derivation.context, part) for part in (bound.offset, bound.slope))
    highest = lemmas.by_terms(derivation, offset, bands)
    ball = root_above(constant_term(highest + slope * ceiling), bound.power)
    size, top = lemmas.squared_length(derivation) ** bound.power, ball**bound.power
    parts = [
        known(bound.offset.substitute(system.invariants) + bound.slope * system.loss - size),
        known(highest - offset.substitute(system.invariants)),
        known(slope, ceiling - system.loss),
        known(top - highest - slope * ceiling),
    ]
    lemmas.is_sum(derivation, top - size, parts)
    lemmas.take_root(derivation, bound.power, ball)
    return ball


def _from_stages(derivation: Derivation, chain: Stages, ceiling: Poly, bands: Mapping[str, Between]) -> Fraction:
    """Each function in turn lies between two numbers, and at last each variable does."""
    system, sides = derivation.context.system, list(bands.values())
    if chain.floor is not None:
        sides.append(Between(system.loss, Poly.of(chain.floor), ceiling))
    for stage in chain.stages:
        named = {placeholder(index): side for index, side in enumerate(sides)}
        offset = stage.offset.substitute({name: side.function for name, side in named.items()})
        highest, slope = lemmas.by_terms(derivation, stage.offset, named), Poly.of(stage.slope)
        parts = [
            known(offset + slope * system.loss - stage.function**2),
            known(highest - offset),
            known(slope, ceiling - system.loss),
        ]
        found = Maximum(constant_term(highest + slope * ceiling), parts)
        # A stage's constants are far from the least, and each later stage raises the excess to a power.
        close = maximum_with_no_ball(stage.function**2, system.variables, ceiling - system.loss)
        if close and close.value < found.value:
            found = close
        half = root_above(found.value, 2)
        for room in (half - stage.function, half + stage.function):
            squares = [Square(1, room), Square(half**2 - found.value, 1), *found.squares]
            lemmas.is_sum(derivation, room, squares, times=2 * half)
        sides.append(Between(stage.function, Poly.of(-half), Poly.of(half)))
    latest = {side.function: side for side in sides}
    cube = {name: latest[Poly.symbol(name)] for name in system.variables}
    return constant_term(lemmas.by_terms(derivation, lemmas.squared_length(derivation), cube))


def ball_prover(derivation: Derivation) -> BallProver:
    """From a bound that has been proved, or else from one that is sought now. Raises `Undecided` if there is none."""
    system = derivation.context.system
    unusable = system.invariants.keys() - usable_invariants(system).keys()
    if not derivation.facts(Bounded):
        with suppress(Undecided):
            prove_bounded(derivation)
        checkpoint()
    for bound in derivation.facts(Bounded):
        if unusable.isdisjoint(bound.offset.symbols()):
            return partial(_from_inequality, derivation, bound)
    if not unusable and len(system.variables) <= MOST_VARIABLES:
        with suppress(Undecided, ArithmeticError):
            stages = prove_stages(derivation)
            prove_confined(derivation, stages)
            return partial(_from_stages, derivation, stages)
    raise Undecided(NO_BOUND)
