"""A named theorem in a few lines, from `names/NAME.txt`. These words earn nothing: the records do.

The file's first line opens the theorem. Each other line is an item, such as `- Orbits converge. [1.2-3, 2.5]`, whose
brackets cite claims 2 to 3 of the name's first part and claim 5 of its second.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from string import ascii_lowercase

from ..core.names import held
from .verdict import Verdict


@dataclass(frozen=True)
class Item:
    words: str
    cited: tuple[tuple[int, int], ...]  # the index of a part, and of one of its claims


def _item(line: str) -> Item:
    words, _, brackets = line.removeprefix("- ").rpartition(" [")
    cited = (
        (int(part) - 1, claim)
        for part, first, last in re.findall(r"([0-9]+)\.([0-9]+)(?:-([0-9]+))?", brackets)
        for claim in range(int(first) - 1, int(last or first))
    )
    return Item(words, tuple(cited))


def main_theorem(name: str) -> tuple[str, list[Item]] | None:
    """The opening and the items, if the name has them."""
    text = held(name, ".txt")
    if not text:
        return None
    opening, *items = text.splitlines()
    return opening, [_item(line) for line in items]


def runs(numbers: Iterable[int], prefix: str = "") -> Iterator[str]:
    """1, 2, 3 and 5 become 1–3 and 5."""
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        first, *others = (number for _, number in run)
        yield f"{prefix}{first}–{others[-1]}" if others else f"{prefix}{first}"


def _pointers(verdict: Verdict, item: Item) -> str:
    """The numbers that this certificate gives to the claims that the item cites."""
    numbers: dict[int, list[int]] = {}
    for part, claim in item.cited:
        place = verdict.parts[part]
        numbers.setdefault(place.section + 1, []).append(place.claims[claim] + 1)
    several = len(verdict.sections) > 1
    return ", ".join(run for key in sorted(numbers) for run in runs(numbers[key], f"{key}." if several else ""))


def theorem_lines(verdict: Verdict) -> list[str]:
    theorem = main_theorem(verdict.name) if verdict.name else None
    if theorem is None:
        return []
    opening, items = theorem
    lettered = zip(ascii_lowercase, items, strict=False)
    return [f"  {opening}", *(f"  ({letter}) {item.words} [{_pointers(verdict, item)}]" for letter, item in lettered)]
