from fractions import Fraction as F

import pytest

from rigorflow.checker.dynamics.stability import Attracts
from rigorflow.errors import Undecided
from rigorflow.models.load import load_problem
from rigorflow.prover.certificate import certify_sections
from rigorflow.prover.critical.points import certify_point, certify_points
from rigorflow.prover.derivation import Derivation

NETWORK = {"variables": ["x", "y"], "loss": "(x*y - 2)^2/2", "invariants": {"k": "x^2 - y^2"}}


def test_a_guess_gives_the_facts_that_the_rules_of_dynamics_need():
    derivation = Derivation(load_problem(NETWORK, {"k": 0}))
    point = certify_point(derivation, [1.4, 1.4], "A", digits=40)
    (low, high), _ = point.enclosed.box
    assert low**2 < 2 < high**2 and high - low <= F(1, 10**40)
    derivation.claim(derivation.apply("dynamics.attracts", {"on_leaf": True, "set": point.region}))
    (claim,) = certify_sections([derivation.section()]).verdict.sections[0].claims
    assert claim.fact == Attracts(True, point.region)


@pytest.mark.parametrize(("settings", "guess"), [({"k": 1}, [0.01, 0.0]), ({}, [1.4, 1.4])])
def test_no_point_is_made_of_the_origin_off_its_leaf_or_of_a_continuum(settings, guess):
    with pytest.raises(Undecided, match="no nondegenerate critical point"):
        certify_point(Derivation(load_problem(NETWORK, settings)), guess, "A")


def test_points_are_named_once_each_by_loss_and_position():
    derivation = Derivation(load_problem(NETWORK, {"k": 0}))
    points = certify_points(derivation, [[0.01, 0.0], [1.4, 1.4], [-1.4, -1.4], [1.5, 1.5]])
    found = [(point.region.label, round(point.enclosed.box[0][0]), point.regular) for point in points]
    assert found == [("P1", -1, True), ("P2", 1, True), ("P3", 0, False)]
