"""The checker's sentences about one section, as LaTeX that reads like mathematics."""

import re
from collections.abc import Sequence
from itertools import groupby

from ..checker.core.context import Region
from ..checker.core.letters import NEARLY_LATIN, PRIME, RESEMBLED
from ..checker.core.reader import IDENTIFIER
from ..checker.core.section import Section
from ..checker.core.wording import Wording
from .formulas import greek_display
from .tex import BREAK, tex_math, tex_sentence

LONGEST = 20_000  # characters of one sentence; TeX must hold a whole paragraph in its memory
DISPLAYED = 60  # characters of a loss that still fits on a line of its own
RUN = 3  # more labels in a row than this are cut
SYMBOL = re.compile(f"{IDENTIFIER}{PRIME}*")


def sentence(words: str) -> str:
    if len(words) > LONGEST:
        return rf"\emph{{[A sentence of {len(words)} characters is left out here. The checker prints it.]}}"
    return tex_sentence(words)


def symbols_in(words: str) -> set[str]:
    """With each whole formula, which may be a label."""
    return {name for formula in words.split("$")[1::2] for name in (formula, *SYMBOL.findall(formula))}


def with_runs_cut(words: str) -> str:
    """P1, P2, P3, P4 and P5 becomes P1, …, P4 and P5."""

    def cut(match: re.Match[str]) -> str:
        numbers = enumerate(map(int, re.findall(r"([0-9]+)\$", match[0])))
        runs = ([f"${match[1]}{n}$, " for _, n in run] for _, run in groupby(numbers, lambda pair: pair[1] - pair[0]))
        return "".join("".join([run[0], "$…$, ", run[-1]] if len(run) > RUN else run) for run in runs)

    return re.sub(r"\$([A-Z])[1-9][0-9]*\$, (?:\$\1[1-9][0-9]*\$, )+", cut, words)


class Page:
    def __init__(self, section: Section) -> None:
        self.say = say = Wording(section.context)
        self.setting = say.setting()
        self.claims = [claim.words(say) for claim in section.claims]
        names = {name for words in (*self.setting, *self.claims) for name in symbols_in(words)}
        # The checker spells ν out beside v, so that they cannot be mistaken.
        resembled = {letter for letter in NEARLY_LATIN if letter.translate(RESEMBLED) in names}
        self._greek = greek_display(names | resembled)

    def _with_greek(self, formula: str) -> str:
        return SYMBOL.sub(lambda name: self._greek.get(name[0], name[0]), formula)

    def math(self, formula: str) -> str:
        return tex_math(self._with_greek(formula))

    def text(self, words: str) -> str:
        pieces = with_runs_cut(words).split("$")
        return sentence("$".join(self._with_greek(piece) if odd % 2 else piece for odd, piece in enumerate(pieces)))

    def labels(self, regions: Sequence[Region]) -> str:
        return self.text(self.say.sets(regions))

    def with_loss_displayed(self, words: str) -> str:
        loss = re.fullmatch(rf"([^$]*)\$({re.escape(self.say.loss)} = [^$]*)\$([.,])(.*)", words)
        if loss is None or len(loss[2]) > DISPLAYED:
            return self.text(words)
        formula = self.math(loss[2]).replace(BREAK, "")
        return f"{self.text(loss[1])}\n\\[ {formula}{loss[3]} \\]\n{self.text(loss[4].strip())}".rstrip()
