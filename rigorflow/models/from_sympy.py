"""Sympy expressions as losses. The tree is walked, so nothing is expanded past a limit."""

import sys
from collections.abc import Callable
from typing import Any

from ..checker.core import limits
from ..checker.core.poly import Poly
from ..errors import InputError, shown
from .expression import raised_to
from .names import identifier, natural_order
from .numbers import exact_number

DOUBLE_BITS = 53


def is_sympy(value: object) -> bool:
    # Whoever holds an expression has imported sympy; nobody else should wait for it.
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic | sympy.MatrixBase)


def symbol_names(expression: Any) -> tuple[list[str], list[str]]:
    """The names that lead (a `Poly`'s generators, or else all in natural order), and the others."""
    try:
        names = sorted((identifier(symbol) for symbol in expression.free_symbols), key=natural_order)
    except RecursionError:
        raise InputError(f"the expression is nested past the limit of {limits.NESTING} levels") from None
    leading = [identifier(symbol) for symbol in expression.gens] if getattr(expression, "is_Poly", False) else names
    return leading, [name for name in names if name not in leading]


def convert(expression: Any, look_up: Callable[[str], Poly], invert: Callable[[Poly], Poly]) -> Poly:
    if getattr(expression, "is_Matrix", False):
        if expression.shape != (1, 1):
            raise InputError("expected a scalar, not a matrix")
        expression = expression[0, 0]
    if expression.is_Poly and expression.domain.is_FiniteField:
        raise InputError("expected rational coefficients, not integers modulo a prime")

    def walk(node: Any, depth: int) -> Poly:
        limits.demand(depth <= 3 * limits.NESTING, f"nested past the limit of {limits.NESTING} levels")
        if node.is_Symbol:
            return look_up(identifier(node))
        if node.is_Rational:
            return Poly.of(exact_number(node, "a number"))
        if node.is_Float:
            # A Python float stands for the shortest decimal that gives it, which is what was typed.
            double = node._prec == DOUBLE_BITS and node == type(node)(float(node))
            return Poly.of(exact_number(float(node) if double else node, "a number"))
        if not (node.is_Add or node.is_Mul or node.is_Pow):
            raise InputError(f"{shown(node)} is not a polynomial with rational coefficients")
        parts = [walk(argument, depth + 1) for argument in node.args]
        if node.is_Pow:
            return raised_to(parts[0], parts[1], invert)
        return Poly.sum(parts) if node.is_Add else Poly.product(parts)

    return walk(expression.as_expr() if expression.is_Poly else expression, 0)
