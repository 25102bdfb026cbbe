"""The step that shows a typed loss to be a positive multiple of the system's, plus a constant."""

from ..checker.core import rules
from ..checker.core.poly import Monomial, Poly
from ..exact.factoring import factorise
from ..models.coefficients import Quotient, by_monomial, coefficients
from ..models.problem import Problem
from ..models.symbols import cancelled, cleared
from .derivation import Derivation


def varying_terms(poly: Poly, problem: Problem) -> dict[Monomial, Quotient]:
    return {monomial: value for monomial, value in coefficients(poly, problem).items() if monomial}


def _ratio(derivation: Derivation, form: Poly) -> Poly:
    """The form's first coefficient over the loss's. A divisor that has no reciprocal yet is given one."""
    problem = derivation.problem
    own, typed = (by_monomial(poly, problem.system.variables) for poly in (problem.system.loss, form))
    monomial = next(iter(varying_terms(problem.system.loss, problem)), None)
    if monomial is None:
        return Poly.of(1)
    top, bottom = (Quotient(*cleared(terms[monomial], problem.reciprocals)) for terms in (typed, own))
    numerator, denominator = top.over(bottom)
    number = denominator.number()
    scale, divisors = (number, []) if number else factorise(denominator)
    return Poly.product([numerator / scale, *(derivation.reciprocal(divisor) ** power for divisor, power in divisors)])


def prove_loss_form(derivation: Derivation, form: Poly) -> rules.LossForm:
    problem, factor = derivation.problem, _ratio(derivation, form)
    origin = dict.fromkeys(problem.system.variables, 0)
    constant = cancelled(form.substitute(origin) - factor * problem.system.loss.substitute(origin), problem.reciprocals)
    return derivation.take(rules.loss_form, {"form": form, "factor": factor, "constant": constant})
