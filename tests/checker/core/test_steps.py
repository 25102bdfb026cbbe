"""The proof as it is printed."""

from pathlib import Path

from rigorflow.checker.present.checked import Checked
from rigorflow.checker.present.steps import steps_of
from tests.checker.support import Toy, checked, refused

FOURTH_POWER = {
    "rule": "core.refute",
    "witness": {"then": ["x^4 >= 0"], "strict": [0], "squares": [{"weight": "1", "square": "x^2"}]},
}


def test_the_square_of_a_power_is_bracketed():
    (step,) = steps_of(checked(Toy("x", "x").section([FOURTH_POWER])))
    assert step.identity == "(−x⁴) + (x²)² = 0"


def test_text_counts_sections_from_one_and_the_json_indexes_them():
    good, bad = (Toy("x", "x").section([step]) for step in (FOURTH_POWER, {"rule": "core.cut", "witness": {}}))
    file = Checked(Path("a"), checked(good, good))
    assert "Section 2 of 2" in file.text() and "Steps of section 2." in file.text(steps=True)
    assert [step["section"] for step in file.to_json(steps=True)["steps"]] == [0, 1]
    with refused("section 2 of 2: step 0"):
        checked(good, bad)
