"""From the bytes of a certificate to its facts, their sentences and the result that it asks for."""

from dataclasses import dataclass, field
from importlib import import_module

from ..core.certificate import CheckedProof, checking
from ..core.limits import make_room
from ..core.step import Mapper
from ..core.wording import plain
from .terminal import PRINTING_BYTES


@dataclass(frozen=True)
class Verdict(CheckedProof):
    """What an accepted certificate proves, and what that rests on."""

    statements: tuple[tuple[str, ...], ...]  # for each section: its setting, then its claims
    result: dict[str, object] | None
    work: int = field(compare=False)  # the units that the check took

    @property
    def theorems(self) -> tuple[str, ...]:
        return tuple(map(str, self.trusted))

    def setting(self, section: int) -> tuple[str, ...]:
        return self.statements[section][: -len(self.sections[section].claims)]

    def claims(self, section: int) -> tuple[str, ...]:
        return self.statements[section][-len(self.sections[section].claims) :]

    def named_claims(self, section: int) -> set[int]:
        """The indices of the section's claims that are part of the named theorem."""
        return {claim for part in self.parts if part.section == section for claim in part.claims}


def check(data: bytes, mapper: Mapper = map, max_work: int | None = None) -> Verdict:
    """The verdict on the bytes of a certificate. Raises `Refusal`, with the reason, unless every step is valid.

    `max_work` is the referee's limit, in units of work. Past a limit on work or memory, the refusal is `Unfinished`.
    """
    with checking(data, mapper, max_work) as (proof, meter):
        statements = tuple(tuple(map(plain, section.sentences())) for section in proof.sections)
        make_room(PRINTING_BYTES * sum(len(line) for lines in statements for line in lines))
        result = None
        if proof.command is not None:
            result = import_module(f".results.{proof.command}", __package__).result(proof.sections[0])
    return Verdict(**vars(proof), statements=statements, result=result, work=meter.work - meter.left)
