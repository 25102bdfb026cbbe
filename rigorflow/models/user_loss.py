"""A user's loss: from the keys of a loss file, and the settings, to a problem."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from ..checker.core import limits
from ..checker.core.limits import Refusal, metered
from ..checker.core.poly import Poly
from ..checker.core.system import System
from ..errors import InputError, shown
from .expression import BASE_WORK, PlacedError, parse
from .from_sympy import convert, is_sympy
from .names import identifier, suggestion
from .numbers import exact_number, is_symbolic
from .problem import Problem
from .symbols import Range, Symbols, cancelled, cleared, read_range

TABLES = ("parameters", "symbols", "invariants")
KEYS = ("variables", "loss", *TABLES)
WORK_PER_TERM = 800
PARAMETER_DEPTH = 8


def _variables(value: object) -> tuple[str, ...]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise InputError('\'variables\' must be a list of names, such as ["x", "y"]')
    names = list(value)
    if not 0 < len(names) <= limits.VARIABLES:
        raise InputError(f"'variables' must list at least one name, and the limit is {limits.VARIABLES}")
    if not all(isinstance(name, str) or is_sympy(name) for name in names):
        raise InputError("each of 'variables' must be a name in quotes")
    return tuple(map(identifier, names))


def _table(description: Mapping[str, object], key: str) -> list[tuple[str, object]]:
    table = description.get(key, {})
    if not isinstance(table, Mapping):
        raise InputError(f"'{key}' must be a table: a line [{key}], and below it lines such as name = \"…\"")
    if len(table) > limits.VARIABLES:
        raise InputError(f"[{key}] is past the limit of {limits.VARIABLES} names")
    return [(identifier(name), value) for name, value in table.items()]


def _check_keys(description: Mapping[str, object]) -> None:
    for key in description:
        if key not in KEYS:
            ending = suggestion(str(key), KEYS) or f"; the keys are {', '.join(KEYS)}"
            raise InputError(f"the key {shown(key)} is unknown{ending}")
    for key in ("variables", "loss"):
        if key not in description:
            below = [name for name in TABLES if isinstance(t := description.get(name), Mapping) and key in t]
            raise InputError(f"the key '{key}' " + (f"must stand above [{below[0]}]" if below else "is missing"))


class UserLoss:
    """The names and formulas of one loss. Nothing is expanded until `problem` is called."""

    def __init__(self, description: Mapping[str, object]) -> None:
        _check_keys(description)
        self.variables = _variables(description["variables"])
        tables = [_table(description, key) for key in TABLES]
        self.names: list[str] = []
        for name in (*self.variables, *(name for table in tables for name, _ in table)):
            if name in self.names:
                raise InputError(f"the name '{name}' is declared twice")
            self.names.append(name)
        self.loss = description["loss"]
        self.parameters, symbols, self.invariants = map(dict, tables)
        self.ranges = {name: read_range(name, conditions) for name, conditions in symbols.items()}

    def make_symbol(self, span: Range) -> None:
        """Let a name that is not a variable be a symbol with this range, whatever it was."""
        if span.name in (*self.variables, *self.invariants):
            raise InputError(f"'{span.name}' must be a symbol here, not a variable or an invariant")
        self.parameters.pop(span.name, None)
        self.ranges[span.name] = span
        if span.name not in self.names:
            self.names.append(span.name)

    def _set(self, name: str, value: object) -> None:
        if is_symbolic(value):
            self.make_symbol(self.ranges.get(name, Range(name)))
            return
        number = self.parameters[name] = exact_number(value, name)
        if not self.ranges.pop(name, Range(name)).admits(number):
            raise InputError(f"{name} = {shown(value)} does not meet the conditions on '{name}' under [symbols]")

    def problem(self, settings: Mapping[str, object]) -> Problem:
        levels = {}
        for name, value in settings.items():
            if name in self.parameters or name in self.ranges:
                self._set(name, value)
            elif name in self.variables:
                raise InputError(f"'{name}' is a variable, so it cannot be set")
            elif name in self.invariants or re.fullmatch("I[1-9][0-9]*", name):
                levels[name] = value
            else:
                known = [name for name in self.names if name not in self.variables]
                ending = suggestion(name, known) or (f"; it has {', '.join(known)}" if known else "")
                raise InputError(f"the loss has no parameter, symbol or invariant {shown(name)} to set{ending}")
        return _on_leaf(_Expansion(self).problem(), levels)


class _Expansion:
    def __init__(self, source: UserLoss) -> None:
        self._source = source
        self._symbols = Symbols(source.ranges, {*source.names})
        self._values = {name: Poly.symbol(name) for name in (*source.variables, *source.ranges)}
        self._open: list[str] = []

    def _look_up(self, name: str) -> Poly:
        if name in self._values:
            return self._values[name]
        if name not in self._source.parameters:
            raise InputError(self._unknown(name))
        if name in self._open:
            raise InputError(f"the parameter '{name}' is defined in terms of itself")
        if len(self._open) >= PARAMETER_DEPTH:
            raise InputError(f"parameters that use later ones are past the limit of {PARAMETER_DEPTH} levels")
        self._open.append(name)
        self._values[name] = self._formula(self._source.parameters[name], f"the parameter '{name}'")
        return self._values[self._open.pop()]

    def _unknown(self, name: str) -> str:
        if name in self._source.invariants:
            return f"'{name}' is an invariant, which a formula cannot use"
        known = [known for known in self._source.names if known not in self._source.invariants]
        product = len(name) <= 8 and all(letter in known for letter in name)
        ending = f"; did you mean {'*'.join(name)}?" if product else suggestion(name, known)
        return f"{shown(name)} is not a declared variable, parameter or symbol{ending}"

    def _formula(self, value: object, what: str) -> Poly:
        if isinstance(value, str):
            return parse(value, what, self._look_up, self._symbols.invert)
        if not is_sympy(value):
            return Poly.of(exact_number(value, f"{what}, unless it is a formula in quotes,"))
        try:
            return convert(value, self._look_up, self._symbols.invert)
        except PlacedError:
            raise
        except (InputError, Refusal) as error:
            raise PlacedError(f"in {what}: {error}") from None

    def _function(self, value: object, what: str) -> Poly:
        poly = cancelled(self._formula(value, what), self._symbols.reciprocals)
        for coefficient in poly.terms.values():
            exact_number(coefficient, f"a coefficient of {what}")
        return poly

    def problem(self) -> Problem:
        source = self._source
        samples = {name: span.sample() for name, span in source.ranges.items()}
        # A sympy sum that is expanded already earns its work here; text earns it as it is read.
        summands = len(getattr(source.loss, "args", ()))
        try:
            with metered(BASE_WORK + WORK_PER_TERM * summands):
                for name in source.parameters:
                    self._look_up(name)
                loss = self._function(source.loss, "the loss")
                invariants = {
                    name: self._function(v, f"the invariant '{name}'") for name, v in source.invariants.items()
                }
            system = System(source.variables, loss, invariants)
            used = set().union(*(poly.symbols() for poly in (loss, *invariants.values())))
            reciprocals = {name: divisor for name, divisor in self._symbols.reciprocals.items() if name in used}
            with metered(BASE_WORK + WORK_PER_TERM * len(loss.terms)):
                _check_invariants(system, reciprocals)
        except Refusal as refusal:
            raise InputError(str(refusal)) from None
        except RecursionError:
            raise InputError("the formulas together are nested past the limit") from None
        return Problem(system, None, samples, self._symbols.domain(reciprocals), reciprocals)


def _check_invariants(system: System, reciprocals: Mapping[str, Poly]) -> None:
    for name, function in system.invariants.items():
        if function.symbols().isdisjoint(system.variables):
            raise InputError(f"the invariant '{name}' holds no variable")
        if cleared(system.rate_of_change(function), reciprocals)[0]:
            raise InputError(
                f"'{name}' is not an invariant: it is not constant on orbits. "
                "Leave it out, and `rigorflow model` lists the invariants that it finds"
            )


def _on_leaf(problem: Problem, levels: Mapping[str, object]) -> Problem:
    if wanted := [name for name in levels if name not in problem.system.invariants]:
        from .invariants import find_invariants, with_invariants

        found = find_invariants(problem)
        if missing := [name for name in wanted if name not in found]:
            known = ", ".join([*problem.system.invariants, *found])
            raise InputError(
                f"there is no invariant {shown(missing[0])}; " + (f"there are {known}" if known else "none was found")
            )
        problem = with_invariants(problem, {name: found[name] for name in found if name in wanted})
    parameters, leaf = dict(problem.parameters), {}
    for name in (name for name in problem.system.invariants if name in levels):
        if is_symbolic(levels[name]):
            parameters[name], leaf[name] = Fraction(1), Poly.symbol(name)
        else:
            leaf[name] = Poly.of(exact_number(levels[name], name))
    return replace(problem, parameters=parameters, leaf=leaf)
