"""For d = 1, the covariance is a change of scale: L_λ(x) = λ·L₁(√λ·x). So Remark 5.4 holds for every λ > 0."""

from rigorflow.builder import Certificate, Proof, certify
from rigorflow.icl import one_dimension
from rigorflow.proofs.support import run_alone

NAME = "scaling"


def prove() -> Certificate:
    unit = Proof("icl-1d", set={"N": "symbolic"})
    one_dimension.constants(unit)
    unit.claim(one_dimension.closed_form(unit))

    scaled = Proof("icl-full", set={"cov": "λ", "N": "symbolic"})
    one_dimension.constants(scaled)
    λ = scaled.symbol("λ")
    root = scaled.root("s", λ)
    form = λ * one_dimension.loss_at(scaled, [root * variable for variable in scaled.variables])
    scaled.claim(scaled.apply("loss-form", form=form, factor=1, constant=0))
    return certify(unit, scaled, name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
