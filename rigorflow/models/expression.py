"""The parser of formulas in loss files. It builds a polynomial, and runs nothing.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = {"+" | "-"} power
power   = atom [("^" | "**") signed | superscript]
atom    = number | name | "(" sum ")"
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import comb
from typing import NamedTuple

from ..checker.core import limits
from ..checker.core.limits import Refusal, spend
from ..checker.core.poly import Poly, monomial_product
from ..checker.present.terminal import printable
from ..errors import InputError, shown
from .names import normal_name
from .numbers import exact_number

# About a second, in the checker's units.
BASE_WORK = 1_200_000
WORK_PER_LETTER = 40
MOST_TERMS_SQUARED = 1_100
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FRACTIONS = "¼-¾⅐-⅞"
OPERATORS = (
    dict.fromkeys("-−–‐‑", "-")
    | dict.fromkeys("*·⋅×∗∙", "*")
    | dict.fromkeys("/÷∕⁄", "/")
    | {"+": "+", "^": "^", "**": "^", "(": "(", ")": ")"}
)
TOKEN = re.compile(
    r"(?P<space>[\s\u200b\u2060\ufeff]+)"
    rf"|(?P<raised>[⁺⁻]?[{RAISED}]+)"
    rf"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+−-]?[0-9]+)?|[{FRACTIONS}])"
    rf"|(?P<name>[^\W{RAISED}{FRACTIONS}]+)"
    r"|(?P<other>\*\*|.)",
    re.DOTALL,
)
ADVICE = (
    {",": "a comma is ambiguous: write decimals with a point, as in 1.5, and no separator between thousands"}
    | dict.fromkeys("[]{}", "use round brackets")
    | {"=": "give only the formula, without '='", "\\": "LaTeX is not read: write + - * / ^ and round brackets"}
    | {"#": "a comment cannot stand inside the quotes", "|": "an absolute value is not a polynomial"}
)


class PlacedError(InputError):
    """An error that already says where it is."""


class Token(NamedTuple):
    kind: str  # "number", "name", "raised", "other", "end" or an operator
    text: str
    start: int


def raised_to(base: Poly, exponent: Poly, invert: Callable[[Poly], Poly]) -> Poly:
    power = exponent.number()
    if power is None or power.denominator != 1:
        raise InputError("an exponent must be a whole number: the loss must be a polynomial")
    if 0 < base.degree() * power <= limits.DEGREE:
        if [*base.terms.values()] == [1]:
            return Poly({tuple((name, k * power.numerator) for name, k in next(iter(base.terms))): Fraction(1)})
        # The last squaring would be refused; its size is plain now, before the earlier ones are done.
        half, spread = power.numerator // 2, min(len(base.terms) - 1, len(base.symbols()))
        limits.demand(
            comb(half + spread, spread) <= MOST_TERMS_SQUARED, "the power is past the limit on the size of an expansion"
        )
    return (invert(base) if power < 0 else base) ** abs(power.numerator)


def _times(left: Poly, right: Poly) -> Poly:
    """The product; quickly for a term times a monomial, of which an expanded loss has thousands."""
    if len(left.terms) == 1 and [*right.terms.values()] == [1] and left.degree() + right.degree() <= limits.DEGREE:
        return Poly({monomial_product(m, other): value for m, value in left.terms.items() for other in right.terms})
    return left * right


def _tokens(text: str) -> Iterator[Token]:
    for match in TOKEN.finditer(text):
        if match.lastgroup != "space":
            # What is typed earns work as it is read. Savings are capped, so a long text buys no long expansion.
            spend(max(-WORK_PER_LETTER * len(match[0]), (limits.work_left() or 0) - BASE_WORK))
            yield Token(OPERATORS.get(match[0]) or str(match.lastgroup), match[0], match.start())
    yield Token("end", "", len(text.rstrip()))


class _Parser:
    def __init__(self, text: str, what: str, look_up: Callable[[str], Poly], invert: Callable[[Poly], Poly]) -> None:
        self._text, self._what, self._look_up, self._invert = text, what, look_up, invert
        self._tokens = _tokens(text)
        self._next = self._last = next(self._tokens)

    def _take(self) -> Token:
        self._last, self._next = self._next, next(self._tokens, self._next)
        return self._last

    def _error(self, token: Token, cause: str) -> PlacedError:
        *above, before = self._text[: token.start].replace("\t", " ").split("\n")
        after = self._text[token.start : token.start + 40].replace("\t", " ").partition("\n")[0]
        line = f"line {len(above) + 1}, " if "\n" in self._text.strip() else ""
        place = f"{line}character {len(before) + 1}"
        left = printable(before[-40:])
        return PlacedError(
            f"in {self._what}, at {place}: {cause}\n    {left}{printable(after)}\n    {' ' * len(left)}^"
        )

    @contextmanager
    def _blaming(self, token: Token) -> Iterator[None]:
        try:
            yield
        except PlacedError:
            raise
        except (InputError, Refusal) as error:
            raise self._error(token, str(error)) from None

    def _unexpected(self, expected: str) -> PlacedError:
        token = self._next
        if token.kind == "other":
            return self._error(token, ADVICE.get(token.text, f"{shown(token.text)} cannot stand in a formula"))
        found = "the end" if token.kind == "end" else shown(token.text)
        return self._error(token, f"expected {expected}, but found {found}")

    def whole(self) -> Poly:
        value = self._sum(0)
        if self._next.kind == ")":
            raise self._error(self._next, "this ')' closes no '('")
        if self._next.kind != "end":
            raise self._unexpected("an operator")
        return value

    def _sum(self, depth: int) -> Poly:
        start, parts = self._next, [self._product(depth)]
        while self._next.kind in ("+", "-"):
            parts.append(self._product(depth))
        with self._blaming(start):
            return Poly.sum(parts)

    def _product(self, depth: int) -> Poly:
        value = self._signed(depth)
        while self._next.kind in ("*", "/"):
            operator, factor = self._take(), self._signed(depth)
            with self._blaming(operator):
                value = _times(value, factor if operator.kind == "*" else self._invert(factor))
        if self._next.kind in ("number", "name", "("):
            pair = f"{shown(self._last.text)} and {shown(self._next.text)}"
            raise self._error(self._next, f"an operator is missing between {pair}; write a product with *, as in 2*x")
        return value

    def _signed(self, depth: int) -> Poly:
        if depth > limits.NESTING:
            raise self._error(self._next, f"nested past the limit of {limits.NESTING} levels")
        negative = False
        while self._next.kind in ("+", "-"):
            negative ^= self._take().kind == "-"
        value = self._atom(depth)
        if self._next.kind in ("^", "raised"):
            operator = self._take()
            exponent = self._signed(depth + 1) if operator.kind == "^" else self._number(operator)
            with self._blaming(operator):
                value = raised_to(value, exponent, self._invert)
        return -value if negative else value

    def _number(self, token: Token) -> Poly:
        with self._blaming(token):
            return Poly.of(exact_number(unicodedata.normalize("NFKC", token.text).replace("⁄", "/"), "a number"))

    def _atom(self, depth: int) -> Poly:
        if self._next.kind not in ("number", "name", "("):
            raise self._unexpected("a number, a name or '('")
        token = self._take()
        if token.kind == "number":
            return self._number(token)
        if token.kind == "name":
            if self._next.kind == "(":
                cause = f"{shown(token.text + '(')} is a function, or lacks a *; the loss must be a polynomial"
                raise self._error(token, cause)
            with self._blaming(token):
                return self._look_up(normal_name(token.text))
        value = self._sum(depth + 1)
        if self._next.kind == "end":
            raise self._error(token, "this '(' is never closed")
        if self._next.kind != ")":
            raise self._unexpected("an operator or ')'")
        self._take()
        return value


def parse(text: str, what: str, look_up: Callable[[str], Poly], invert: Callable[[Poly], Poly]) -> Poly:
    """The polynomial that the text spells. `look_up` gives a name's value, and `invert` a divisor's reciprocal."""
    return _Parser(text, what, look_up, invert).whole()
