"""`critical`: enclose all critical points and their Hessian spectra."""

from dataclasses import replace

from ..checker.core.context import Box
from ..checker.present.results.critical import findings
from ..checker.present.results.formulas import about_system, write_formulas
from ..errors import InputError, Undecided
from ..files import PathLike, check_outputs
from ..loading.systems import Settings, built_in_of, load_numeric_problem
from ..models.arguments import read_box, whole_number
from ..models.invariants import find_invariants, with_invariants
from ..models.problem import Problem
from ..prover.certificate import certify_sections
from ..prover.critical.restriction import restrict
from ..prover.critical.search import search
from ..prover.derivation import Derivation
from ..runtime.command import running
from ..runtime.deadline import Stopped, unstoppable
from ..runtime.tasks import checker_map
from ..runtime.workers import Workers
from .critical_result import CriticalResult

MOST_DIGITS = 5_000


def _by_structure(problem: Problem, digits: int, workers: Workers) -> tuple[Derivation, str | None] | None:
    """The claims for a whole leaf, and why they are not complete; None if the loss has no structure to use."""
    if offer := built_in_of(problem):
        with workers.all_or_nothing():
            if exact := offer.critical_list(problem, digits):
                return exact, None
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


def _nothing_proved(problem: Problem, reason: str) -> CriticalResult:
    context = Derivation(problem).context
    leaf = write_formulas(context.leaf, context)
    return CriticalResult(status="undecided", reason=reason, **about_system(context), leaf=leaf)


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
    whole_number(digits, "digits", 1, MOST_DIGITS)
    check_outputs(out, inputs=[system])
    with running(time_limit=time_limit, jobs=jobs, scheduler=scheduler):
        with unstoppable():  # even an empty result names the system and the leaf
            problem = load_numeric_problem(system, set)
        if problem.model is not None and not problem.leaf:
            raise InputError("this system has the invariant kappa, so critical needs a leaf: add --set kappa=VALUE")
        scope = None if box is None else read_box(box, len(problem.system.variables))
        try:
            derivation, cause = _derive(problem, scope, digits, Workers())
            if not derivation.claimed:
                raise Undecided(cause)
            certificate = certify_sections([derivation.section()], result="critical", mapper=checker_map)
        except Stopped as reason:
            return _nothing_proved(problem, f"{reason} before anything was proved")
        except Undecided as failure:
            return _nothing_proved(problem, str(failure))
        result = CriticalResult._of(findings(certificate.verdict.sections[0]), certificate)._saved(out)
    return result if result.complete or not cause else replace(result, reason=f"{cause}; {result.reason}")
