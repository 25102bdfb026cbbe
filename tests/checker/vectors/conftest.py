import pytest

from tests.checker.support import Toy


@pytest.fixture
def heading():
    variables = [*(f"{pair}{power}" for pair in ("UU", "UW") for power in range(5)), "v"]
    system = {"variables": variables, "loss": "1/2*UU1*v^2 - UW1*v", "invariants": {"kappa": "v^2 - UU0"}}
    return {
        "system": system | {"model": {"name": "icl-simplified"}},
        "parameters": {"d": "1"},
        "domain": ["d - 1 >= 0"],
        "unknowns": ["s"],
    }


@pytest.fixture
def toy(heading):
    return Toy.from_heading(heading)
