"""Whole certificates to tamper with."""

import json

from rigorflow.checker.present.verdict import check
from tests.checker.support import encoded
from tests.fuzz.mutants import SEEDS


class Forgery:
    """A true certificate of tests/fuzz/seeds, to be changed in place."""

    def __init__(self, name):
        self.file = json.loads((SEEDS / f"{name}.json").read_bytes())
        self.section = self.file["sections"][0]
        self.steps = self.section["steps"]

    def index(self, rule, label=None):
        """Of the first use of a rule, or of the first that is about this set."""
        about = ((step["rule"], step["witness"].get("set", step["witness"].get("label"))) for step in self.steps)
        return next(index for index, (used, own) in enumerate(about) if used == rule and label in (None, own))

    def witness(self, rule, label=None):
        return self.steps[self.index(rule, label)]["witness"]

    def conclude(self, rule, witness):
        """Add a step that cites all the others, and claim it alone."""
        self.steps.append({"rule": rule, "from": list(range(len(self.steps))), "witness": witness})
        self.section["claims"] = [len(self.steps) - 1]
        self.file.pop("result", None)

    def check(self):
        return check(json.dumps(self.file).encode())


def from_steps(loss, variables, *steps, result=None, invariants=None, **heading):
    """Check pairs of a rule and a witness. Each step cites all before it, and the last is claimed."""
    written = [{"rule": rule, "from": list(range(at)), "witness": witness} for at, (rule, witness) in enumerate(steps)]
    system = {"variables": variables.split(), "loss": loss, "invariants": invariants or {}}
    section = {"system": system, "steps": written, "claims": [len(steps) - 1]} | heading
    return check(encoded(section, **({"result": result} if result else {})))
