"""What a check records and charges, where no verdict of a small file would show a fault."""

from rigorflow.checker.core import limits
from rigorflow.checker.core.records import system_record
from rigorflow.loading.systems import load_problem
from tests.checker.support import Toy, checked

TRUTH = {"rule": "core.cut", "witness": {"then": ["1 > 0"]}}


def test_a_result_lists_the_layer_that_it_loads():
    assert checked(Toy("x^2").section([TRUTH]), result="analyze").layers == ("core", "dynamics", "enclosures")


def test_the_last_unit_of_work_may_be_spent():
    with limits.metered(5) as meter:
        limits.spend(5)
        meter.read()
    assert meter.left == 0


def test_the_record_of_a_model_holds_its_covariance_and_its_length():
    """Otherwise a proof for another Λ or N would earn the name."""
    toy = Toy.from_heading(load_problem("icl-simplified", {"cov": "1,2", "N": 3}).heading())
    expected = {"is": "Model", "name": "icl-simplified", "cov": [["1", "0"], ["0", "2"]], "n": "1/3"}
    assert system_record(toy.context.system) == expected
