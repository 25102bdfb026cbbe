"""Names are earned. The file `names/NAME.txt` holds the statement, in the checker's own words, section by section."""

import pkgutil
import re

from .limits import Refusal, demand
from .reader import quoted


def required_sections(name: str) -> list[list[str]]:
    data = None
    if re.fullmatch(r"[a-z][a-z0-9.-]{0,39}", name):
        try:
            data = pkgutil.get_data(__name__.rsplit(".", 2)[0], f"names/{name}.txt")
        except OSError:
            data = None
    if data is None:
        raise Refusal(f"the checker holds no statement under the name {quoted(name)}")
    return [block.splitlines() for block in "\n".join(data.decode().splitlines()).split("\n\n")]


def check_name(name: str, sections: list[list[str]]) -> None:
    """Each block of the statement, its setting included, must be printed by one section of the certificate."""
    printed = [set(section) for section in sections]
    for block in required_sections(name):
        missing = min(([line for line in block if line not in lines] for lines in printed), key=len)
        demand(not missing, f"the name '{name}' is not earned. The certificate lacks: {' '.join(missing[:1])}")
