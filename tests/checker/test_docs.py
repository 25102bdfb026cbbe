"""The pages on the format and the rules keep up with the checker."""

import json
import re
from dataclasses import MISSING, fields
from importlib import import_module
from pathlib import Path

import pytest

from rigorflow.checker.core import layers
from rigorflow.checker.core.step import Fact
from rigorflow.checker.core.wording import Wording, plain
from rigorflow.checker.present.verdict import check
from tests.checker.support import Toy

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def block(name, language, number=0):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[number]


def test_the_example_prints_what_the_page_says():
    assert list(check(block("format.md", "json").encode()).statements[0]) == block("format.md", "text").splitlines()


def test_the_typed_loss_prints_what_the_page_says():
    context = Toy.from_heading(json.loads(block("format/formulas.md", "json"))).context
    assert plain(Wording(context).setting()[1]) == block("format/formulas.md", "text").strip()


def test_the_heading_for_every_dimension_is_accepted():
    assert not Toy.from_heading(json.loads(block("format/vectors.md", "json"))).context.system.in_coordinates


@pytest.mark.parametrize("layer", ["core", "dynamics", "formulas", "vectors"])
def test_every_rule_has_its_witness_and_its_theorem(layer):
    witnesses = page("format.md" if layer == "core" else f"format/{layer}.md")
    for rule in import_module(f"rigorflow.checker.{layer}.rules").RULES:
        assert re.search(rf"^(\| `|### )(core\.)?{rule.name}(`|$)", witnesses, re.MULTILINE), rule.name
        assert re.search(rf"(\*\*|## ){rule.name}(\.?\*\*|\n)", page(f"rules/{layer}.md")), rule.name


RULES = {layer: layers.load(f"{layer}.rules", set()).RULES for layer in layers.LAYERS if layer != "icl"}
LISTED = {theorem for rules in RULES.values() for rule in rules for theorem in rule.theorems}
CITATION = re.compile(r"\w+'s? (?:theorem|inequality|lemma|law|test|criterion|principle)|the \w+ (?:theorem|lemma)\b")
# Calculus, and words that point within a passage.
NOT_LISTED = ("Taylor's theorem", "the first lemma", "the second lemma", "the same theorem")


def passages(layer):
    """The text that follows each rule's name and each heading, up to the next of either."""
    names = "|".join(rule.name for rule in RULES[layer])
    pieces = re.split(rf"^(?:\| )?\*\*({names})\.?\*\*|^#+ (.*)$", page(f"rules/{layer}.md"), flags=re.MULTILINE)
    triples = zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
    return {rule or heading.lower(): " ".join(text.split()) for rule, heading, text in triples}


def cited_in(text):
    return {theorem for theorem in LISTED if theorem.cited_as in text}


@pytest.mark.parametrize("layer", RULES)
def test_a_rule_lists_the_theorems_that_its_proof_cites(layer):
    texts = passages(layer)
    for rule in RULES[layer]:
        text = texts[rule.name]
        assert cited_in(text) == set(rule.theorems), rule.name
        # A lemma of ours that is proved under a heading of its own brings along what that proof cites.
        lemmas = " ".join(texts.get(f"the {theorem.cited_as}", "") for theorem in rule.theorems if theorem.ours)
        assert cited_in(lemmas) <= set(rule.theorems), rule.name
        known = (*NOT_LISTED, *(words for theorem in rule.theorems for words in (theorem.cited_as, theorem.name)))
        found = CITATION.findall(f"{text} {lemmas}")
        assert [words for words in found if not any(words in each or each in words for each in known)] == [], rule.name


def test_each_lemma_of_ours_is_proved_and_no_classical_theorem_is():
    pages = " ".join(page(f"rules/{layer}.md") for layer in RULES).lower()
    for theorem in LISTED:
        stated = re.search(rf"(# the |\*\*|\*\* \(the ){re.escape(theorem.cited_as.lower())}", pages)
        assert bool(stated and "lemma" in theorem.cited_as) == theorem.ours, theorem.name


def kinds_of(base):
    return [kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))]


def test_the_format_gives_the_fields_of_each_kind_of_fact_in_a_name():
    kinds = [kind for kind in kinds_of(Fact) if kind.__module__.startswith("rigorflow.checker")]
    assert len({kind.format_name() for kind in kinds}) == len(kinds)
    table = page("format.md").partition("| kind | fields |\n|---|---|\n")[2].partition("\n\n")[0]
    rows = [line.split("|")[1:3] for line in table.splitlines()]
    stated = {name.strip(): re.findall("`(.*?)`", keys) for names, keys in rows for name in names.split(",")}
    held = (DOCS.parent / "rigorflow/checker/names").glob("*.jsonl")
    used = {json.loads(line)["is"] for path in held for line in path.read_bytes().splitlines()}
    assert stated == {
        kind.format_name(): [field.name if field.default is MISSING else f"{field.name}?" for field in fields(kind)]
        for kind in kinds
        if kind.format_name() in used
    }
