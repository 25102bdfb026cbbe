"""`compare`: certify that a typed loss is a system's, or name the terms that differ."""

from dataclasses import replace

from ..checker.present.results.compare import findings
from ..checker.present.results.formulas import about_system, write_domain, write_formula
from ..errors import Undecided
from ..files import PathLike, check_outputs
from ..loading.pair import load_pair
from ..loading.systems import Settings
from ..prover.certificate import certify_sections
from ..prover.comparison import prove_loss_form
from ..prover.derivation import Derivation
from .compare_result import CompareResult
from .differences import mismatch


def compare(system: object, file: object, *, set: Settings | None = None, out: PathLike | None = None) -> CompareResult:
    """Whether the loss in `file` is the system's, up to a positive factor and a constant; for all N unless N is set.

    `file` may also be a sympy expression. The status is "rejected" if the two differ.
    """
    check_outputs(out, inputs=[system, file])
    problem, form = load_pair(system, file, set)
    derivation = Derivation(problem)
    context = derivation.context
    domain, typed_loss = write_domain(context), write_formula(form, context)
    unproved = CompareResult(status="undecided", **about_system(context), domain=domain, typed_loss=typed_loss)
    if found := mismatch(problem, form):
        return replace(unproved, status="rejected", reason=found[0], differences=found[1])
    try:
        derivation.claim(prove_loss_form(derivation, form))
        certificate = certify_sections([derivation.section()], result="compare")
    except Undecided as failure:
        reason = f"the losses are proportional, but the factor was not shown to be positive; {failure}"
        return replace(unproved, reason=reason)
    return CompareResult._of(findings(certificate.verdict.sections[0]), certificate)._saved(out)
