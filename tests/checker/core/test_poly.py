"""Polynomials, against FLINT on seeded random input, and their written form."""

import pickle
import random
from fractions import Fraction

import flint
import pytest

from rigorflow.checker.core.atoms import compare, ge, le, lt
from rigorflow.checker.core.poly import Poly
from rigorflow.checker.core.syntax import read_atom, read_poly, write_atom, write_poly
from tests.checker.support import atom, holds_at, poly, refused, value_at

NAMES = ("x", "y1", "κ")
RING = flint.fmpq_mpoly_ctx.get(("a", "b", "c"))


def random_poly(generator):
    terms = {}
    for _ in range(generator.randint(0, 4)):
        monomial = tuple((name, power) for name in NAMES if (power := generator.choice((0, 0, 1, 2))))
        size = generator.choice((2, 10**25))
        terms[monomial] = Fraction(generator.randint(-size, size), generator.randint(1, size))
    return Poly(terms)


def in_flint(polynomial):
    assert all(type(value) is Fraction and value for value in polynomial.terms.values())
    assert all(list(monomial) == sorted(dict(monomial).items()) for monomial in polynomial.terms)
    assert all(power > 0 for monomial in polynomial.terms for _, power in monomial)
    return RING.from_dict(
        {
            tuple(dict(monomial).get(name, 0) for name in NAMES): flint.fmpq(value.numerator, value.denominator)
            for monomial, value in polynomial.terms.items()
        }
    )


@pytest.mark.parametrize("seed", range(10))
def test_arithmetic_agrees_with_flint(seed):
    generator = random.Random(seed)
    for power in range(6):
        p, q, r = (random_poly(generator) for _ in range(3))
        a, b, c = map(in_flint, (p, q, r))
        assert in_flint(Poly.sum([p, q, -r, r, 2])) == a + b + 2
        assert in_flint(3 - p + (1 + q) - r) == 4 - a + b - c
        assert in_flint(Poly.product([p + q, p - q, 2])) == 2 * (a * a - b * b)
        assert in_flint(Fraction(2, 3) * p / -5) == a * flint.fmpq(-2, 15)
        assert in_flint(p**power) == a**power
        assert in_flint(p.derivative("y1")) == a.derivative(1)
        assert in_flint(p.substitute({"x": q, "κ": r})) == a.compose(b, RING.gen(1), c)
        assert p.degree() == max(0, a.total_degree())
        assert p.symbols() == {name for name, degree in zip(NAMES, a.degrees(), strict=True) if degree > 0}
        parts = p.by_power("y1")
        assert Poly.sum(part * Poly.symbol("y1") ** k for k, part in parts.items()) == p
        assert not any("y1" in part.symbols() for part in parts.values())
        assert read_poly(write_poly(p), NAMES) == pickle.loads(pickle.dumps(p)) == p
        assert (p == q) == (a == b)
        assert hash(p + q) == hash(q + p)


@pytest.mark.parametrize("relation", ["=", "!=", ">=", ">"])
def test_an_atom_means_the_same_after_scaling_and_its_negation_the_opposite(relation):
    generator = random.Random(relation)
    for _ in range(30):
        point = {name: Fraction(generator.randint(-1, 1)) for name in NAMES}
        p = random_poly(generator)
        value, made = value_at(p, point), compare(p, relation)
        expected = {"=": value == 0, "!=": value != 0, ">=": value >= 0, ">": value > 0}[relation]
        assert holds_at(made, point) == made.substitute(point).truth == expected != holds_at(made.negation, point)
        assert not expected or all(holds_at(weaker, point) for weaker in made.consequences)
        assert made == compare(p * Fraction(3, 7), relation) == read_atom(write_atom(made), NAMES)
        assert made.negation == compare(made.negation.poly, made.negation.relation)
        assert (made.truth is None) == bool(p.symbols())


def test_consequences():
    assert atom("x = 0").consequences == (atom("x = 0"), ge(poly("x")), le(poly("x")))
    assert lt(poly("x")).consequences == (atom("x < 0"), atom("x <= 0"), atom("x != 0"))


def test_equal_atoms_are_identical():
    assert write_atom(atom("2/3*y - 4/9*x^2 = 0")) == "2*x^2 - 3*y = 0"
    assert write_atom(atom("2*y != 2*x")) == "x - y != 0"
    assert write_atom(atom("x/2 < 1")) == "-x + 2 > 0"


def test_terms_are_written_by_degree_and_then_by_name():
    assert write_poly(poly("(y - x + 1/2)^2")) == "x^2 - 2*x*y + y^2 - x + y + 1/4"
    assert [write_poly(poly(text)) for text in ("0", "-1", "1 - x")] == ["0", "-1", "-x + 1"]


def test_a_polynomial_is_read_in_any_order():
    assert read_poly("-0.5 + y*x*x^2 - 3/2*x + 0*y", "xy") == poly("x^3*y - 3/2*x - 1/2")


@pytest.mark.parametrize(
    "text",
    [
        "",
        " x",
        "x ",
        "+x",
        "--x",
        "x + -1",
        "x+1",
        "2x",
        "x*2",
        "x^0",
        "x^-1",
        "x^01",
        "x**2",
        "(x)",
        "1/x",
        "x/2",
        "²",
    ],
)
def test_malformed_polynomials(text):
    with refused(" is not "):
        read_poly(text, {"x"})


def test_a_monomial_is_written_once():
    with refused("the same monomial twice"):
        read_poly("x*y - y*x", "xy")


@pytest.mark.parametrize("text", ["x", "x > 1", "x < 0", "x == 0", "x>0", "= 0", "x > 0 "])
def test_malformed_atoms(text):
    with refused("an atom is a polynomial followed by"):
        read_atom(text, {"x"})


def test_no_float_enters_a_polynomial():
    with pytest.raises(TypeError, match="not float"):
        poly("x") * 0.1
    with pytest.raises(TypeError):
        poly("x") / 0.1


def test_no_negative_power():
    with refused("an exponent is negative"):
        poly("x") ** -1


def test_collecting_terms():
    mixed = poly("3*x^2*y + x^2 - y*z + 5")
    assert mixed.collect({"x", "z"}) == {(("x", 2),): poly("3*y + 1"), (("z", 1),): poly("-y"), (): poly(5)}
    assert poly("a*y + 2*b*y - z").by_last_symbol() == {"y": poly("a + 2*b"), "z": poly(-1)}


def test_what_a_product_remembers_is_true_of_it():
    """Its degree and its integer form are kept for the next operation, and wide monomials take another path."""
    wide = Poly.product(Poly.symbol(f"w{index:02}") for index in range(13))
    product = (wide + poly("2*x")) * (wide - poly("2*x"))
    squares = tuple((f"w{index:02}", 2) for index in range(13))
    assert product.terms == {squares: 1, (("x", 2),): -4} and product.degree() == 26
    assert (product * 6).primitive() == product and (product / 6).primitive() == product
    assert ((product * 0).degree(), (Poly.of(0) * product).terms) == (0, {})
