"""Finding a bound |x|²ᵏ ≤ Φ(I) + cL, and proving it by an exact sum of squares."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from ...checker.core.atoms import ge, gt
from ...checker.core.limits import Refusal, metered
from ...checker.core.poly import Poly
from ...checker.core.rules import refute
from ...checker.core.step import Clause
from ...checker.core.wording import listed
from ...checker.dynamics.bounds import Bounded, bounded
from ...errors import Undecided
from ...exact.factoring import ratio
from ...models.problem import Problem
from ...models.symbols import cancelled
from ...runtime.deadline import Stopped, checkpoint, unstoppable
from ...runtime.progress import progress
from ..derivation import Derivation
from ..numbers import significant
from ..refutation import Term, refutation
from .ansatz import Ansatz, BoundSearch, BoundShape, TooLarge
from .faces import interior
from .frames import frames
from .identities import NUMERICAL_FAILURES, WORK_PER_PROGRAM
from .programs import Block, SemidefiniteProgram
from .rounding import exact_squares

TOO_LARGE = "the next semidefinite program is too large"


@dataclass(frozen=True)
class Bound:
    """offset + slope·(the cleared loss) − m·|x|^(2·power) = Σ weight·base²·(a condition on the symbols, or 1)."""

    power: int
    offset: Poly
    slope: Fraction
    squares: Sequence[Term]


def _short_statements(
    program: SemidefiniteProgram, count: int, units: dict[int, Fraction], margin: float
) -> Iterator[dict[int, Fraction]]:
    """Values for the free unknowns of the statement, the shortest to print first. `units` undoes their scaling."""
    size = program.spans[-1].start
    for share, precisions in ((1 / 50, (2, 3)), (1 / 2, (3, 6, 12))):
        unknowns = program.leanest(count, share * margin, size).unknowns
        for digits in precisions:
            values = {index: unknowns[index] for index in program.free if index in units}
            yield {
                index: significant(Fraction(value) * units[index], digits) / units[index]
                if abs(value) > margin * 10.0 ** (-2 - digits)
                else Fraction(0)
                for index, value in values.items()
            }


def _rounded(search: BoundSearch, shape: BoundShape, ansatz: Ansatz) -> Bound | None:
    def keeps_a_size(blocks: Sequence[Block]) -> bool:
        return any(block.basis for block in blocks[-len(ansatz.sizes) :])

    everything = [*(block for _, block in ansatz.squares), ansatz.slope, *ansatz.sizes]
    found = interior(everything, ansatz.terms, keeps_a_size)
    if found is None:
        return None
    blocks, wide, centre = found
    squares = [(atom, block) for (atom, _), block in zip(ansatz.squares, blocks, strict=False) if block.basis]
    slope, *sizes = blocks[len(ansatz.squares) :]
    power = max(k for k, block in enumerate(sizes, 1) if block.basis)
    margin = centre.margin / centre.unknowns[wide.spans[-1].start]

    # The unknowns are the Gram matrices, then c if it may be positive, then λ, then the coefficients of Φ.
    stated = [slope, sizes[power - 1]] if slope.basis else [sizes[power - 1]]
    program = SemidefiniteProgram([*(block for _, block in squares), *stated], ansatz.terms)
    size, size_scale = program.spans[-1].start, search.scale(search.size(shape, power))
    units = {size + 1 + index: min(named.terms.items())[1] for index, named in enumerate(ansatz.named_terms)}
    units |= {size: size_scale} | ({size - 1: search.scale(search.weighted_loss(shape))} if slope.basis else {})
    for fixed in _short_statements(program, len(squares), {i: unit / size_scale for i, unit in units.items()}, margin):
        values = program.exactly(fixed)
        steepness = values[size - 1] * units[size - 1] if slope.basis else Fraction(0)
        parts = exact_squares(program, len(squares), fixed) if values[size] > 0 and steepness >= 0 else None
        if parts is None:
            continue
        share, terms = 1 / (values[size] * size_scale), []
        for (atom, block), part in zip(squares, parts, strict=True):
            scale = share * ratio(block.factor, atom.poly if atom else Poly.of(1))
            for square in part:
                weight, base = Poly.of(square.weight).number() or 0, Poly.of(square.base)
                terms.append((weight * scale, base.substitute(search.frame.to_old), [atom] if atom else []))
        offset = Poly.sum(named * value for named, value in zip(ansatz.named_terms, values[size + 1 :], strict=True))
        return Bound(power, offset * share, steepness * share, terms)
    return None


def _shortened(search: BoundSearch, shape: BoundShape, ansatz: Ansatz, bound: Bound) -> Bound:
    """The margin for rounding leaves small terms in Φ. Most are not needed, so try again without them."""
    scale = search.scale(search.size(shape, bound.power))
    leading = (min(named.terms.items()) for named in ansatz.named_terms)
    weights = [abs(bound.offset.terms.get(monomial, 0) / unit) * scale for monomial, unit in leading]
    for share in (Fraction(1, 4), Fraction(1, 25)):
        kept = [index for index, weight in enumerate(weights) if weight >= share or index == 0]
        if len(kept) >= sum(map(bool, weights)):
            break
        terms, named = ([every[index] for index in kept] for every in (ansatz.terms, ansatz.named_terms))
        with suppress(Stopped, Refusal, *NUMERICAL_FAILURES), metered(WORK_PER_PROGRAM):
            shorter = _rounded(search, shape, replace(ansatz, terms=terms, named_terms=named))
            if shorter is not None and shorter.power == bound.power:
                return shorter
    return bound


def _reciprocal(derivation: Derivation, divisor: Poly) -> Poly:
    return derivation.reciprocal(divisor, f"inv_{min(divisor.symbols())}" if len(divisor.terms) == 1 else "inv")


def _prove(derivation: Derivation, search: BoundSearch, shape: BoundShape, bound: Bound) -> Bounded:
    system = derivation.context.system
    inverse = Poly.product(_reciprocal(derivation, atom.poly) for atom in shape.multiplier)
    slope = Poly.product([bound.slope, search.clearing, *(atom.poly for atom in shape.slope)])
    offset, slope = (cancelled(part * inverse, derivation.reciprocals) for part in (bound.offset, slope))
    size = system.inner(system.position, system.position) ** bound.power
    slack = offset.substitute(system.invariants) + slope * system.loss - size
    goal = ge(slack)
    radial = [gt(1 + system.inner(system.position, system.position))] if shape.radial else []
    witness = refutation(goal, ratio(slack, goal.poly), [*shape.multiplier, *radial, goal.negation], bound.squares)
    inequality = derivation.take(refute, witness)
    if radial:
        inequality = derivation.lemma(Clause((), (goal,)), [derivation.lemma(Clause((), (*radial,))), inequality])
    return derivation.take(bounded, {"power": bound.power, "offset": offset, "slope": slope}, [inequality])


def _what_was_tried(half_degree: int, invariants: Sequence[str], tried: Sequence[BoundShape], stop: str) -> str:
    sought = "|x|²ᵏ ≤ Φ(I) + cL" if invariants else "|x|²ᵏ ≤ Φ + cL"
    text = f"no bound {sought} was found"
    if tried:
        text += f": sums of squares were tried for k up to {half_degree}, with "
        if invariants:
            degree = max(shape.degree for shape in tried)
            text += f"Φ any polynomial in {listed(invariants)} of degree up to {degree} in the variables"
        else:
            text += "Φ a constant, since no linear or quadratic invariant was found"
    return f"{text}; {stop}" if stop else text


def _attempts(problem: Problem) -> Iterator[tuple[BoundSearch, BoundShape]]:
    for frame in frames(problem):
        checkpoint()
        with metered(WORK_PER_PROGRAM):
            search = BoundSearch(problem, frame)
        shapes = list(search.shapes())
        for number, shape in enumerate(shapes):
            progress("seeking a bound", number, len(shapes))
            yield search, shape


def prove_bounded(derivation: Derivation) -> Bounded:
    """Take the steps for a fact `Bounded`, or raise `Undecided` with what was tried."""
    tried, stop, half_degree = [], "", 0
    try:
        for search, shape in _attempts(derivation.problem):
            try:
                with metered(WORK_PER_PROGRAM):
                    ansatz = search.ansatz(shape)
                    bound = _rounded(search, shape, ansatz)
            except (TooLarge, Refusal):
                stop = TOO_LARGE
                continue
            except NUMERICAL_FAILURES:
                bound = None
            if bound is not None:
                bound = _shortened(search, shape, ansatz, bound)
                with unstoppable():
                    return _prove(derivation, search, shape, bound)
            checkpoint()
            tried.append(shape)
            half_degree = search.half_degree
    except Stopped as failure:
        stop = str(failure)
    except Refusal:
        stop = TOO_LARGE
    raise Undecided(_what_was_tried(half_degree, list(derivation.context.system.invariants), tried, stop))
