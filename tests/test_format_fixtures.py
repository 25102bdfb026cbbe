"""Certificates and loss files of format version 1, which every later release must read. Never regenerate them."""

import json
from pathlib import Path

import pytest

import rigorflow
from rigorflow.checker.core import layers

FIXTURES = Path(__file__).parent / "fixtures"
CERTIFICATES = sorted((FIXTURES / "format-1").glob("*.json"))
# What each gives now, and what it gave in version 0.1.0, which is never recorded again. These guard against change;
# other tests hold the values to independent sources.
RELEASED = json.loads((FIXTURES / "format-1-verdicts-0.1.0.json").read_bytes())
FROZEN = json.loads((FIXTURES / "format-1-verdicts.json").read_bytes())


def includes(found, frozen):
    """A later release may add keys, and nothing else."""
    if isinstance(frozen, dict):
        return all(key in found and includes(found[key], value) for key, value in frozen.items() if key != "reason")
    if isinstance(frozen, list):
        return len(found) == len(frozen) and all(map(includes, found, frozen))
    return found == frozen


@pytest.mark.parametrize("name", FROZEN)
def test_a_frozen_certificate_opens_whole(name):
    (checked,) = rigorflow.verify(FIXTURES / "format-1" / name).certificates
    assert checked.reason is None
    found = checked.to_json()
    found["claims"] = [len(section["claims"]) for section in found["sections"]]
    found["statements"] = [len(section["setting"] + section["claims"]) for section in found["sections"]]
    assert includes(found, FROZEN[name])


def test_the_recorded_verdicts_only_add_to_those_of_the_first_release():
    assert includes(FROZEN, RELEASED)
    assert not includes(RELEASED, FROZEN)


def test_every_rule_and_every_result_is_frozen():
    documents = [json.loads(path.read_bytes()) for path in CERTIFICATES]
    used = {step["rule"] for document in documents for section in document["sections"] for step in section["steps"]}
    with_rules = [layer for layer in layers.LAYERS if layer != "icl"]
    assert used == {f"{name}.{rule.name}" for name in with_rules for rule in layers.load(f"{name}.rules", set()).RULES}
    assert {document.get("result") for document in documents} == {None, *layers.RESULTS}
    assert sorted(FROZEN) == [path.name for path in CERTIFICATES]


def test_a_frozen_loss_file_with_every_key():
    model = rigorflow.model(FIXTURES / "format-1" / "loss.toml", set={"b": 2}).to_json()
    assert (model["variables"], model["loss"]) == (["x", "y"], "1/2*x^2*y^2 - 1/10*x*y + 1/200")
    assert model["invariants"] == {"kappa": "x^2 - y^2"}
