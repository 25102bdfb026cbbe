"""Looking up what a section shows of a set."""

from typing import TypeVar

from ...core.context import Region
from ...core.limits import Refusal, counted
from ...core.section import Section
from ...core.step import Fact

F = TypeVar("F", bound=Fact)


class Known:
    """The facts of every step, claimed or not, that hold on the whole domain."""

    def __init__(self, section: Section) -> None:
        self._about: dict[object, list[Fact]] = {}
        for step in section.steps:
            if not step.case:
                self._about.setdefault(getattr(step.fact, "region", None), []).append(step.fact)

    def each(self, kind: type[F], region: Region) -> list[F]:
        return [fact for fact in counted(self._about.get(region, [])) if isinstance(fact, kind)]

    def has(self, kind: type[Fact], region: Region) -> bool:
        return bool(self.each(kind, region))

    def last(self, kind: type[F], region: Region) -> F:
        if not (facts := self.each(kind, region)):
            raise Refusal(f"the result needs a fact of the kind {kind.__name__} about {region.label}")
        return facts[-1]
