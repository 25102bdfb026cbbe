"""From what a user names as SYSTEM to a problem."""

from collections.abc import Mapping

from ..errors import InputError
from .icl import BUILT_IN, icl_problem
from .numbers import shown
from .problem import Problem

Settings = Mapping[str, object]


def load_problem(system: object, settings: Settings | None = None) -> Problem:
    if isinstance(system, str) and system in BUILT_IN:
        return icl_problem(system, settings or {})
    raise InputError(f"{shown(system)} is not one of {', '.join(BUILT_IN)}")


def load_numeric_problem(system: object, settings: Settings | None = None) -> Problem:
    """For the commands that enclose numbers: every symbol must have a value."""
    problem = load_problem(system, settings)
    if problem.parameters:
        names = ["N" if problem.model and name == "n" else name for name in problem.parameters]
        raise InputError(f"this command needs a number for {', '.join(names)}: add --set {names[0]}=VALUE")
    return problem
