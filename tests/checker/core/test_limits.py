"""Each limit admits its own value and refuses the next."""

import os
from fractions import Fraction
from pathlib import Path

import pytest

from rigorflow.checker.core import limits
from rigorflow.checker.core.limits import metered, spend, work_left
from rigorflow.checker.core.poly import Poly, pay_for_number, size_in_bits
from rigorflow.checker.core.reader import as_number, load_json
from rigorflow.checker.core.syntax import read_poly
from rigorflow.checker.present.checked import certificate_bytes, check_file
from rigorflow.checker.present.verdict import check
from tests.checker.support import Toy, encoded, powers, refused

X = Poly.symbol("x")
TRUE = {"rule": "core.cut", "witness": {"then": ["1 > 0"]}}


def variables(count):
    return " ".join(f"x{index}" for index in range(count))


@pytest.mark.parametrize(
    ("limit", "use"),
    [
        ("FILE_BYTES", lambda size: load_json(b"1" * size)),
        ("VALUES", lambda size: load_json(b"[{}" + b",0" * (size - 2) + b"]")),
        ("NESTING", lambda size: load_json(b"[" * size + b"]" * size)),
        ("NESTING", lambda size: load_json(b'{"a":' * (size - 1) + b"0" + b"}" * (size - 1))),
        ("DIGITS", lambda size: as_number("1" * size)),
        ("COEFFICIENT_BITS", pay_for_number),
        ("VARIABLES", lambda size: Toy("0", variables(size))),
        ("SYMBOLS", lambda size: Toy("0", "y", unknowns=variables(size - 1))),
        ("DEGREE", lambda size: read_poly(f"x^{size - 1}*y", "xy")),
        ("DEGREE", lambda size: read_poly("2" + "*x" * size, "x")),
        ("DEGREE", lambda size: X**size),
        ("DEGREE", lambda size: X ** (size - 1) * X),
        ("TERMS", powers),
        ("TERMS", lambda size: powers(size - 1) + 1),
        ("TERMS", lambda size: read_poly(" + ".join(f"x^{k + 1}" for k in range(size - 1)) + " - 1", "x")),
    ],
)
def test_the_edge_of_a_limit(monkeypatch, limit, use):
    monkeypatch.setattr(limits, limit, 10)
    use(10)
    with refused("from 1 to 10" if limit == "VARIABLES" else "past the limit of"):
        use(11)


def test_the_edge_of_an_exponent():
    assert Poly.of(1) ** limits.COEFFICIENT_BITS == Poly.of(1)
    with refused("past the limit"):
        Poly.of(1) ** (limits.COEFFICIENT_BITS + 1)


def test_a_text_past_a_limit_is_not_parsed(monkeypatch):
    monkeypatch.setattr(limits, "TERMS", 4)
    for text in ("? + ? - ? + ? - ?", "?" + "*?" * (limits.DEGREE + 1)):
        with refused("past the limit"):
            read_poly(text, "x")


def test_a_file_past_the_limit_is_not_cut_short_and_accepted(monkeypatch, tmp_path):
    path = tmp_path / "long.json"
    monkeypatch.setattr(limits, "FILE_BYTES", path.write_bytes(encoded(Toy("x").section([TRUE])) + b" ") - 1)
    assert "past the limit" in check_file(path).reason


def test_a_file_of_several_pieces_is_read_whole(tmp_path):
    data = bytes(range(251)) * 10_000
    (tmp_path / "long.json").write_bytes(data)
    assert certificate_bytes(tmp_path / "long.json") == data


def test_a_long_file_is_read_only_to_one_byte_past_the_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    (tmp_path / "long.json").write_bytes(b" " * 100)
    assert certificate_bytes(tmp_path / "long.json") == b" " * 11


def test_a_file_may_be_a_pipe():
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(encoded(Toy("x").section([TRUE])))
    with open(reading, "rb"):
        assert check_file(Path(f"/dev/fd/{reading}")).verdict


def test_numbers_cannot_grow_without_bound():
    large = Poly.of(2 ** (limits.COEFFICIENT_BITS // 2 + 1))
    tiny = [Fraction(1, 2 ** (limits.COEFFICIENT_BITS // 2) + offset) for offset in (1, 2, 3)]
    assert size_in_bits(Fraction(-8, 3)) == 6
    for grow in (
        lambda: large * large,
        lambda: Poly.sum(tiny[:2]),
        Poly({(("x", k + 1),): value for k, value in enumerate(tiny)}).primitive,
    ):
        with refused("bits"):
            grow()


def test_the_meter():
    with metered(5):
        spend(2)
        with metered(1):
            spend(1)
        assert work_left() == 3
        spend(3)
        with refused("past the limit on work"):
            spend(1)
    spend(10**30)
    assert work_left() is None


def test_a_file_earns_work_by_its_size(monkeypatch):
    data = encoded(Toy("(x + y)^9").section([TRUE]))
    monkeypatch.setattr(limits, "BASE_WORK", 0)
    monkeypatch.setattr(limits, "WORK_PER_BYTE", 1)
    with refused("past the limit on work"):
        check(data)
    assert check(data + b" " * 5000).statements
    monkeypatch.setattr(limits, "BASE_WORK", 5000)
    assert check(data).statements
