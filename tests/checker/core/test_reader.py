"""The strict reader of JSON and of numbers."""

from fractions import Fraction

import pytest

from rigorflow.checker.core import reader
from rigorflow.checker.core.reader import Fields, as_identifier, as_index, as_number, load_json, quoted
from rigorflow.checker.core.syntax import write_number
from tests.checker.support import refused


def test_json_with_a_byte_order_mark():
    assert load_json('\ufeff{"κ": [-1, true, null]}\r\n'.encode()) == {"κ": [-1, True, None]}
    assert load_json(b"9" * 18) == 10**18 - 1


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b'{"a": 1, "a": 1}', "the same key twice"),
        (b'{"a": 1, "\\u0061": 2}', "the same key twice"),
        *((text, "must be a small integer") for text in (b"1.0", b"1e2", b"NaN", b"-Infinity", b"9" * 19)),
        (b'{"a":\n [1, 2', "truncated or not JSON (line 2, column 7)"),
        (b"", "truncated or not JSON"),
        (b"{} {}", "truncated or not JSON"),
        (b'"\xff"', "not UTF-8"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_json(data, reason):
    with refused(reason):
        load_json(data)


@pytest.mark.parametrize(
    ("text", "value"),
    [("-3", -3), ("0.30000000000000001", Fraction(3 * 10**16 + 1, 10**17)), ("-0.5/3", Fraction(-1, 6)), ("-0", 0)],
)
def test_numbers_are_exact(text, value):
    assert as_number(text) == value


def test_numbers_longer_than_pythons_own_cap():
    number = Fraction(10**4500 + 1, 10**4400)
    assert as_number(write_number(number)) == number


@pytest.mark.parametrize("text", ["", "1e9", "1_0", " 1", "1\n", "+1", ".5", "1.", "1/-2", "1/2/3", "٣", "−1", "inf"])
def test_not_numbers(text):
    with refused("is not an exact number"):
        as_number(text)


def test_no_division_by_zero():
    with refused("the denominator 0"):
        as_number("1/00")


@pytest.mark.parametrize(
    ("read", "good", "bad"),
    [
        (reader.as_text, "", [1, None]),
        (reader.as_flag, False, [0, "true", None]),
        (reader.as_integer, 0, [True, "1", None]),
        (reader.as_list, [], ["ab", {}, None]),
        (reader.as_object, {}, [[], None]),
    ],
)
def test_no_type_stands_in_for_another(read, good, bad):
    assert read(good) == good
    for value in bad:
        with refused("expected "):
            read(value)


def test_an_index_counts_from_zero_and_never_from_the_end():
    assert [as_index(index, 2) for index in (0, 1)] == [0, 1]
    for index in (-1, 2):
        with refused(f"the index {index} is not one of the 2"):
            as_index(index, 2)


def test_identifiers_cannot_hold_a_sentence_or_a_formula():
    for name in ("E", "I", "lambda", "κ", "U1_10", "_", "a" * 16):
        assert as_identifier(name) == name
    for name in ("", "1a", "a b", "a\n", "L(x)", "a$", "→x", "#a0", "𝐱", "x²", "а", "a" * 17):
        with refused("is not a short identifier"):
            as_identifier(name)


def test_a_message_repeats_only_a_short_word():
    assert quoted("A(+0-)") == "'A(+0-)'"
    assert {quoted(text) for text in ("", "PROVED it", "a\n", "\x1b[2J", "\ud800", "a" * 33)} == {"(not shown)"}


def test_fields():
    fields = Fields({"a": "1", "list": ["2"], "names": {"b": "3"}, "left": 0})
    assert fields.optional("a", as_number) == 1
    assert (fields.each("list", as_number), fields.named("names", as_number)) == ((2,), {"b": 3})
    assert (fields.optional("z", as_number), fields.each("z", as_number), fields.named("z", as_number)) == (
        None,
        (),
        {},
    )
    with refused("the key 'a' is missing"):
        fields.take("a", as_number)
    with refused("the key 'left' is unknown"):
        fields.finish()
    with refused("in 'names': the name '1' is not a short identifier"):
        Fields({"names": {"1": "1"}}).named("names", as_number)
