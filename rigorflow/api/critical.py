"""`critical`: enclose all critical points and their Hessian spectra."""

from collections.abc import Iterable
from dataclasses import replace

from ..checker.core.context import Box
from ..checker.core.syntax import write_number
from ..checker.present.results.formulas import write_formula
from ..errors import InputError, Undecided
from ..files import PathLike, check_writable
from ..models.invariants import find_invariants, with_invariants
from ..models.load import Settings, load_numeric_problem
from ..models.numbers import exact_numbers, shown
from ..models.problem import Problem
from ..prover.certificate import certify_sections
from ..prover.critical.restriction import restrict
from ..prover.critical.search import search
from ..prover.derivation import Derivation
from ..runtime.workers import Workers
from .critical_result import CriticalResult, read_result
from .enclosure import checked_digits

MOST_DIGITS = 5_000


def _read_box(box: object, size: int) -> Box:
    """`LO,HI` for every coordinate, or one such pair for each: parted by semicolons, or in a sequence."""
    members = box.split(";") if isinstance(box, str) else list(box) if isinstance(box, Iterable) else [box]
    pairs = all("," in member if isinstance(member, str) else isinstance(member, Iterable) for member in members)
    sides = [exact_numbers(side, "the box") for side in (members if pairs else [members])]
    if len(sides) not in (1, size) or any(len(side) != 2 for side in sides):
        raise InputError(f"the box must be LO,HI, or one such pair for each of the {size} variables, not {shown(box)}")
    if any(low >= high for low, high in sides):
        raise InputError(f"in the box, LO must be less than HI: {shown(box)}")
    return tuple((low, high) for low, high in sides) * (size // len(sides))


def _by_structure(problem: Problem, digits: int, workers: Workers) -> tuple[Derivation, str | None] | None:
    """The claims for a whole leaf, and why they are not complete; None if the loss has no structure to use."""
    if problem.model is not None and problem.model["name"] != "icl-full":
        from ..proofs import critical_points

        with workers.all_or_nothing():
            return critical_points.on_leaf(problem, digits), None
    if not problem.leaf:
        return None
    from ..prover.elimination import critical as elimination

    if not elimination.applies(problem):
        return None
    derivation = Derivation(problem)
    reason = elimination.search(derivation, digits, workers=workers).reason
    # For a user's loss, the structure may be too weak a guide, and the general search may yet succeed.
    return (derivation, reason) if problem.model is not None or reason is None or workers.stopped else None


def _derive(problem: Problem, box: Box | None, digits: int, workers: Workers) -> tuple[Derivation, str | None]:
    structured = _by_structure(problem, digits, workers)
    if structured is not None and (box is None or restrict(structured[0], box)):
        return structured
    derivation = Derivation(with_invariants(problem, {} if problem.model else find_invariants(problem)))
    search(derivation, digits, box=box, workers=workers)
    return derivation, workers.stopped


def critical(
    system: object,
    *,
    set: Settings | None = None,
    box: object = None,
    digits: int = 12,
    out: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> CriticalResult:
    """Every critical point, on the leaf that `set` names and in the box if one is given, with its Hessian's spectrum.

    If the list is not shown to be complete, the status is "undecided", and the result holds what was proved.
    """
    checked_digits(digits, MOST_DIGITS)
    if out is not None:
        check_writable(out)
    workers = Workers(jobs, scheduler, time_limit)
    problem = load_numeric_problem(system, set)
    if problem.model is not None and not problem.leaf:
        raise InputError("this system has the invariant kappa, so critical needs a leaf: add --set kappa=VALUE")
    scope = None if box is None else _read_box(box, len(problem.system.variables))
    try:
        with workers:
            derivation, cause = _derive(problem, scope, digits, workers)
            if not derivation.claims:
                raise Undecided(cause)
            certificate = certify_sections([derivation.section()], result="critical", mapper=workers.mapper)
    except Undecided as failure:
        return CriticalResult(
            status="undecided",
            reason=str(failure),
            variables=problem.system.variables,
            loss=write_formula(problem.system.loss, Derivation(problem).context),
            leaf={name: write_number(value.number() or 0) for name, value in problem.leaf.items()},
        )
    if out is not None:
        certificate.save(out)
    result = read_result(certificate)
    return result if result.complete or not cause else replace(result, reason=f"{cause}; {result.reason}")
