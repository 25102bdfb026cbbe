"""The Coq files that the package holds, and how they become parts of one file."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

REQUIRE = re.compile(r"^Require (Import|Export) ([\w ]+)\.$", re.MULTILINE)
DEFINITIONS = "Definitions"


def _path(folder: str, name: str) -> Traversable:
    return files(__package__) / folder / f"{name}.v"


@cache
def held(folder: str, name: str) -> str | None:
    path = _path(folder, name)
    return path.read_text(encoding="utf-8").strip() if path.is_file() else None


def required(text: str) -> list[str]:
    return [name for _, names in REQUIRE.findall(text) for name in names.split()]


def in_order(wanted: Iterable[str]) -> dict[str, str | None]:
    """The files and all that they require, each after what it needs. One of the standard library has no text."""
    found: dict[str, str | None] = {}

    def visit(name: str) -> None:
        if name not in found:
            text = held("theory", name)
            for other in required(text or ""):
                visit(other)
            found[name] = text

    for name in wanted:
        visit(name)
    return found


def importing(text: str) -> str:
    """The text, for a place where all that it requires is loaded. The definitions are in no module."""

    def imports(match: re.Match[str]) -> str:
        names = [name for name in match[2].split() if name != DEFINITIONS]
        return f"{match[1]} {' '.join(names)}." if names else ""

    return REQUIRE.sub(imports, text)


def definitions() -> str:
    return _path("theory", DEFINITIONS).read_text(encoding="utf-8").strip()


def as_module(name: str, text: str) -> str:
    return f"Module {name}.\n{importing(text)}\nEnd {name}."


def theory(wanted: Iterable[str]) -> list[str]:
    """One module for each file of the theory that is needed."""
    found = in_order(wanted)
    standard = " ".join(name for name, text in found.items() if text is None)
    modules = (as_module(name, text) for name, text in found.items() if text and name != DEFINITIONS)
    return [f"From Coq Require {standard}.", *modules]
