"""Small files that ask the numeric layers for much time or memory are refused by a process whose use is capped."""

import pytest

from tests.checker.costly import WORK, file, names, verify_under_caps


def one_step(rule, witness, size, loss="0"):
    return file([{"rule": rule, "witness": witness}], names("x", size), loss)


def orbit(cover, size, loss="0", radius="0", until="1"):
    request = {"from": ["0"] * size, "radius": radius, "until": until, "digits": 0, "places": 0}
    return one_step("tubes.orbit", request | {"weight": "0", "cover": cover}, size, loss)


def long_curve(order, bits, loss):
    piece = {"length": "1", "bits": bits, "radius": "9999", "rate": "1", "curve": [" ".join("1" * order)]}
    return orbit([{"degree": 0, "directions": 0, "pieces": [piece]}], 1, loss)


def empty_tubes():
    tube = {"degree": 2, "directions": 0}
    return orbit([*[0, tube] * 60, tube], 100, radius="1", until="0")


def cover(tree, size, loss="0"):
    return one_step("enclosures.cover", {"box": [["1/3", "1"]] * size, "tree": tree}, size, loss)


COSTLY = {
    "a long curve of many bits": (lambda: long_curve(2000, 16_000, "x0^2"), WORK),
    "a high power of a long curve": (lambda: long_curve(1000, 3000, "x0^128"), WORK),
    "many monomials in tubes without a piece": (empty_tubes, WORK),
    "a deep tree in many variables": (lambda: cover([0] * 20_000, 50), "past the limit"),
    "a Taylor expansion of one short term": (lambda: cover([[1, 0, 0, 0]], 4, "x0^20*x1^20*x2^20*x3^20"), WORK),
}


@pytest.mark.parametrize("name", COSTLY)
def test_refused_before_the_work_is_done(name, tmp_path):
    make, reason = COSTLY[name]
    path = tmp_path / "costly.json"
    path.write_bytes(make())
    process = verify_under_caps(path, seconds=4, megabytes=250)
    output, _ = process.communicate()
    assert process.returncode == 1 and output.startswith("REJECTED") and reason in output
