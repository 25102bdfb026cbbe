"""What the scripts share that is not mathematics."""

import sys
from fractions import Fraction
from typing import NoReturn

from ..builder import Proof, derivation_of
from ..checker.core.poly import Poly


def context_weight(proof: Proof) -> Poly:
    """n = 1/N of a built-in system: a number, or the parameter n."""
    length = (derivation_of(proof).problem.model or {}).get("N")
    return Poly.of(Fraction(1, length)) if isinstance(length, int) else proof.symbol("n")


def run_alone(name: str) -> NoReturn:
    """A script that is run by itself does `rigorflow prove NAME`, and takes that command's options."""
    from ..cli import main

    sys.argv[1:1] = ["prove", name]
    main()
