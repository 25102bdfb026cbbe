"""Small changes to a certificate that keep its shape, so that most of them reach the mathematics."""

import copy
import json
import random
import re
from fractions import Fraction
from pathlib import Path

SEEDS = Path(__file__).resolve().parent / "seeds"
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+|/[1-9][0-9]*)?")
COEFFICIENT = re.compile(r"(?<![\w^./])[0-9]+(/[1-9][0-9]*)?(?![\w.])")
SYMBOL = re.compile(r"[^\W0-9]\w*")
RELATIONS = (" = 0", " != 0", " >= 0", " > 0")
FLAGS = ("on_leaf", "critical")
JUNK = (None, True, 0, -1, 10**17, "", "0", "\ud800", [], [[]], [0], {})


def places(value, key=None):
    """Each member of a JSON value, as its container, its place there, and the nearest key above it."""
    for place in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        name = place if isinstance(place, str) else key
        yield value, place, name
        yield from places(value[place], name)


class Mutator:
    """Each method changes one section in place, or leaves it alone if it finds nothing to change."""

    def __init__(self, section, generator):
        self.section, self.random, self.steps = section, generator, section["steps"]
        # A rule first, so that a rule with a single step is changed as often as one with many.
        rule = generator.choice(sorted({step["rule"] for step in self.steps}))
        self.at = generator.choice([index for index, step in enumerate(self.steps) if step["rule"] == rule])
        self.step = self.steps[self.at]
        heading = {key: value for key, value in section.items() if key not in ("steps", "claims")}
        self.target = heading if generator.random() < 0.15 else self.step["witness"]

    def _pick(self, wanted):
        """A key first, so that a long tree does not hide the radius beside it."""
        found = [(parent, place, key) for parent, place, key in places(self.target) if wanted(parent[place])]
        chosen = self.random.choice(sorted({key for _, _, key in found}) or [None])
        return self.random.choice([spot for spot in found if spot[2] == chosen] or [([None], 0, None)])

    def _change(self, wanted, change):
        parent, place, _ = self._pick(wanted)
        if parent[place] is not None:
            parent[place] = change(parent[place])

    def _rewrite(self, pattern, change):
        def rewritten(text):
            match = self.random.choice(list(re.finditer(pattern, text)))
            return text[: match.start()] + change(match[0]) + text[match.end() :]

        self._change(lambda value: isinstance(value, str) and re.search(pattern, value), rewritten)

    def _nearby(self, text):
        value, last_place = Fraction(text), Fraction(1, 10 ** len(text.partition(".")[2]))
        step = self.random.choice((-1, 1)) * self.random.choice((1, 1, 1, 10, 1000)) * last_place
        return str(self.random.choice((value + step,) * 5 + (value * 2, value / 2, value * 9 / 10, -value, 0)))

    def number(self):
        self._change(lambda value: isinstance(value, str) and NUMBER.fullmatch(value), self._nearby)

    def integer(self):
        self._change(lambda value: type(value) is int, lambda n: self.random.choice((n + 1, n - 1, -n, 2 * n, 0)))

    def size(self):
        """Ask for much work: many bits or digits, a high power, or a long number."""
        if self.random.random() < 0.5:
            self._change(
                lambda value: type(value) is int, lambda _: self.random.choice((6, 8, 99, 2100, 16_000, 99_999))
            )
        else:
            self._rewrite("[0-9]+", lambda _: self.random.choice(("60", "250", "7" * 900)))

    def coefficient(self):
        self._rewrite(COEFFICIENT, lambda text: self._nearby(text).lstrip("-"))

    def hexadecimal_digit(self):
        self._rewrite(r"[0-9a-f](?=[0-9a-f]*[ ;])", lambda _: self.random.choice("0123456789abcdef"))

    def sign(self):
        self._rewrite(r" [+-] |^-|^(?=[0-9])", {" + ": " - ", " - ": " + ", "-": "", "": "-"}.get)

    def term(self):
        self._rewrite(r" [+-] [^ ]+|\^[0-9]+|\*\w+", lambda _: "")

    def relation(self):
        self._rewrite(r" [!>]?[=>] 0$", lambda _: self.random.choice(RELATIONS))

    def symbol(self):
        texts = (parent[place] for parent, place, _ in places(self.target) if isinstance(parent[place], str))
        names = sorted({name for text in texts for name in SYMBOL.findall(text)})
        self._rewrite(SYMBOL, lambda _: self.random.choice(names))

    def label(self):
        labels = [step["witness"].get("label") for step in self.steps if step["rule"] == "core.set"]
        self._change(lambda value: value in labels, lambda _: self.random.choice(labels))

    def flag(self):
        key = self.random.choice([key for key, value in self.target.items() if isinstance(value, bool)] or FLAGS)
        self.step["witness"][key] = not self.step["witness"].get(key)

    def member(self):
        """Drop, double or swap members of a list, or drop a key."""
        parent, place, _ = self._pick(lambda _: True)
        choice = self.random.randrange(3)
        if choice == 0 or isinstance(parent, dict):
            del parent[place]
        elif choice == 1:
            parent.insert(place, copy.deepcopy(parent[place]))
        else:
            other = self.random.randrange(len(parent))
            parent[place], parent[other] = parent[other], parent[place]

    def transplant(self):
        """Take a value from where the same key stands elsewhere in the section."""
        parent, place, key = self._pick(lambda _: True)
        donors = [p[q] for p, q, name in places(self.section) if name == key and type(p[q]) is type(parent[place])]
        parent[place] = copy.deepcopy(self.random.choice(donors or [None]))

    def junk(self):
        self._change(lambda _: True, lambda _: copy.deepcopy(self.random.choice(JUNK)))

    def premise(self):
        """Drop or replace a premise, or cite every earlier step."""
        cited, other = self.step.get("from", []), self.random.randrange(len(self.steps))
        fewer = self.random.sample(cited, max(len(cited) - 1, 0))
        self.step["from"] = self.random.choice((fewer, [*fewer, other], list(range(self.at))))

    def rule(self):
        self.step["rule"] = self.random.choice(self.steps)["rule"]

    def order(self):
        """Drop, double or move a step, and renumber what cites the others."""
        order = list(range(len(self.steps)))
        choice = self.random.randrange(3)
        if choice != 0:
            order.remove(self.at)
        if choice != 1:
            order.insert(self.random.randrange(len(order) + 1), self.at)

        def renumbered(indices):
            return [order.index(index) for index in indices if index in order]

        steps = [copy.deepcopy(self.steps[old]) for old in order]
        self.section["steps"] = [step | {"from": renumbered(step.get("from", []))} for step in steps] or self.steps
        self.section["claims"] = renumbered(self.section["claims"])

    def case(self):
        if self.step.pop("case", None) is None:
            self.step["case"] = self.random.randrange(len(self.section.get("cases", [])) or 1)

    def claim(self):
        claims = self.section["claims"]
        self.section["claims"] = [claim for claim in claims if claim != self.at] + [self.at] * (self.at not in claims)

    def heading(self):
        """Drop the leaf, the domain or the like, or move to another leaf."""
        key = self.random.choice([key for key in self.section if key not in ("steps", "claims", "system")] or ["leaf"])
        if key == "leaf" and self.random.random() < 0.7:
            invariants = self.section["system"].get("invariants", {})
            self.section[key] = dict.fromkeys(invariants, self.random.choice(("0", "1", "-1", "1001/1000")))
        else:
            self.section.pop(key, None)


VALUES = ("number",) * 6 + ("integer", "coefficient", "sign", "label", "member", "transplant") * 2
SHAPES = ("hexadecimal_digit", "term", "relation", "symbol", "flag", "junk", "premise", "rule", "order", "case")
KINDS = (*VALUES, *SHAPES, "claim", "heading", "size")


def mutated(data, generator):
    """A certificate that differs from this one by one change or, now and then, by two or three."""
    original = json.loads(data)
    certificate = copy.deepcopy(original)
    for _ in range(generator.choice((1, 1, 1, 2, 3))):
        before = json.dumps(certificate)
        while json.dumps(certificate) == before:
            kind = generator.choice(KINDS)
            getattr(Mutator(certificate["sections"][0], generator), kind)()
        if kind == "junk":
            break
    if certificate == original:
        return mutated(data, generator)
    # Steps after a change often refuse it. Without them, the changed step itself is on trial.
    if generator.random() < 0.5:
        _stop_at_first_change(certificate, original["sections"][0]["steps"])
    return json.dumps(certificate).encode()


def _stop_at_first_change(certificate, original_steps):
    section = certificate["sections"][0]
    pairs = enumerate(zip(section["steps"], original_steps, strict=False))
    first = next((index for index, (new, old) in pairs if new["witness"] != old["witness"]), len(section["steps"]))
    later = [
        i for i, step in enumerate(section["steps"]) if i >= first and step["rule"] not in ("core.set", "core.define")
    ]
    if later:
        certificate.pop("result", None)
        section["steps"], section["claims"] = section["steps"][: later[0] + 1], [later[0]]


def mutant(name, number):
    """The same mutant of a seed on every run."""
    return mutated((SEEDS / f"{name}.json").read_bytes(), random.Random(f"{name} {number}"))
