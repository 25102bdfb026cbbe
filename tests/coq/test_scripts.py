"""A user's own script exports to Coq theorems about orbits, and what Coq lacks is a hypothesis that it shows."""

import re

from rigorflow.builder import Proof, Square, certify, eq, ge, gt, lt, split
from rigorflow.checker.present.verdict import check
from rigorflow.coq.document import coq_document
from tests.coq.support import assert_proved, failing_statement, header

# Written from the mathematics, with the definitions that open the file and no others.
ALMOST_EVERY_ORBIT_REACHES_A_MINIMUM = r"""
Import Lra.
Goal let L (p : point) := (p 0%nat ^ 2 - 1) ^ 2 + p 1%nat ^ 2 in
  null 2 2 (fun start => ~ ends_in 2 L (fun a => forall p, L a <= L p) start).
Proof.
  intros L. assert (E : Section0.L = L).
  { apply FunctionalExtensionality.functional_extensionality. intros p. unfold Section0.L, Section0.loss, L. lra. }
  refine (Null.null_subset _ _ _ _ _ Section0.ALMOST). intros start fails. split; [exact I |].
  intros ends. apply fails. rewrite <- E. revert ends. apply Solutions.ends_in_weaken. intros a member p.
  pose proof (proj1 (Section0.MINIMA p I)). pose proof (proj2 (proj2 (Section0.MINIMA a I)) member). lra.
Qed.
"""


def double_well():
    """No step says that a set is finite."""
    proof = Proof({"variables": ["x", "y"], "loss": "(x^2 - 1)^2 + y^2"})
    x, y = proof.variables
    slack = 2 + proof.loss - x**2 - y**2
    proof.lemma(ge(slack), of=slack, times=4, because=[(2 * x**2 - 3) ** 2])
    proof.claim(proof.apply("bounded", power=1, offset=2, slope=1), proof.apply("converges"))

    minima, saddle = proof.set("M", eq(x**2 + y, 1), eq(y)), proof.set("S", eq(x), critical=True)
    for region in (minima, saddle):
        proof.apply("critical", set=region)
    proof.apply("critical-list", sets=[minima, saddle], tree=split(eq(x), saddle, minima))

    squares = [Square(1, x**2 - 1), Square(1, y)]
    proof.nonnegative(proof.loss, squares)
    proof.all_vanish(squares)
    proof.lemma(eq(x**2 + y, 1), given=[eq(x**2, 1), eq(y)])
    proof.apply("level", set=minima, value=0)
    proof.claim(proof.apply("global-minima", sets=[minima], value=0, tree=minima))

    proof.apply("curvature", set=saddle, negative=[proof.vector(1, 0)])
    proof.apply("avoided", set=saddle)
    proof.apply("partition", sets=[saddle, minima])
    proof.claim(proof.apply("almost-all", sets=[minima]))
    return proof


def ring():
    """Its minima are a circle, so Coq cannot count its way to convergence."""
    proof = Proof({"variables": ["x", "y"], "loss": "(x^2 + y^2 - 1)^2"})
    x, y = proof.variables
    size = x**2 + y**2
    slack = 2 + 2 * proof.loss - size**2
    proof.lemma(ge(slack), of=slack, because=[(size - 2) ** 2])
    proof.claim(proof.apply("bounded", power=2, offset=2, slope=2), proof.apply("converges"))
    circle, origin = proof.set("C", eq(size, 1)), proof.set("O", eq(x), eq(y))
    for region in (circle, origin):
        proof.apply("critical", set=region)
    proof.apply("critical-list", sets=[circle, origin], tree=split(eq(size, 1), circle, origin))
    proof.apply("curvature", set=origin, negative=[proof.vector(1, 0)])
    proof.claim(proof.apply("avoided", set=origin))
    proof.apply("partition", sets=[circle, origin])
    proof.claim(proof.apply("almost-all", sets=[circle]))
    return proof


def two_invariants():
    """The double well along x + y + z, on a line that two equations with oblique normals cut out."""
    invariants = {"j": "x - y", "k": "y - z"}
    system = {"variables": ["x", "y", "z"], "loss": "((x + y + z)^2 - 1)^2", "invariants": invariants}
    proof = Proof(system, set={"j": "symbolic", "k": "symbolic"})
    total = sum(proof.variables)
    saddle = proof.set("S", eq(total), on_leaf=True)
    proof.apply("critical", set=saddle)
    proof.claim(proof.apply("regular", set=saddle))
    proof.claim(proof.apply("curvature", set=saddle, negative=[proof.vector(1, 1, 1)]))
    proof.claim(proof.apply("avoided", on_leaf=True, set=saddle))
    return proof


def sides():
    """Walls and limits in the whole space, one of them in a case of the parameter."""
    proof = Proof({"variables": ["x"], "loss": "(x^2 - 1)^2", "symbols": {"a": "> 0"}})
    (x,), a = proof.variables, proof.symbol("a")
    slack = 2 + proof.loss - x**2
    proof.lemma(ge(slack), of=slack, times=4, because=[(2 * x**2 - 3) ** 2])
    proof.apply("bounded", power=1, offset=2, slope=1)
    proof.claim(proof.apply("converges"))
    sets = [proof.set(label, eq(x, place)) for label, place in (("P", 1), ("Q", -1), ("S", 0))]
    for region, place in zip(sets, (1, -1, 0), strict=True):
        proof.apply("critical", set=region)
        proof.claim(proof.apply("point", set=region, position=proof.vector(place)))
    proof.apply("critical-list", sets=sets, tree=split(eq(x), sets[2], split(eq(x, 1), *sets[:2])))
    proof.claim(proof.apply("invariant-surface", function=x, cofactor=4 - 4 * x**2))
    proof.claim(proof.apply("limit", set=sets[2], zero=[x]))
    with proof.assuming(lt(a, 1), gt(2 * a, 1), a="3/4"):
        proof.claim(proof.apply("wall", function=-x, level=a))
        proof.claim(proof.apply("limit", set=sets[1], level=a, positive=[-x]))
    return proof


def exported(*proofs):
    verdict = check(certify(*proofs).data)
    return verdict, coq_document(verdict).text


def with_titles(text, verdict):
    titles = {step.rule.name: f"step_{index}" for index, step in enumerate(verdict.sections[0].steps)}
    return text.replace("ALMOST", titles["almost-all"]).replace("MINIMA", titles["global-minima"])


def test_with_finitely_many_critical_points_almost_every_orbit_reaches_a_minimum(tmp_path):
    verdict, text = exported(double_well())
    assert all(coq_document(verdict).outright[0])
    assert_proved(text + with_titles(ALMOST_EVERY_ORBIT_REACHES_A_MINIMUM, verdict), tmp_path)


def test_walls_cases_and_a_leaf_of_two_equations(tmp_path):
    verdict, text = exported(sides(), two_invariants())
    assert all(map(all, coq_document(verdict).outright))
    assert_proved(text, tmp_path)


def test_on_a_continuum_lojasiewicz_is_a_hypothesis_that_coq_enforces(tmp_path):
    verdict, text = exported(ring())
    assert coq_document(verdict).outright == ((True, False, True, False),)
    assert re.search(r"\(proved from the HYPOTHESES lojasiewicz, as step_\d+\): Almost every orbit", header(text))
    assert_proved(text, tmp_path)
    assert failing_statement(text.replace("Proof using lojasiewicz.", "Proof using."), tmp_path) is not None
