from dataclasses import fields, replace

import pytest

from rigorflow.checker.core.context import Region
from rigorflow.checker.core.limits import Refusal


@pytest.fixture
def exactly():
    """Run a rule, and see that it needs each premise, about that very set and that very space."""

    def run(toy, rule, witness, *premises, any_space=()):
        for index, premise in enumerate(premises):
            names = {field.name for field in fields(premise)}
            forgeries = [replace(premise, **{key: Region("Z9")}) for key in names & {"region", "source"}]
            if "on_leaf" in names and type(premise) not in any_space:
                forgeries.append(replace(premise, on_leaf=not premise.on_leaf))
            for forgery in forgeries:
                with pytest.raises(Refusal):
                    toy.run(rule, witness, *premises[:index], forgery, *premises[index + 1 :])
        return toy.needs_each(rule, witness, *premises)

    return run
