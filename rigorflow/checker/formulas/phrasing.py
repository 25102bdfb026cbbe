"""Formulas in words. The brackets come from the tree, so the text can be read in only one way."""

import re
from enum import IntEnum
from typing import NamedTuple

from ..core.poly import Poly
from ..core.wording import Wording, exact, listed, superscript
from .reading import Evaluated
from .tree import Formula, Operation

ENTRYWISE = "$∘$ acts entry by entry"
NOTES = {
    "matrix": "matrices are written row by row",
    "norm": "the norm is Frobenius's",
    "dot": "the inner product is Frobenius's",
    ".*": ENTRYWISE,
    ".^": ENTRYWISE,
    "sum": "sum adds all the entries",
}
FUNCTIONS = {"trace": "Tr", "sum": "sum", "diag": "diag"}


class Binding(IntEnum):
    """How tightly a phrase holds together."""

    SUM = 0
    QUOTIENT = 1  # also an entrywise product
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class Phrase(NamedTuple):
    text: str
    binding: Binding

    def within(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def _sum(parts: list[Phrase]) -> Phrase:
    first, *others = (part.within(Binding.QUOTIENT) for part in parts)
    signed = (f"− {text[1:]}" if text.startswith("−") else f"+ {text}" for text in others)
    return Phrase(" ".join([first, *signed]), Binding.SUM)


def _operation(kind: str, parts: list[Phrase], integers: tuple[int, ...]) -> Phrase:
    first, texts = parts[0], [part.text for part in parts]
    match kind:
        case "+":
            return _sum(parts)
        case "-":
            text = first.within(Binding.POWER if first.text.startswith("−") else Binding.QUOTIENT)
            return Phrase(f"−{text}", Binding.QUOTIENT if first.binding == Binding.QUOTIENT else Binding.PRODUCT)
        case "*":
            factors = (part.within(Binding.POWER) for part in parts[1:])
            return Phrase("·".join([first.within(Binding.PRODUCT), *factors]), Binding.PRODUCT)
        case "/":
            return Phrase(f"{first.within(Binding.PRODUCT)}/{parts[1].within(Binding.POWER)}", Binding.QUOTIENT)
        case ".*":
            return Phrase("∘".join(part.within(Binding.POWER) for part in parts), Binding.QUOTIENT)
        case "^":
            return Phrase(first.within(Binding.ATOM) + superscript(integers[0]), Binding.POWER)
        case ".^":
            return Phrase(f"{first.within(Binding.ATOM)}∘{superscript(integers[0])}", Binding.POWER)
        case "transpose":
            return Phrase(f"{first.within(Binding.ATOM)}ᵀ", Binding.POWER)
        case "norm":
            return Phrase(f"‖{first.text}‖{superscript(integers[0])}", Binding.POWER)
        case "dot":
            return Phrase(f"⟨{', '.join(texts)}⟩", Binding.ATOM)
        case "entry":
            return Phrase(f"{first.within(Binding.ATOM)}[{', '.join(map(str, integers))}]", Binding.ATOM)
        case "matrix":
            rows = (", ".join(texts[start : start + integers[0]]) for start in range(0, len(texts), integers[0]))
            return Phrase(f"({'; '.join(rows)})", Binding.ATOM)
    return Phrase(f"{FUNCTIONS[kind]}({', '.join(texts)})", Binding.ATOM)


def _counts(say: Wording) -> dict[str, Poly]:
    """A model's title says that N = 1/n, so a symbol for 1/n is shown as N."""
    model = say.context.system.model
    if model is None or "n" not in model.reciprocal_counts:
        return {}
    return {
        name: Poly.symbol("N")
        for name, defined in say.context.definitions.items()
        if not defined.root and defined.numerator == Poly.of(1) and defined.denominator == Poly.symbol("n")
    }


class Phrasing:
    """Words the formulas of one sentence, and gathers what they need explained."""

    def __init__(self, say: Wording) -> None:
        self._say, self._counts = say, _counts(say)
        self._definitions: dict[str, str] = {}
        self._notes: dict[str, None] = {}

    def _phrase(self, formula: Formula, letters: dict[str, str]) -> Phrase:
        if isinstance(formula, str):
            return Phrase(letters[formula], Binding.ATOM)
        if isinstance(formula, Operation):
            if formula.kind in NOTES:
                self._notes[NOTES[formula.kind]] = None
            shown = formula.operands[:2] if formula.kind == "/" else formula.operands
            return _operation(formula.kind, [self._phrase(part, letters) for part in shown], formula.integers)
        number = formula.number()
        text = self._say.poly(formula.substitute(self._counts)) if number is None else exact(number).replace("-", "−")
        return Phrase(text, Binding.SUM if re.search("[ ·/−]", text) or formula.degree() > 1 else Binding.ATOM)

    def text(self, typed: Evaluated) -> str:
        letters = {named.name: self._say.alias(named.name, named.value) for named in typed.definitions}
        text = self._phrase(typed.formula, letters).text
        for named in typed.definitions:
            self._definitions.setdefault(letters[named.name], self._phrase(named.formula, letters).text)
        return text

    def ending(self) -> str:
        """The end of the sentence, after its last formula."""
        definitions = [f"${letter} = {text}$" for letter, text in self._definitions.items()]
        where = f", where {listed(definitions)}." if definitions else "."
        return f"{where} Here {listed(self._notes)}." if self._notes else where
