"""Sparse polynomials with rational coefficients, in named symbols."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm

from . import limits
from .limits import Refusal, demand, spend

Monomial = tuple[tuple[str, int], ...]


@lru_cache(maxsize=1 << 16)
def monomial_product(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for name, power in right:
        powers[name] = powers.get(name, 0) + power
    return tuple(sorted(powers.items()))


def monomial_degree(monomial: Monomial) -> int:
    return sum(power for _, power in monomial)


def size_in_bits(number: Fraction | int) -> int:
    return number.numerator.bit_length() + number.denominator.bit_length()


def pay_for_number(bits: int) -> None:
    """Pay for one operation on rationals of this size; long division makes its cost quadratic."""
    if bits > limits.COEFFICIENT_BITS:
        raise Refusal(f"a number is past the limit of {limits.COEFFICIENT_BITS} bits")
    spend(2 + (bits // 600) ** 2)


def check_terms(count: int) -> None:
    if count > limits.TERMS:
        raise Refusal(f"a polynomial is past the limit of {limits.TERMS} terms")


def check_degree(degree: int) -> None:
    if degree > limits.DEGREE:
        raise Refusal(f"a polynomial is past the limit of degree {limits.DEGREE}")


class Poly:
    """An immutable polynomial. Arithmetic accepts integers and fractions too."""

    __slots__ = ("_hash", "size", "terms")

    def __init__(self, terms: Mapping[Monomial, Fraction]) -> None:
        check_terms(len(terms))
        self.size = len(terms) + sum(map(len, terms)) // 8  # the work of one pass over the terms
        spend(3 + self.size)
        self.terms = {monomial: value for monomial, value in terms.items() if value}
        self._hash: int | None = None

    @staticmethod
    def symbol(name: str) -> Poly:
        return Poly({((name, 1),): Fraction(1)})

    @staticmethod
    def of(value: Poly | Fraction | int) -> Poly:
        if isinstance(value, Poly):
            return value
        if not isinstance(value, Fraction | int):
            raise TypeError(f"expected a polynomial, an integer or a Fraction, not {type(value).__name__}")
        return Poly({(): Fraction(value)})

    @staticmethod
    def sum(parts: Iterable[Poly | Fraction | int]) -> Poly:
        total: dict[Monomial, Fraction] = {}
        for part in parts:
            summand = Poly.of(part)
            spend(summand.size)
            for monomial, value in summand.terms.items():
                if monomial in total:
                    pay_for_number(size_in_bits(total[monomial]) + size_in_bits(value))
                    total[monomial] += value
                else:
                    total[monomial] = value
        return Poly(total)

    @staticmethod
    def product(parts: Iterable[Poly | Fraction | int]) -> Poly:
        total = Poly.of(1)
        for part in parts:
            total *= part
        return total

    def __add__(self, other: Poly | Fraction | int) -> Poly:
        return Poly.sum((self, other))

    __radd__ = __add__

    def __neg__(self) -> Poly:
        return Poly({monomial: -value for monomial, value in self.terms.items()})

    def __sub__(self, other: Poly | Fraction | int) -> Poly:
        return self + -other

    def __rsub__(self, other: Fraction | int) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Fraction | int) -> Poly:
        factor = Poly.of(other)
        check_degree(self.degree() + factor.degree())
        left, left_scale, left_bits = self._over_common_denominator()
        right, right_scale, right_bits = factor._over_common_denominator()
        pay_for_number(left_bits + right_bits)
        width = max(map(len, left), default=0) + max(map(len, right), default=0)
        spend(10 + len(left) * len(right) * (1 + width // 4 + (left_bits // 300) * (right_bits // 300)))
        new_term = 4 + width // 2 + ((left_bits + right_bits) // 600) ** 2
        total: dict[Monomial, int] = {}
        for first, a in left.items():
            before = len(total)
            for second, b in right.items():
                monomial = monomial_product(first, second)
                total[monomial] = total.get(monomial, 0) + a * b
            check_terms(len(total))
            spend((len(total) - before) * new_term)
        scale = left_scale * right_scale
        return Poly({monomial: Fraction(value, scale) for monomial, value in total.items()})

    __rmul__ = __mul__

    def __truediv__(self, divisor: Fraction | int) -> Poly:
        return self * Fraction(1, divisor)

    def __pow__(self, exponent: int) -> Poly:
        demand(0 <= exponent <= limits.COEFFICIENT_BITS, "an exponent is negative or past the limit")
        check_degree(self.degree() * exponent)
        if exponent <= 1:
            return self if exponent else Poly.of(1)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __eq__(self, other: object) -> bool:
        spend(self.size)
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset((m, v.numerator, v.denominator) for m, v in self.terms.items()))
        return self._hash

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __reduce__(self) -> tuple[type[Poly], tuple[dict[Monomial, Fraction]]]:
        # The cached hash would be wrong in another process.
        return Poly, (self.terms,)

    def __repr__(self) -> str:
        return f"Poly({self.terms!r})"

    def _over_common_denominator(self) -> tuple[dict[Monomial, int], int, int]:
        """The integer coefficients of a multiple of this polynomial, the multiplier, and their size in bits."""
        scale = 1
        for value in self.terms.values():
            if scale % value.denominator:
                scale = lcm(scale, value.denominator)
                pay_for_number(scale.bit_length())
        spend(self.size + len(self.terms) * (scale.bit_length() // 600) ** 2)
        integers = {m: value.numerator * (scale // value.denominator) for m, value in self.terms.items()}
        return integers, scale, max(number.bit_length() for number in (scale, *integers.values()))

    def primitive(self) -> Poly:
        """The positive multiple whose coefficients are coprime integers."""
        integers, _, bits = self._over_common_denominator()
        spend(len(integers) * (2 + (bits // 600) ** 2))
        divisor = gcd(*integers.values())
        return Poly({monomial: Fraction(value // divisor) for monomial, value in integers.items()})

    def symbols(self) -> set[str]:
        spend(self.size)
        return {name for monomial in self.terms for name, _ in monomial}

    def degree(self) -> int:
        spend(self.size)
        return max(map(monomial_degree, self.terms), default=0)

    def ordered_terms(self) -> list[tuple[Monomial, Fraction]]:
        """The terms by falling degree, then alphabetically."""
        spend(4 * self.size)
        return sorted(self.terms.items(), key=lambda t: (-monomial_degree(t[0]), [(s, -k) for s, k in t[0]]))

    def number(self) -> Fraction | None:
        """The value of a polynomial without symbols; None for any other."""
        return None if any(self.terms) else self.terms.get((), Fraction(0))

    def by_power(self, name: str) -> dict[int, Poly]:
        """The coefficient of each power of one symbol."""
        spend(2 * self.size)
        groups: dict[int, dict[Monomial, Fraction]] = {}
        for monomial, value in self.terms.items():
            rest = tuple(factor for factor in monomial if factor[0] != name)
            groups.setdefault(dict(monomial).get(name, 0), {})[rest] = value
        return {power: Poly(terms) for power, terms in groups.items()}

    def derivative(self, name: str) -> Poly:
        spend(self.size)
        terms = {}
        for monomial, value in self.terms.items():
            for index, (symbol, power) in enumerate(monomial):
                if symbol == name:
                    lowered = ((name, power - 1),) if power > 1 else ()
                    terms[monomial[:index] + lowered + monomial[index + 1 :]] = value * power
        return Poly(terms)

    def substitute(self, values: Mapping[str, Poly | Fraction | int]) -> Poly:
        """Replace the given symbols, all at once."""
        groups: dict[Monomial, dict[Monomial, Fraction]] = {}
        spend(3 * self.size)
        for monomial, value in self.terms.items():
            replaced = tuple(factor for factor in monomial if factor[0] in values)
            groups.setdefault(replaced, {})[tuple(f for f in monomial if f[0] not in values)] = value
        return Poly.sum(
            Poly.product(Poly.of(values[name]) ** power for name, power in replaced) * Poly(rest)
            for replaced, rest in groups.items()
        )
