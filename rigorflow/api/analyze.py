"""`analyze`: find invariants, and prove what can be proved of the global picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from ..checker.core.poly import Poly
from ..checker.core.step import Fact
from ..checker.core.wording import listed
from ..checker.dynamics.bounds import Bounded
from ..checker.dynamics.sets import CriticalList
from ..checker.present.results.formulas import about_system, write_domain
from ..errors import InputError, Undecided
from ..files import PathLike, check_writable
from ..models.invariants import find_invariants, left_to_fix, with_invariants
from ..models.load import Settings, load_problem
from ..models.problem import Problem
from ..prover.analysis.bound import prove_bounded
from ..prover.analysis.landscape import Landscape
from ..prover.certificate import Certificate, certify_sections
from ..prover.critical.search import search
from ..prover.derivation import Derivation
from ..prover.elimination import critical as elimination
from ..reporting.formulas import typeset
from ..runtime.workers import Workers
from .result import Result

F = TypeVar("F", bound=Fact)
DIGITS = 8
QUESTIONS = {
    "bounded": "Every orbit is bounded",
    "converges": "Every orbit converges",
    "almost_all_reach_local_minimum": "Almost every orbit ends at a local minimum",
    "spurious_minimum": "Some local minimum is not global",
}
ANSWERS = {True: "yes", False: "no", None: "undecided"}


@dataclass(frozen=True, kw_only=True)
class AnalyzeResult(Result):
    """Each answer is certified, or None. The last two speak of the leaf, if any; `notes` say why one is None."""

    variables: tuple[str, ...]
    loss: str
    domain: tuple[str, ...] = ()
    invariants: Mapping[str, str] = field(default_factory=dict)
    leaf: Mapping[str, str] = field(default_factory=dict)
    bounded: bool | None = None
    converges: bool | None = None
    almost_all_reach_local_minimum: bool | None = None
    spurious_minimum: bool | None = None
    notes: tuple[str, ...] = ()
    certificate: Certificate | None = field(default=None, repr=False)

    def _details(self) -> dict[str, object]:
        about = {"variables": list(self.variables), "loss": self.loss, "domain": list(self.domain)}
        answers = {key: getattr(self, key) for key in QUESTIONS}
        return {**about, "invariants": dict(self.invariants), "leaf": dict(self.leaf), **answers}

    def __str__(self) -> str:
        lines = ["PROVED: every orbit converges." if self.converges else f"UNDECIDED: {self.reason}.", ""]
        lines += (f"  Invariant {name} = {typeset(formula)}" for name, formula in self.invariants.items())
        levels = listed(f"{name} = {typeset(value)}" for name, value in self.leaf.items() if name != value)
        where = "" if not self.leaf else " (on every leaf)" if levels == "none" else f" (on the leaf {levels})"
        for number, (key, question) in enumerate(QUESTIONS.items()):
            lines.append(f"  {question}{where if number >= 2 else ''}: {ANSWERS[getattr(self, key)]}")
        lines += (f"\nWhy undecided: {note}." for note in self.notes)
        if self.certificate is not None and self.converges:
            verdict = self.certificate.verdict
            count = len(verdict.sections[0].claims)
            setting, claims = self.certificate.statements[:-count], self.certificate.statements[-count:]
            lines += ["", "Theorem", *(f"  {line}" for line in setting), ""]
            lines += (f"  {number}. {line}" for number, line in enumerate(claims, 1))
            lines += ["", "  Rests on:", *(f"  - {name}" for name in verdict.theorems)]
        return "\n".join(lines)


@dataclass(frozen=True)
class _Start:
    """A derivation, with what the exact proofs about a built-in system have put in it."""

    derivation: Derivation
    facts: Sequence[Fact | None] = ()

    def find(self, kind: type[F]) -> F | None:
        return next((fact for fact in self.facts if isinstance(fact, kind)), None)


def _start(problem: Problem) -> _Start:
    name = (problem.model or {}).get("name")
    if name == "icl-1d":
        from ..builder import Proof, derivation_of
        from ..proofs import remark_5_4_convergence

        if not problem.leaf:
            parameters = {**problem.parameters, "kappa": Fraction(1)}
            problem = replace(problem, parameters=parameters, leaf={"kappa": Poly.symbol("kappa")})
        proof = Proof(problem)
        return _Start(derivation_of(proof), remark_5_4_convergence.establish(proof)[1])
    if name == "icl-simplified" and problem.leaf and not problem.parameters:
        from ..proofs import critical_points

        derivation = critical_points.on_leaf(problem, DIGITS)
        claimed, derivation.claims = derivation.claims, []
        return _Start(derivation, [derivation.entries[index].fact for index in claimed])
    return _Start(Derivation(problem))


def _landscape(start: _Start, workers: Workers) -> Landscape:
    derivation, problem = start.derivation, start.derivation.problem
    if exact := start.find(CriticalList):
        return Landscape(derivation, exact.regions, exact)
    symbols = ["N" if problem.model and name == "n" else name for name in problem.parameters]
    if missing := list(dict.fromkeys([*symbols, *left_to_fix(problem)])):
        options = " ".join(f"--set {name}=VALUE" for name in missing)
        raise Undecided(f"a list of the critical points needs a number for {listed(missing)}: add {options}")
    by_elimination = problem.leaf and elimination.applies(problem)
    found = (elimination.search if by_elimination else search)(derivation, DIGITS, claim=False, workers=workers)
    if isinstance(found.listed, CriticalList) and found.reason is None:
        return Landscape(derivation, found.listed.regions, found.listed)
    return Landscape(derivation, [point.region for point in found.points], str(found.reason))


def _answer_the_rest(start: _Start, workers: Workers) -> list[str]:
    """Claim what the critical points show. Gives the reasons for what they do not."""
    try:
        landscape = _landscape(start, workers)
    except Undecided as failure:
        return [str(failure)]
    notes = []
    for question in (landscape.almost_all, partial(landscape.minima, workers)):
        try:
            start.derivation.claim(*question())
        except Undecided as failure:
            notes.append(str(failure))
    return list(dict.fromkeys(notes))


def _derive(start: _Start, workers: Workers) -> tuple[str | None, list[str]]:
    """Why convergence is undecided if it is, and why the other answers are."""
    derivation = start.derivation
    for function in derivation.context.system.invariants.values():
        derivation.claim(derivation.apply("dynamics.invariant", {"function": function}))
    try:
        bound = start.find(Bounded) or prove_bounded(derivation, workers)
    except Undecided as failure:
        return str(failure), []
    derivation.claim(bound, derivation.apply("dynamics.converges", {}))
    return None, _answer_the_rest(start, workers)


def analyze(
    system: object, *, set: Settings | None = None, out: PathLike | None = None, time_limit: float | None = None
) -> AnalyzeResult:
    """Find invariants and a bound on the orbits; then, from all critical points, where almost every orbit ends.

    The status is "proved" if every orbit is shown to converge.
    """
    if out is not None:
        check_writable(out)
    workers, problem = Workers(None, None, time_limit), load_problem(system, set)
    if not problem.system.in_coordinates:
        raise InputError("analyze needs a dimension: give cov as numbers, or run `rigorflow prove remark-4.3`")
    if problem.model is None:
        problem = with_invariants(problem, find_invariants(problem))
    start = _start(problem)
    with workers:
        reason, notes = _derive(start, workers)
    derivation = start.derivation
    certificate = certify_sections([derivation.section()], result="analyze") if derivation.claims else None
    checked: Any = certificate.verdict.result if certificate else about_system(derivation.context)
    if certificate is not None and out is not None:
        certificate.save(out)
    domain = tuple(write_domain(derivation.context))
    result = AnalyzeResult(**checked | {"variables": tuple(checked["variables"]), "domain": domain})
    result = replace(result, certificate=certificate, notes=tuple(notes))
    return result if result.converges else replace(result, status="undecided", reason=reason)
