"""The pages on the format and the rules keep up with the checker."""

import json
import re
from importlib import import_module
from pathlib import Path

import pytest

from rigorflow.checker.core import limits
from rigorflow.checker.present.verdict import check
from tests.checker.support import Toy

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def block(name, language, number=0):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[number]


def test_the_example_prints_what_the_page_says():
    assert list(check(block("format.md", "json").encode()).statements[0]) == block("format.md", "text").splitlines()


def test_the_heading_for_every_dimension_is_accepted():
    assert not Toy.from_heading(json.loads(block("format/vectors.md", "json"))).context.system.in_coordinates


@pytest.mark.parametrize("layer", ["core", "dynamics", "vectors"])
def test_every_rule_has_its_witness_and_its_theorem(layer):
    witnesses = page("format.md" if layer == "core" else f"format/{layer}.md")
    for rule in import_module(f"rigorflow.checker.{layer}.rules").RULES:
        assert re.search(rf"^(\| `|### )(core\.)?{rule.name}(`|$)", witnesses, re.MULTILINE), rule.name
        assert re.search(rf"(\*\*|## ){rule.name}(\.?\*\*|\n)", page(f"rules/{layer}.md")), rule.name


def test_the_table_of_limits():
    table = page("format.md").partition("## Limits")[2].split("\n\n")[1]
    stated = [int(figure.replace(",", "")) for figure in re.findall(r"\d[\d,]*", table)]
    assert sorted(stated) == sorted(
        value for name, value in vars(limits).items() if name.isupper() and type(value) is int
    )
