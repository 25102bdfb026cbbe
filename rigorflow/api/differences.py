"""The terms in which a typed loss differs from a system's."""

from collections import Counter
from fractions import Fraction

from ..checker.core.poly import Poly
from ..checker.core.wording import listed
from ..checker.present.results.compare import Difference
from ..models.coefficients import Quotient
from ..models.problem import Problem
from ..prover.comparison import varying_terms
from ..reporting.formulas import write_monomial, write_quotient

# A factor that is not positive at one of these is refuted; any other must still be proved positive.
SAMPLED_COUNTS = (1, 2, 3, 10, 10**17)
ONE = Quotient(Poly.of(1), Poly.of(1))
ZERO = Quotient(Poly.of(0), Poly.of(1))


def mismatch(problem: Problem, form: Poly) -> tuple[str, tuple[Difference, ...]] | None:
    """Why the typed loss is not a positive multiple of the system's plus a constant, if it is not."""
    own, typed = varying_terms(problem.system.loss, problem), varying_terms(form, problem)
    counts = problem.inverses.values()
    samples = [{**problem.parameters, **dict.fromkeys(counts, Fraction(value))} for value in SAMPLED_COUNTS]
    ratios = Counter(typed[monomial].over(own[monomial]) for monomial in own if monomial in typed)
    positive = [ratio for ratio in ratios if all(ratio.sign_at(sample) > 0 for sample in samples)]
    factor = max([ONE, *positive], key=lambda ratio: ratios[ratio])
    pairs = {m: (typed.get(m, ZERO), own.get(m, ZERO).times(factor)) for m in {**own, **typed}}
    differences = tuple(
        Difference(write_monomial(monomial), write_quotient(found), write_quotient(expected))
        for monomial, (found, expected) in pairs.items()
        if found != expected
    )
    if not differences:
        return None
    if len(ratios) == 1 and own.keys() == typed.keys():
        ratio = write_quotient(next(iter(ratios)))
        return f"the typed loss is the system's times {ratio}, which is not always positive", differences
    names = [difference.term for difference in differences]
    reason = "the typed loss differs from the system's"
    if factor != ONE:
        reason += f" times {write_quotient(factor)}"
    reason += f" in {listed(names if len(names) <= 6 else [*names[:5], f'{len(names) - 5} more terms'])}"
    for count in counts:
        if not any(count in (a * b).symbols() for a, b in typed.values()):
            reason += f"; it holds no {count}, so add --set {count}=VALUE if it is meant for one {count}"
    return reason, differences
