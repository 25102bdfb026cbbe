"""The report's prose, from the files in `text/`. Each tie to a certificate is checked as the text is read.

%% if A | B ... %% else ... %% end    the text stands if one of these words is in `Prose.given`
%% from A | B [part]                  what follows leans on the first of these certificates that is present
%% proved: KIND {FIELDS}              the named theorem must have such a record; "a|b" asks for both
%% gives: KIND {FIELDS}               the same, and the next ⟪statements⟫ points to it
%% coq: THEOREM WORDS                 the next ⟪statements⟫ says that this theorem of the Coq export proves WORDS
%% free: NAMES, %% where: PLACE       see `Evidence.free` and `Evidence.restrict`
%% check: EQUATION                    an identity that must hold, and is not printed
⟦EQUATION⟧                            an identity that must hold, and is printed
⟪KEY⟫                                 a slot; ⟪certificate⟫ names the file that the text leans on, and its hash
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib.resources import files

from .evidence import Evidence
from .pointers import Place, pointer
from .sources import Source
from .tex import from_unicode

DIRECTIVE = re.compile(r"^%% (\w+):? ?(.*)\n", re.MULTILINE)


def template(name: str) -> str:
    return (files(__package__) / "text" / name).read_text(encoding="utf-8")


def _standing(text: str, given: Collection[str]) -> Iterator[tuple[str, str]]:
    """The directives, and as "text" what stands between them, less the branches that do not apply."""
    pieces, branches = DIRECTIVE.split(text), list[bool]()
    yield "text", pieces[0]
    for directive, argument, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if directive == "if":
            branches.append(any(word in given for word in argument.split(" | ")))
        elif directive == "else":
            branches[-1] = not branches[-1]
        elif directive == "end":
            branches.pop()
        elif all(branches):
            yield directive, argument
        if all(branches):
            yield "text", following


class Prose:
    def __init__(self, sources: Sequence[Source], words: Collection[str] = ()) -> None:
        self.named = {source.verdict.name or "": source for source in reversed(sources) if source.verdict.name}
        self.given = {*self.named, *words}

    def render(self, text: str, slots: Mapping[str, str], latex: bool = True) -> str:
        parts, slots, leaning = [], dict(slots), list[Evidence]()
        cited, restated = set[Place](), list[str]()

        def filled(slot: re.Match[str]) -> str:
            if slot[1] != "statements":
                return slots[slot[1]]
            text = pointer(leaning[-1].source, cited, *restated)
            cited.clear()
            restated.clear()
            return text

        def verified(formula: re.Match[str]) -> str:
            leaning[-1].check(formula[1])
            return formula[1].replace(":=", "=")

        for directive, argument in _standing(text, self.given):
            if directive == "text":
                piece = re.sub("⟦([^⟧]*)⟧", verified, argument)
                parts.append(re.sub("⟪([^⟫]*)⟫", filled, from_unicode(piece) if latex else piece))
            elif directive == "from":
                names, _, part = argument.partition(" [")
                source = next(self.named[name] for name in names.split(" | ") if name in self.named)
                leaning.append(Evidence(source, int(part.rstrip("]") or 0)))
                slots["certificate"] = source.citation
            elif directive == "coq":
                restated.append(leaning[-1].in_coq(argument))
            elif directive == "gives":
                cited |= leaning[-1].require(argument)
            else:
                ties = {"proved": Evidence.require, "check": Evidence.check}
                (ties | {"free": Evidence.free, "where": Evidence.restrict})[directive](leaning[-1], argument)
        return re.sub(r"\n{3,}", "\n\n", "".join(parts))
