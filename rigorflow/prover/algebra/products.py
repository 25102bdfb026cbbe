"""Products of known atoms, and the witness of `refute` that is made of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...checker.core.atoms import Atom
from ...checker.core.poly import Poly
from ...checker.core.step import Clause
from .factoring import ratio

Multiple = tuple[Poly, Atom]  # a multiplier, and the equation that it multiplies


@dataclass(frozen=True)
class Product:
    """coefficient · Π atoms · square², where no atom is an equation."""

    coefficient: Fraction = Fraction(1)
    atoms: tuple[Atom, ...] = ()
    square: Poly = field(default_factory=lambda: Poly.of(1))

    @staticmethod
    def of(poly: Poly, atom: Atom) -> Product:
        """A polynomial, as a multiple of an atom about it."""
        return Product(ratio(poly, atom.poly), (atom,))

    def __mul__(self, other: Product) -> Product:
        return Product(self.coefficient * other.coefficient, self.atoms + other.atoms, self.square * other.square)

    def scaled(self, number: Fraction | int) -> Product:
        return replace(self, coefficient=self.coefficient * number)

    @property
    def value(self) -> Poly:
        return Poly.product([self.coefficient, self.square, self.square, *(atom.poly for atom in self.atoms)])

    @property
    def unsigned(self) -> tuple[Atom, ...]:
        """The atoms that keep the product from having a known sign."""
        return tuple(atom for atom, count in Counter(self.atoms).items() if atom.relation == "!=" and count % 2)

    @property
    def nonzero(self) -> bool:
        return self.square.number() is not None and all(atom.relation in (">", "!=") for atom in self.atoms)

    @property
    def sign(self) -> int:
        """1 or −1 if the product is known to be ≥ 0 or ≤ 0, and 0 if not."""
        return 0 if self.unsigned else 1 if self.coefficient > 0 else -1


def refutation(goal: Atom, terms: Sequence[Product], multiples: Sequence[Multiple]) -> tuple[Clause, dict[str, object]]:
    """The step that proves the goal from Σ terms + Σ multiples ≡ 0, an identity that may use the goal's negation.

    The terms have one sign and one of them is not zero, or there is just one term and it is not zero.
    """
    strict = next(index for index, term in enumerate(terms) if term.nonzero)
    scale = 1 / (terms[strict].coefficient * (terms[strict].square.number() or 1) ** 2)
    given: list[Atom] = []
    squares = []
    for term in (term for index, term in enumerate(terms) if index != strict):
        counts = Counter(term.atoms)
        base = Poly.product([term.square, *(atom.poly ** (count // 2) for atom, count in counts.items())])
        squares.append((term.coefficient * scale, base, [atom for atom, count in counts.items() if count % 2]))
        given += squares[-1][2]
    gathered: dict[Atom, Poly] = {}
    for multiplier, equation in multiples:
        gathered[equation] = gathered.get(equation, Poly.of(0)) + multiplier * scale
    gathered = {equation: multiplier for equation, multiplier in gathered.items() if multiplier}
    given = [atom for atom in dict.fromkeys([*terms[strict].atoms, *given, *gathered]) if atom != goal.negation]
    place = {atom: index for index, atom in enumerate([*given, goal.negation])}
    witness: dict[str, object] = {
        "given": given,
        "then": [goal],
        "strict": [place[atom] for atom in terms[strict].atoms],
        "squares": [
            {"weight": weight, "square": base} | ({"factors": [place[atom] for atom in atoms]} if atoms else {})
            for weight, base, atoms in squares
        ],
        "multiples": [{"times": multiplier, "atom": place[equation]} for equation, multiplier in gathered.items()],
    }
    return Clause(tuple(given), (goal,)), {key: value for key, value in witness.items() if value}
