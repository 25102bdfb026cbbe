"""`compare`: certify that a typed loss is a system's, or name the terms that differ."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction

from ..checker.core.poly import Monomial, Poly
from ..checker.core.wording import listed
from ..checker.present.results.formulas import write_domain, write_formula
from ..errors import Undecided
from ..files import PathLike, check_writable
from ..models.coefficients import Quotient, by_monomial, coefficients
from ..models.factors import factorise
from ..models.load import Settings
from ..models.names import unused_name
from ..models.pair import load_pair
from ..models.problem import Problem
from ..models.symbols import cancelled, cleared
from ..prover.certificate import Certificate, certify_sections
from ..prover.derivation import Derivation
from ..reporting.formulas import typeset, write_monomial, write_quotient
from .result import Result

Terms = Mapping[Monomial, Quotient]
# A factor that is not positive at one of these is refuted; any other must still be proved positive.
SAMPLED_LENGTHS = (1, 2, 3, 10, 10**17)
ONE = Quotient(Poly.of(1), Poly.of(1))
ZERO = Quotient(Poly.of(0), Poly.of(1))


@dataclass(frozen=True)
class Difference:
    """A monomial, its coefficient in the file, and the system's times the factor that fits the most terms."""

    term: str
    file: str
    expected: str


@dataclass(frozen=True, kw_only=True)
class CompareResult(Result):
    variables: tuple[str, ...]
    loss: str
    domain: tuple[str, ...]
    factor: str | None = None
    differences: tuple[Difference, ...] = ()
    certificate: Certificate | None = field(default=None, repr=False)

    def _details(self) -> dict[str, object]:
        differences = [asdict(difference) for difference in self.differences]
        about = {"variables": list(self.variables), "loss": self.loss, "domain": list(self.domain)}
        return {**about, "factor": self.factor, "differences": differences}

    def __str__(self) -> str:
        if self.certificate is not None:
            times = "" if self.factor == "1" else f" times {typeset(str(self.factor))}"
            headline = f"PROVED: the typed loss is the system's{times}, up to a constant."
            return "\n".join([headline, "", *(f"  {line}" for line in self.certificate.statements)])
        rows = [[typeset(text) for text in asdict(difference).values()] for difference in self.differences]
        rows = [["term", "in the file", "expected"], *rows] if rows else []
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([f"{self.status.upper()}: {self.reason}", *[""] * bool(table), *table])


def _terms(poly: Poly, problem: Problem) -> Terms:
    return {monomial: value for monomial, value in coefficients(poly, problem).items() if monomial}


def _mismatch(problem: Problem, form: Poly) -> tuple[str, tuple[Difference, ...]] | None:
    """Why the typed loss is not a positive multiple of the system's plus a constant, if it is not."""
    own, typed = _terms(problem.system.loss, problem), _terms(form, problem)
    lengths = [{"N": Fraction(length)} for length in SAMPLED_LENGTHS] if _for_all_lengths(problem) else [{}]
    samples = [{**problem.parameters, **length} for length in lengths]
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
    reason = "the typed loss differs from the system's" + f" times {write_quotient(factor)}" * (factor != ONE)
    reason += f" in {listed(names if len(names) <= 6 else [*names[:5], f'{len(names) - 5} more terms'])}"
    if _for_all_lengths(problem) and not any("N" in (a * b).symbols() for a, b in typed.values()):
        reason += "; it holds no N, so add --set N=VALUE if it is meant for one N"
    return reason, differences


def _for_all_lengths(problem: Problem) -> bool:
    return problem.model is not None and "n" in problem.parameters


def _ratio(derivation: Derivation, form: Poly) -> Poly:
    """The form's first coefficient over the loss's. A divisor that has no reciprocal yet is given one."""
    problem = derivation.problem
    own, typed = (by_monomial(poly, problem.system.variables) for poly in (problem.system.loss, form))
    monomial = next(iter(_terms(problem.system.loss, problem)), None)
    if monomial is None:
        return Poly.of(1)
    top, bottom = (Quotient(*cleared(terms[monomial], problem.reciprocals)) for terms in (typed, own))
    numerator, denominator = top.over(bottom)
    number = denominator.number()
    scale, divisors = (number, []) if number else factorise(denominator)
    reciprocals, ratio = dict(problem.reciprocals), numerator / scale
    for divisor, power in divisors:
        name = next((name for name, known in reciprocals.items() if known == divisor), None)
        if name is None:
            name = unused_name("inv", derivation.context.printed_names)
            derivation.apply("core.define", {"symbol": name, "numerator": "1", "denominator": divisor, "root": False})
        ratio *= Poly.symbol(name) ** power
    return ratio


def _certify(derivation: Derivation, form: Poly) -> Certificate:
    problem, factor = derivation.problem, _ratio(derivation, form)
    origin = dict.fromkeys(problem.system.variables, 0)
    constant = cancelled(form.substitute(origin) - factor * problem.system.loss.substitute(origin), problem.reciprocals)
    derivation.claim(derivation.apply("core.loss-form", {"form": form, "factor": factor, "constant": constant}))
    return certify_sections([derivation.section()], result="compare")


def compare(system: object, file: object, *, set: Settings | None = None, out: PathLike | None = None) -> CompareResult:
    """Whether the loss in `file` is the system's, up to a positive factor and a constant; for all N unless N is set.

    `file` may also be a sympy expression. The status is "rejected" if the two differ.
    """
    if out is not None:
        check_writable(out)
    problem, form = load_pair(system, file, set)
    derivation = Derivation(problem)
    loss, domain = write_formula(problem.system.loss, derivation.context), tuple(write_domain(derivation.context))
    result = CompareResult(variables=problem.system.variables, loss=loss, domain=domain)
    if mismatch := _mismatch(problem, form):
        return replace(result, status="rejected", reason=mismatch[0], differences=mismatch[1])
    try:
        certificate = _certify(derivation, form)
    except Undecided as failure:
        reason = f"the losses are proportional, but the factor was not shown to be positive; {failure}"
        return replace(result, status="undecided", reason=reason)
    if out is not None:
        certificate.save(out)
    return replace(result, factor=str((certificate.verdict.result or {})["factor"]), certificate=certificate)
