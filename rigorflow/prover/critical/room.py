"""A file earns the checker's work by its size, and a tree for a loss of high degree is short beside its cost."""

from collections.abc import Mapping

from ...checker.core import limits
from ...checker.core.certificate import check
from ...checker.core.limits import Refusal
from ...checker.core.step import Mapper
from ...errors import Undecided
from ..certificate import Certificate, encode

GROWTH = 8


def certify_with_room(section: Mapping[str, object], result: str, mapper: Mapper = map) -> Certificate:
    """As `certify_sections`; but if the work runs out, blank lines are added to the file until it does not."""
    data = encode([section], result=result)
    while True:
        try:
            return Certificate(data, check(data, mapper))
        except Refusal as refusal:
            if "past the limit on work" not in str(refusal) or len(data) >= limits.FILE_BYTES:
                raise Undecided(f"the checker refused the prover's certificate: {refusal}") from None
        earned = len(data) + limits.BASE_WORK // limits.WORK_PER_BYTE
        data = data.ljust(min(GROWTH * earned, limits.FILE_BYTES), b"\n")
