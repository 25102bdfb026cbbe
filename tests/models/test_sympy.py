import pytest
import sympy

from rigorflow import InputError
from rigorflow.loading.systems import load_problem
from tests.checker.support import atom, poly

x, y, a = sympy.symbols("x y a")


def test_variables_are_in_natural_order():
    assert load_problem(sum(sympy.symbols("w10 w2 b"))).system.variables == ("b", "w2", "w10")


def test_a_symbol_that_is_set_is_a_parameter():
    problem = load_problem((x * y - a) ** 2 / a, {a: sympy.Rational(1, 2), "I1": 3})
    assert (problem.system.variables, problem.system.loss) == (("x", "y"), poly("2*(x*y - 1/2)^2"))
    assert (problem.system.invariants, problem.leaf) == ({"I1": poly("x^2 - y^2")}, {"I1": poly(3)})


def test_a_poly_fixes_the_order():
    problem = load_problem(sympy.Poly(a * x + y**2, y, x))
    assert (problem.system.variables, list(problem.parameters)) == (("y", "x"), ["a"])


def test_a_mapping_gives_symbols_and_invariants():
    description = {"variables": [y, x], "loss": x * y / a, "symbols": {a: "> 0"}, "invariants": {"k": x**2 - y**2}}
    problem = load_problem(description)
    assert (problem.system.loss, problem.domain) == (poly("x*y*inv_a"), (atom("a > 0"),))
    assert problem.system.invariants == {"k": poly("x^2 - y^2")}


def test_floats_are_the_decimals_that_were_typed():
    assert load_problem(0.1 * x + 1e-30 * y).system.loss == poly("x/10 + y/10^30")
    long = sympy.Float("0.30000000000000001")
    assert load_problem(long * x).system.loss == poly("30000000000000001*x/10^17")


def test_a_matrix_with_one_entry_is_a_scalar():
    vector = sympy.Matrix([x, y])
    assert load_problem(vector.T * vector).system.loss == poly("x^2 + y^2")


@pytest.mark.parametrize(
    ("loss", "cause"),
    [
        (sympy.sin(x), "'sin(x)' is not a polynomial"),
        (sympy.pi * x, "'pi' is not a polynomial"),
        (sympy.I * x, "'I' is not a polynomial"),
        (sympy.sqrt(2) * x, "whole number"),
        (y / x, "division by the variable 'x'"),
        (x > 0, "is not a polynomial"),
        ((x + y + a) ** 1000, "limit of degree"),
        (sympy.Matrix([x, y]), "not a matrix"),
        (sympy.Integer(3), "no variable"),
        (sympy.Symbol("w_{1}"), "cannot be a name"),
        (x + sympy.Symbol("x", positive=True), "declared twice"),
        (sympy.Poly(x + 1, x, modulus=2), "modulo"),
    ],
    ids=str,
)
def test_what_is_refused(loss, cause):
    with pytest.raises(InputError) as error:
        load_problem(loss)
    assert cause in str(error.value)
