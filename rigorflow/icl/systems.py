"""The three built-in systems, and what each offers."""

from functools import partial

from ..prover.built_in import BuiltIn
from .settings import COUNTS, SETTINGS, icl_problem

SYSTEMS = (
    BuiltIn("icl-1d", SETTINGS, COUNTS, partial(icl_problem, "icl-1d")),
    BuiltIn("icl-simplified", SETTINGS, COUNTS, partial(icl_problem, "icl-simplified")),
    BuiltIn("icl-full", SETTINGS, COUNTS, partial(icl_problem, "icl-full")),
)
