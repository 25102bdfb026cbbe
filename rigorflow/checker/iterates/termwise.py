"""An upper bound on a polynomial of quantities that each lie between two constants."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from ..core.atoms import Atom, ge, le
from ..core.limits import demand
from ..core.poly import Monomial, Poly
from ..core.reader import Fields
from ..core.step import Clause, Step, rule
from ..core.syntax import read_poly


@dataclass(frozen=True)
class Between:
    function: Poly
    low: Poly
    high: Poly

    @property
    def atoms(self) -> tuple[Atom, Atom]:
        return ge(self.function, self.low), le(self.function, self.high)


def greatest(polynomial: Poly, sides: Mapping[str, Between]) -> Poly:
    """Expand about the middle of the sides, and give each term its greatest value."""
    centres = {name: (side.low + side.high) / 2 for name, side in sides.items()}
    demand(all(centre.number() is not None for centre in centres.values()), "the middle of a side must be a number")
    shifted = polynomial.substitute({name: Poly.symbol(name) + centre for name, centre in centres.items()})
    sizes: dict[Monomial, Fraction] = {}
    for monomial, value in shifted.terms.items():
        if not monomial:
            sizes[monomial] = value
        elif value > 0 or any(power % 2 for _, power in monomial):
            sizes[monomial] = abs(value)
    return Poly(sizes).substitute({name: side.high - centres[name] for name, side in sides.items()})


@rule("termwise")
def termwise(step: Step) -> Clause:
    """If each |uᵢ| ≤ rᵢ, a term a·uᵐ is at most |a|·rᵐ; and at most 0 if a < 0 and every power is even."""

    def read_side(value: object) -> Between:
        fields = Fields(value)
        function = fields.take("function", step.function)
        side = Between(function, fields.take("low", step.constant), fields.take("high", step.constant))
        fields.finish()
        return side

    sides = step.witness.named("sides", read_side)
    polynomial = step.witness.take("polynomial", lambda text: read_poly(text, sides))
    value = polynomial.substitute({name: side.function for name, side in sides.items()})
    given = tuple(atom for side in sides.values() for atom in side.atoms)
    return Clause(given, (le(value, greatest(polynomial, sides)),))
