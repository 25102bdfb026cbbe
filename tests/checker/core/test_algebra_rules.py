"""The rules of the core, run exactly as the checker runs them."""

import random
from fractions import Fraction

import pytest

from rigorflow.checker.core.context import Definition, Region
from rigorflow.checker.core.step import Clause, contradictory
from tests.checker.support import Toy, atom, atom_list, clause, poly, refused, satisfiable, written_atoms

FALSE = "the premises do not show this"
NO_IDENTITY = "the identity does not hold"


def stated(given, then=""):
    return {"given": written_atoms(given), "then": written_atoms(then)}


def square(base, *factors, weight="1"):
    return {"weight": weight, "square": base, "factors": list(factors)}


def refute(given, then="", toy=None, **witness):
    return (toy or Toy("0", unknowns="s")).run_strictly("core.refute", stated(given, then) | witness)


@pytest.mark.parametrize(
    ("given", "then", "witness"),
    [
        ("", "x^2 + 4*y^2 >= 0", {"strict": [0], "squares": [square("x"), square("4*y", weight="1/4")]}),
        ("", "x^2 + 1 > 0", {"squares": [square("x"), square("1", 0)]}),
        ("x > 0, s >= 0", "x*s >= 0", {"strict": [2], "squares": [square("1", 0, 1)]}),
        ("x = 0", "x*y = 0", {"strict": [1], "multiples": [{"times": "-y", "atom": 0}]}),
        ("x*y = 0", "x = 0, y = 0", {"strict": [1, 2], "multiples": [{"times": "-1", "atom": 0}]}),
        ("x^2 + y^2 <= 0", "x = 0", {"strict": [1, 1], "squares": [square("y"), square("1", 0)]}),
    ],
)
def test_true_clauses(given, then, witness):
    assert refute(given, then, **witness) == clause(given, then)


@pytest.mark.parametrize(
    ("given", "witness", "reason"),
    [
        ("x > 0", {}, NO_IDENTITY),
        ("x > 0, x <= 1", {"strict": [0], "squares": [square("1", 1)]}, NO_IDENTITY),
        ("x > 0", {"strict": [0], "squares": [square("1", 0, weight="-1")]}, "a weight must be positive"),
        ("x > 0, x <= 0", {"strict": [0], "squares": [square("1", 1), square("1", weight="0")]}, "must be positive"),
        ("x >= 0, x <= 0", {"strict": [0], "squares": [square("1", 1)]}, "the relation > or !="),
        ("x = 0", {"strict": [0], "multiples": [{"times": "-1", "atom": 0}]}, "the relation > or !="),
        ("x != 0, x < 0", {"strict": [0], "squares": [square("1", 1)]}, "the strict product must be positive"),
        ("x != 0, x < 0", {"strict": [0, 0, 0], "squares": [square("x", 1)]}, "the strict product must be positive"),
        ("x != 0, x < 0", {"strict": [1], "squares": [square("1", 0)]}, "the relation >= or >"),
        ("x > 0", {"strict": [0], "multiples": [{"times": "-1", "atom": 0}]}, "the relation ="),
        ("x > 0", {"strict": [1]}, "the index 1 is not one of the 1"),
        ("x > 0", {"strict": [-1]}, "the index -1"),
        ("x > 0", {"squares": [square("1") | {"sign": "-"}]}, "the key 'sign' is unknown"),
        ("1 = 0", {"multiples": [{"times": "-1", "atom": 0, "sign": "-"}]}, "the key 'sign' is unknown"),
        ("w > 0", {}, "'w' may not be used here"),
    ],
)
def test_forged_refutations(given, witness, reason):
    with refused(reason):
        refute(given, **witness)


def cut(given, then, *premises, toy=None, case=""):
    return (toy or Toy("0")).run_strictly("core.cut", stated(given, then), *premises, case=case)


@pytest.mark.parametrize(
    ("given", "then", "premises"),
    [
        ("x > 0", "x >= 0", []),
        ("x < 0", "x != 0", []),
        ("x = 0", "x >= 0", []),
        ("x = 0", "x <= 0", []),
        ("2*x = 4*y", "y = x/2", []),
        ("", "1 > 0", []),
        ("", "y > 0", [clause("1 > 0", "y > 0")]),
        ("", "y > 0", [clause("x > 0", "y > 0"), clause("x <= 0", "y > 0")]),
        ("x > 0", "y > 1", [clause("y > 0", "y > 1"), clause("x > 2", "y > 0"), clause("x > 0", "x > 2")]),
        ("x > 0, y > 0", "", [clause("x >= 0, y != 0")]),
    ],
)
def test_cut(given, then, premises):
    assert cut(given, then, *premises) == clause(given, then)


@pytest.mark.parametrize(
    ("given", "then", "premises"),
    [
        ("", "", []),
        ("x >= 0", "x > 0", []),
        ("x >= 0", "x != 0", []),
        ("x != 0", "x >= 0", []),
        ("x = 0", "x > 0", []),
        ("x > 0", "x <= 0", []),
        ("", "0 > 0", []),
        ("", "y > 0", [clause("0 > 0", "y > 0")]),
        ("", "y > 0", [clause("x > 0", "y > 0"), clause("x < 0", "y > 0")]),
        ("y > 0", "x > 0", [clause("x > 0", "y > 0")]),
        ("", "x > 0", [clause("", "x > 0, y > 0")]),
    ],
)
def test_what_does_not_follow(given, then, premises):
    with refused(FALSE):
        cut(given, then, *premises)


def test_propagation_never_refutes_what_has_a_solution():
    generator = random.Random(1)
    sides = ("x", "y", "x - y", "1", "0")
    pool = [atom(f"{side} {relation} 0") for side in sides for relation in ("=", "!=", ">", ">=", "<", "<=")]
    refutations = 0
    for _ in range(300):
        point = {name: Fraction(generator.randint(-1, 1)) for name in "xy"}
        here = atom_list(f"x = {point['x']}, y = {point['y']}")
        clauses = [Clause(tuple(generator.sample(pool, 2)), (generator.choice(pool),)) for _ in range(4)]
        assumed = generator.sample(pool, 2)
        if contradictory(assumed, clauses):
            refutations += 1
            broken = any(satisfiable([*here, *each.counterexample()]) for each in clauses)
            assert broken or not satisfiable([*here, *assumed])
    assert 50 < refutations < 250


def test_the_domain_and_the_case_may_be_taken_for_granted():
    toy = Toy("0", parameters={"a": 1, "b": 1}, domain="a > 0")
    cut("", "a > 0", toy=toy)
    cut("", "b > 0", toy=toy, case="b > 0")
    with refused(FALSE):
        cut("", "b > 0", toy=toy)


def define(toy, symbol, numerator, denominator="1", root=False, premises=(), case=""):
    witness = {"symbol": symbol, "numerator": numerator, "denominator": denominator, "root": root}
    return toy.says(toy.run_strictly("core.define", witness, *premises, case=case))


def positive():
    return Toy("0", parameters={"a": 1, "b": 1}, domain="a > 0", invariants={"k": "x"}, unknowns="s")


def equal(toy, left, right):
    return toy.context.vanishes(poly(left) - poly(right))


def test_definitions_are_used_in_identities():
    toy = positive()
    assert define(toy, "r", "a", root=True) == "Let r = √(a)."
    assert define(toy, "q", "b + 1", "r") == "Let q = (b + 1)/r."
    assert define(toy, "h", "2", "r", root=True) == "Let h = √(2/r)."
    for left, right in (("r^2", "a"), ("r^5", "a^2*r"), ("q*r - 1", "b"), ("a*q^2", "(b + 1)^2"), ("a*h^4", "4")):
        assert equal(toy, left, right)
    for left, right in (("r", "a"), ("r", "-r"), ("r^3", "a"), ("q", "b + 1"), ("q^2 + q", "0"), ("h^2", "2")):
        assert not equal(toy, left, right)
    assert refute("", "r^2 + 1 > a", toy, squares=[square("1", 0)]) == clause("", "r^2 + 1 > a")


@pytest.mark.parametrize(
    ("root", "before", "after", "power"),
    [
        (True, "s + x", "s + x", 0),
        (True, "s^5 + s^2 + s", "a^2*s + a*b + b^2*s", 2),
        (False, "s^2 + x*s + 1", "a^2 + x*a*b + b^2", 2),
        (False, "0", "0", 0),
    ],
)
def test_a_symbol_is_eliminated_by_a_power_of_its_denominator(root, before, after, power):
    assert Definition("s", poly("a"), poly("b"), root).eliminate(poly(before)) == (poly(after), power)


def test_only_a_root_is_known_to_be_positive():
    toy = positive()
    define(toy, "r", "a", root=True)
    define(toy, "q", "-1", "a")
    cut("", "r > 0", toy=toy)
    with refused(FALSE):
        cut("", "q > 0", toy=toy)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("q", "1", "b"), FALSE),
        (("q", "1", "0"), FALSE),
        (("r", "b", "1", True), FALSE),
        (("r", "-1", "a", True), FALSE),
        (("r", "a", "-1", True), FALSE),
        (("r", "0", "1", True), FALSE),
        (("r", "1", "0", True), FALSE),
        (("q", "q + 1"), "'q' may not be used here"),
        (("q", "x"), "'x' may not be used here"),
        (("q", "1", "s"), "'s' may not be used here"),
        (("q", "1", "b", False, (), "b > 0"), "not in a case"),
        (("q", "1", "1", 1), "expected true or false"),
        (("q is 0", "1"), "not a short identifier"),
        *(((name, "1"), f"the symbol '{name}' is already in use") for name in "axks"),
    ],
)
def test_a_symbol_must_be_new_and_have_a_value(arguments, reason):
    with refused(reason):
        define(positive(), *arguments)


def test_a_symbol_is_defined_once():
    toy = positive()
    define(toy, "Z", "1")
    for symbol in "ZΖ":
        with refused("is already in use"):
            define(toy, symbol, "2")


def test_a_set_is_worded_with_all_that_defines_it():
    toy = Toy("x^2", invariants={"k": "y"}, leaf={"k": 1})
    box = [["0", "1/3"], ["-0.5", "-0.5"]]
    witness = {"label": "A(+0-)", "conditions": ["x > 0"], "critical": True, "on_leaf": True, "box": box}
    assert toy.says(toy.run("core.set", witness)) == (
        "Let A(+0-) be the set of critical points of the leaf in [0, 1/3] × [−0.5, −0.5] with x > 0."
    )
    assert toy.context.members(toy.context.regions["A(+0-)"]) == atom_list(
        "x > 0, y = 1, x = 0, x >= 0, x <= 1/3, y >= -1/2, y <= -1/2"
    )
    assert toy.says(toy.run("core.set", {"label": "X"})) == "Let X be the set of points."
    assert toy.context.members(toy.context.regions["X"]) == ()


def test_without_a_leaf_no_set_is_said_to_lie_in_one():
    assert Toy("x").set("A", on_leaf=True) == Region("A")


@pytest.mark.parametrize(
    ("witness", "reason"),
    [
        ({"label": "A"}, "the label 'A' is already in use"),
        *(({"label": label}, "a label is") for label in ("", "a", "All", "B or A", "B\n", "B$", "B()", "Β")),
        ({"label": "B", "conditions": ["s > 0"]}, "'s' may not be used here"),
        ({"label": "B", "box": [["0", "1"]]}, "one side for each variable"),
        ({"label": "B", "box": [["0", "1"], ["1", "0"]]}, "a low end, then a high end"),
        ({"label": "B", "box": [["0", "1"], ["0", "1", "2"]]}, "a low end, then a high end"),
        ({"label": "B", "comment": "the minimum"}, "the key 'comment' is unknown"),
    ],
)
def test_bad_sets(witness, reason):
    toy = Toy("x", unknowns="s")
    toy.set("A")
    with refused(reason):
        toy.run("core.set", witness)


def test_loss_form():
    toy = Toy("x^2 - y")
    fact = toy.run_strictly("core.loss-form", {"form": "2*x^2 - 2*y + 3", "factor": "2", "constant": "3"})
    assert toy.says(fact) == "For all 𝐱: 2·L(𝐱) + 3 = 2·x² − 2·y + 3."


@pytest.mark.parametrize(
    ("form", "factor", "constant", "reason"),
    [
        ("x^2 - y + 1", "1", "0", FALSE),
        ("x^2 - y - 1", "1", "0", FALSE),
        ("y - x^2", "-1", "0", FALSE),
        ("0", "0", "0", FALSE),
        ("x^2", "1", "y", "'y' may not be used here"),
    ],
)
def test_a_false_loss_form(form, factor, constant, reason):
    with refused(reason):
        Toy("x^2 - y").run_strictly("core.loss-form", {"form": form, "factor": factor, "constant": constant})
