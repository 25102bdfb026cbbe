"""Sections whose facts are built directly, with no proof."""

from fractions import Fraction

from rigorflow.checker.core.section import Derived, Section
from rigorflow.loading.systems import load_problem
from tests.checker.support import Toy, atom_list


def box(*sides):
    return tuple((Fraction(low), Fraction(high)) for low, high in sides)


def claiming(toy, *facts, in_a_case=()):
    steps = tuple(Derived(fact, atom_list("1 = 1" if fact in in_a_case else ""), None, (), {}) for fact in facts)
    return Section(toy.context, steps, steps)


def built_in(name):
    return Toy.from_heading(load_problem(name, {}).heading())
