"""Names as people type them, made into the checker's identifiers."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from difflib import get_close_matches

from ..checker.core.reader import IDENTIFIER
from ..errors import InputError, shown


def normal_name(name: object) -> str:
    """One spelling for what looks alike: x₁ is x1, and the micro sign is μ."""
    return unicodedata.normalize("NFKC", str(name)).strip()


def identifier(name: object) -> str:
    text = normal_name(name)
    # A power would pass for an index once it is normalised.
    raised = any(unicodedata.decomposition(letter).startswith("<super>") for letter in str(name))
    if raised or re.fullmatch(IDENTIFIER, text) is None:
        raise InputError(
            f"{shown(name)} cannot be a name: use 1 to 16 Latin or Greek letters without accents, digits and '_', "
            "and do not start with a digit"
        )
    return text


def entry_name(matrix: str, indices: Sequence[int], largest: int = 0) -> str:
    """A12, or W1_12 if the name ends in a digit, or A1_2 if the largest index has two digits."""
    separator = "_" if max(largest, *indices) > 9 else ""
    return identifier(matrix + ("_" if matrix[-1].isdigit() else "") + separator.join(map(str, indices)))


def unused_name(wanted: str, taken: Container[str]) -> str:
    name, count = wanted[:16], 1
    while name in taken:
        count += 1
        name = f"{wanted[:12]}_{count}"
    return name


def natural_order(name: str) -> list[tuple[str, int]]:
    """A key that puts x2 before x10."""
    return [(letters, int(digits or -1)) for letters, digits in re.findall(r"([^0-9]+)([0-9]*)", name)]


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = list(known)
    close = [other for other in names if other.lower() == name.lower()] or get_close_matches(name[:32], names, 1)
    return f"; did you mean '{close[0]}'?" if close else ""
