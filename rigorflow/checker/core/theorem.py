"""What a rule takes on trust."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theorem:
    """A classical theorem or, if `ours`, a lemma that docs/rules proves in words.

    The proof of a rule, in those pages, holds the words `cited_as` exactly if the rule lists the theorem.
    """

    name: str
    cited_as: str
    ours: bool = False

    def __str__(self) -> str:
        return f"{self.name} (proved in the rigorflow docs)" if self.ours else self.name
