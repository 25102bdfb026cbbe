"""Inequalities whose sums of squares are known in closed form, and too large to leave to the general search."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import log2, prod
from operator import mul

from ..checker.core.atoms import Atom, Value, eq, ge, gt
from ..checker.core.poly import Monomial, Poly
from ..checker.core.step import Fact
from ..errors import Undecided
from .algebra.factoring import exact_quotient, ratio
from .derivation import Derivation

Numbers = Sequence[Sequence[Fraction]]
RankOne = tuple[Fraction, Sequence[Fraction]]
Multiples = Iterable[tuple[Poly, Poly]]


@dataclass(frozen=True)
class Square:
    """weight · base² · factors. The weight has positive coefficients and positive symbols; each factor is known ≥ 0."""

    weight: Value
    base: Value
    factors: tuple[Poly, ...] = ()


def known(*factors: Poly, weight: Value = 1) -> Square:
    """A product of polynomials that are known not to be negative, as one term of a sum."""
    return Square(weight, 1, factors)


def scaled(weight: Value, squares: Iterable[Square]) -> list[Square]:
    return [Square(weight * square.weight, square.base, square.factors) for square in squares]


def total(squares: Iterable[Square]) -> Poly:
    return Poly.sum(Poly.product([s.weight, s.base, s.base, *s.factors]) for s in squares)


def rank_one_parts(matrix: Numbers, less: Fraction = Fraction(0)) -> list[RankOne] | None:
    """matrix − less·Id as a sum of terms δ·llᵀ with δ > 0; None unless it is positive semidefinite."""
    rest = [[entry - less * (i == j) for j, entry in enumerate(row)] for i, row in enumerate(matrix)]
    parts: list[RankOne] = []
    for index in range(len(rest)):
        top, pivot = rest[index], rest[index][index]
        if pivot < 0 or (pivot == 0 and any(top)):
            return None
        if pivot:
            parts.append((pivot, [entry / pivot for entry in top]))
            rest = [[a - row[index] * b / pivot for a, b in zip(row, top, strict=True)] for row in rest]
    return parts


def form_squares(matrix: Numbers, basis: Sequence[Poly]) -> list[Square]:
    """basisᵀ · matrix · basis, for a positive semidefinite matrix."""
    parts = rank_one_parts(matrix)
    if parts is None:
        raise Undecided("a quadratic form that should be a sum of squares is not one")
    return [Square(weight, Poly.sum(map(mul, line, basis))) for weight, line in parts]


def eigenvalue_floor(matrix: Numbers) -> Fraction:
    """For a positive definite matrix: its least eigenvalue if that is on the diagonal, else that cut to two digits."""
    least = min(row[i] for i, row in enumerate(matrix))
    if rank_one_parts(matrix, least) is not None:
        return least
    step = Fraction(10) ** len(str(int(least)))
    while rank_one_parts(matrix, 10 * step) is None:
        step /= 10
    return max(k * step for k in range(10, 100) if rank_one_parts(matrix, k * step) is not None)


def tensor_squares(tensor: Callable[..., Poly], forms: Sequence[tuple[Numbers, Fraction]]) -> list[Square]:
    """⟨T, (A ⊗ B ⊗ …)T⟩ − ab…·|T|², for the forms (A, a), (B, b), … with A ≥ a·Id, B ≥ b·Id, …

    The difference telescopes: (A − a) ⊗ B ⊗ … + a·Id ⊗ (B − b) ⊗ … + …
    """
    size, squares = len(forms[0][0]), []
    floors = [[(low, [Fraction(i == j) for j in range(size)]) for i in range(size) if low] for _, low in forms]
    wholes = [rank_one_parts(matrix) or [] for matrix, _ in forms]
    entries = {index: tensor(*index) for index in product(range(size), repeat=len(forms))}
    for place, (matrix, low) in enumerate(forms):
        for parts in product(*floors[:place], rank_one_parts(matrix, low) or [], *wholes[place + 1 :]):
            shares = {index: prod(line[i] for (_, line), i in zip(parts, index, strict=True)) for index in entries}
            base = Poly.sum(entries[index] * share for index, share in shares.items() if share)
            squares.append(Square(prod(weight for weight, _ in parts), base))
    return squares


def definite_on_box(
    poly: Poly, small: Sequence[str], sides: Mapping[str, tuple[Fraction, Fraction]]
) -> tuple[Fraction, list[Square]]:
    """A margin ε > 0, and squares with the sum poly − ε|u|² whose factors are the sides of the box.

    The small variables u have sides centred on 0, and each term of the polynomial has degree 2 or more in them.
    """
    offsets = {name: Poly.symbol(name) - (low + high) / 2 for name, (low, high) in sides.items()}
    radii = {name: (high - low) / 2 for name, (low, high) in sides.items()}
    shifted = poly.substitute({name: 2 * Poly.symbol(name) - offset for name, offset in offsets.items()})
    matrix, squares = [[Fraction(0)] * len(small) for _ in small], []
    diagonal = [abs(shifted.terms.get(((name, 2),), Fraction(1))) for name in small]
    for monomial, value in shifted.terms.items():
        names = sorted((name for name, power in monomial for _ in range(power)), key=lambda name: name not in small)
        (i, j), rest = map(small.index, names[:2]), names[2:]
        if not rest:
            matrix[i][j] += value / 2
            matrix[j][i] += value / 2
            continue
        # With δ the product of the other offsets, |δ| ≤ ρ, and 4δab + 2ρ(a² + b²) = (ρ + δ)(a + b)² + (ρ − δ)(a − b)².
        tilt = Fraction(2) ** round(log2(diagonal[i] / diagonal[j]) / 2)
        a, b, share = tilt * Poly.symbol(small[i]), Poly.symbol(small[j]) * (1 if value > 0 else -1), abs(value) / tilt
        for signs in product((1, -1), repeat=len(rest)):
            factors = tuple(radii[name] + sign * offsets[name] for name, sign in zip(rest, signs, strict=True))
            squares.append(Square(share / 2 ** (len(rest) + 1), a + prod(signs) * b, factors))
        cost = share * prod(radii[name] for name in rest) / 2
        matrix[i][i] -= cost * tilt**2
        matrix[j][j] -= cost
    if len(rank_one_parts(matrix) or ()) < len(small):
        raise Undecided("the polynomial is not shown to be positive on the box; try a smaller one")
    margin = eigenvalue_floor(matrix)
    lowered = [[entry - margin * (i == j) for j, entry in enumerate(row)] for i, row in enumerate(matrix)]
    return margin, [*squares, *form_squares(lowered, list(map(Poly.symbol, small)))]


def _refute(derivation: Derivation, goal: Atom, term: Poly, squares: Iterable[Square], multiples: Multiples) -> Fact:
    """The goal, from term · (what is positive if the goal fails) + Σ squares + Σ multiplier · g = 0."""
    given: dict[Atom, int] = {}

    def cite(atom: Atom) -> int:
        return given.setdefault(atom, len(given))

    def symbols(monomial: Monomial) -> list[int]:
        return [cite(gt(Poly.symbol(name))) for name, power in monomial for _ in range(power)]

    ((multiplier, scale),) = term.terms.items()
    weights: dict[tuple[Poly, tuple[int, ...]], Fraction] = {}
    for square in squares:
        if base := Poly.of(square.base):
            unit, atoms = eq(base).poly, list(map(ge, square.factors))
            share = ratio(base, unit) ** 2 * prod(map(ratio, square.factors, (atom.poly for atom in atoms))) / scale
            for monomial, weight in Poly.of(square.weight).terms.items():
                key = unit, tuple(sorted((*map(cite, atoms), *symbols(monomial))))
                weights[key] = weights.get(key, 0) + weight * share
    zeros = [{"times": part * ratio(g, eq(g).poly) / scale, "atom": cite(eq(g))} for part, g in multiples if part]
    strict = symbols(multiplier)
    witness = {
        "given": list(given),
        "then": [goal],
        "strict": strict + [len(given)] * (2 if goal.relation == "=" else 1),
        "squares": [{"weight": w, "square": base, "factors": factors} for (base, factors), w in weights.items() if w],
        "multiples": zeros,
    }
    return derivation.apply("core.refute", witness)


def nonnegative(
    derivation: Derivation, poly: Poly, squares: Iterable[Square], times: Value = 1, multiples: Multiples = ()
) -> Fact:
    """The lemma that poly ≥ 0 wherever each g is 0, from times · poly = Σ squares + Σ multiplier · g.

    `times` is one positive term, and `multiples` holds the pairs (multiplier, g).
    """
    return _refute(derivation, ge(poly), Poly.of(times) * ratio(poly, ge(poly).poly), squares, multiples)


def all_vanish(derivation: Derivation, squares: Sequence[Square]) -> None:
    """The lemmas that each base is 0 where the sum of the squares is at most 0. Each weight is one term."""
    deficit = known(-total(squares))
    for index, square in enumerate(squares):
        base = Poly.of(square.base)
        term = Poly.of(square.weight) * ratio(base, eq(base).poly) ** 2
        _refute(derivation, eq(base), term, [*squares[:index], *squares[index + 1 :], deficit], ())


def peel(poly: Poly, equations: Mapping[str, Poly]) -> tuple[Poly, list[tuple[Poly, Poly]]]:
    """poly = rest + Σ multiplier · g, as the rest and the pairs. Each g is its symbol plus what is free of that."""
    multiples = []
    for name, equation in equations.items():
        rest = poly.substitute({name: Poly.symbol(name) - equation})
        multiples.append((exact_quotient(poly - rest, equation) or Poly.of(0), equation))
        poly = rest
    return poly, multiples
