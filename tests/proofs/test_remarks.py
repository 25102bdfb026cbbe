"""The named theorems say what a separate computation says, and the proof functions take other inputs."""

from fractions import Fraction

import mpmath
import pytest

import rigorflow
from rigorflow.builder import Proof, certify
from rigorflow.icl import one_dimension
from rigorflow.proofs import remark_4_3_example


def section_of(certificates, name):
    return rigorflow.verify(certificates / f"{name}.json").certificates[0].verdict.sections[0]


def defined_values(section, **parameters):
    values = {name: mpmath.mpf(value) for name, value in parameters.items()}

    def value_of(poly):
        terms = poly.terms.items()
        return sum(mpmath.fprod(values[s] ** k for s, k in m) * c.numerator / c.denominator for m, c in terms)

    for name, definition in section.context.definitions.items():
        quotient = value_of(definition.numerator) / value_of(definition.denominator)
        values[name] = mpmath.sqrt(quotient) if definition.root else quotient
    return {name: float(value) for name, value in values.items()}


@pytest.mark.parametrize(
    ("N", "kappa", "a", "b"),
    [
        (1, 1, (0.3176872874027721, 1.049249833251038), (0.04742301784239228, 0.6180977590434632, 0.7898586017817898)),
        (10, -2, (1.517138187284789, 0.5492797823675797), (1.085796403433352, 0.1639111710953181, 0.1406182150413938)),
    ],
)
def test_the_formulas_for_a_and_b_give_the_reference_points(certificates, N, kappa, a, b):
    value = defined_values(section_of(certificates, "remark-5.4"), n=1 / N, kappa=kappa)
    assert (value["UA"], value["vA"]) == pytest.approx(a, rel=1e-13)
    assert (value["UB"], value["τ"] * value["vB"], value["vB"]) == pytest.approx(b, rel=1e-13)


def test_the_example_has_the_least_loss_and_a_gap_below_the_sharp_one(certificates):
    value = defined_values(section_of(certificates, "remark-4.3-example"), kappa=-1, h=1)
    assert (value["LA"], value["gp"] ** 2, value["γ1"], value["γ2"]) == pytest.approx((-27 / 70, 17, 5, 7))
    assert value["gm"] == pytest.approx(34 / (28 + (28**2 + 68) ** 0.5))
    assert 0 < value["gm"] < 66**0.5 - 7


@pytest.mark.parametrize(
    ("cov", "N", "least_loss", "last_claim_on_a_leaf"),
    [
        ("2,1;1,2", 3, Fraction(-1, 2) * (Fraction(3, 8) + Fraction(27, 16)), "parts the basins of A(+) and A(-)"),
        ("1,1", 1, Fraction(-1, 4), "parts the basins of A(+) and A(-)"),
        ("1/2,1,3", 4, -Fraction(1, 14) - Fraction(4, 19) - Fraction(12, 13), "parts the basins of A(+) and A(-)"),
        ("3", 2, Fraction(-3, 4), "are not null in the leaf"),
    ],
)
def test_the_example_proof_takes_any_covariance(cov, N, least_loss, last_claim_on_a_leaf):
    """The least loss is −½ Σ λ²/γ, over the eigenvalues λ of Λ."""
    certificate = certify(remark_4_3_example.for_covariance(cov, N))
    definition = certificate.verdict.sections[0].context.definitions["LA"]
    assert definition.numerator.number() / definition.denominator.number() == least_loss
    assert "Almost every orbit in the whole space converges to a point of A." in certificate.statements
    assert last_claim_on_a_leaf in certificate.statements[-2]


@pytest.mark.parametrize(("N", "kappa"), [(1, 0), (10, "-1e30"), (7, "1/3")])
def test_the_scalar_proof_takes_numbers(N, kappa):
    proof = Proof("icl-1d", set={"N": N, "kappa": kappa})
    points, facts = one_dimension.establish(proof)
    proof.claim(facts[-1], *one_dimension.limits(proof, points))
    statements = certify(proof).statements
    assert "Almost every orbit in the leaf converges to a point of A(+00+), A(-00-), A(0++0) or A(0--0)." in statements
