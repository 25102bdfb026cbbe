"""What a check records and charges, where no verdict of a small file would show a fault."""

from rigorflow.checker.core import limits
from tests.checker.support import Toy, checked

TRUTH = {"rule": "core.cut", "witness": {"then": ["1 > 0"]}}


def test_a_result_lists_the_layer_that_it_loads():
    assert checked(Toy("x^2").section([TRUTH]), result="analyze").layers == ("core", "dynamics", "enclosures")


def test_the_last_unit_of_work_may_be_spent():
    with limits.metered(5) as meter:
        limits.spend(5)
        meter.read()
    assert meter.left == 0
