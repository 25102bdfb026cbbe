"""What the scripts share that is not mathematics."""

import sys
from fractions import Fraction
from typing import Any, NoReturn, cast

from ..builder import Proof, derivation_of
from ..checker.core.poly import Poly
from ..checker.core.reader import as_number


def context_weight(proof: Proof) -> Poly:
    """n = 1/N of a built-in system: a number, or the parameter n."""
    length = (derivation_of(proof).problem.model or {}).get("N")
    return Poly.of(Fraction(1, length)) if isinstance(length, int) else proof.symbol("n")


def covariance(proof: Proof) -> list[list[Poly]]:
    """Λ of a built-in system in coordinates."""
    rows = cast(list[Any], (derivation_of(proof).problem.model or {})["cov"])
    if isinstance(rows[0], str):
        return [[proof.symbol(name) * int(name == other) for other in rows] for name in rows]
    return [[Poly.of(as_number(entry)) for entry in row] for row in rows]


def run_alone(name: str) -> NoReturn:
    """A script that is run by itself does `rigorflow prove NAME`, and takes that command's options."""
    from ..cli import main

    sys.argv[1:1] = ["prove", name]
    main()
