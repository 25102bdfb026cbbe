"""A rate shown in a frame, on a curved valley whose orbit and curvature are known in closed form.

For L = W(y − x²)² − 2xy + 2x³/3 − x the orbit from the origin is (t, t²). Along the valley's tangent (1, 2x) the
Rayleigh quotient of −∂²L is 4x/(1 + 4x²), which rises to 4/5 at t = 1/4. A distance d above the valley adds
4Wd/(1 + 4x²).
"""

from fractions import Fraction

import pytest

from tests.checker.forging import from_steps
from tests.checker.support import expanded, refused
from tests.checker.tubes.support import coordinate, holds, orbit, piece, tube

VALLEY = expanded("10^6*(y - x^2)^2 - 2*x*y + 2/3*x^3 - x")
BITS = 70
CURVE = [["1/8", "1/8"], ["1/64", "1/32", "1/64"]]
# The columns are the tangent, and a short vector across the valley.
FRAME = [[1], [], ["1/4", "1/4"], ["1/1024"]]
NO_RATE = "the rate does not bound the Hessian"


def written(entries):
    return [coordinate(entry, bits=BITS) for entry in entries]


def follow(frame=FRAME, rate="9/10", radius="1e-10"):
    only = piece(written(CURVE), "1/4", radius, rate, BITS) | {"frame": written(frame)}
    step = "tubes.orbit", orbit("0 0", tube(only), until="1/4")
    return from_steps(VALLEY, "x y", step, result="orbit").result


def test_the_frame_shows_a_rate_near_the_true_one():
    x, y = ([Fraction(end) for end in side] for side in follow()["state"])
    assert holds(x, "1/4", "1e-8") and holds(y, "1/16", "1e-8")


def test_without_it_even_a_far_larger_rate_is_not_shown():
    with refused(NO_RATE):
        follow([], rate=40)


def test_a_rate_that_is_false_at_the_end_alone():
    with refused(NO_RATE):
        follow(rate="79/100")


def test_a_rate_that_is_false_at_the_edge_of_the_tube_alone():
    """At the end, 4·10⁻⁸ above the valley, the quotient is 0.8 + 0.128."""
    with refused(NO_RATE):
        follow(radius="4e-8")


@pytest.mark.parametrize(
    "frame",
    [
        [[], [], [], []],
        [[], [], ["1/1024"], ["1/1024"]],  # both columns cross the valley, where any rate holds
        [[], [], [], ["1/1024"]],
        [[1, -1], [], ["1/4", 0, "-1/4"], ["1/1024"]],  # the tangent vanishes just where the rate is false
    ],
)
def test_a_singular_frame_hides_no_direction(frame):
    with refused(NO_RATE):
        follow(frame, rate="79/100")


@pytest.mark.parametrize("frame", [[[1]], FRAME[:2], FRAME[:3], [*FRAME, [1]], FRAME * 2])
def test_a_frame_must_be_square(frame):
    with refused("a frame must be a square matrix"):
        follow(frame)


def trap(loss, rate, frame, radius="1/1000", start="0 0 0"):
    names = ["x", "y", "z"][: len(start.split())]
    resting = piece(written([[0]] * len(names)), None, radius, rate, BITS) | {"frame": written(frame)}
    step = "tubes.orbit", orbit(start, tube(trap=resting))
    return from_steps(expanded(loss), " ".join(names), step, result="orbit").result


@pytest.mark.parametrize("frame", ["1 0 0 0 1 0 0 0 1", "1 2 3 0 -1 4 5 6 0", "0 0 1/8 7 0 0 1 -2 1"])
def test_every_regular_frame_gives_the_least_eigenvalue(frame):
    """The Hessian is Q·diag(9, 18, 27)·Qᵀ, with Q = (1 2 2; 2 1 −2; 2 −2 1)/3."""
    loss = "((x + 2*y + 2*z)^2 + 2*(2*x + y - 2*z)^2 + 3*(2*x - 2*y + z)^2)/2"
    entries = [[entry] for entry in frame.split()]
    assert trap(loss, "-8.999", entries)["limit"]["name"] == "M1"
    with refused(NO_RATE):
        trap(loss, "-9.001", entries)


def test_a_frame_scales_the_errors_with_the_hessian():
    """L″ = 1 + 2x is at least 1/2 within 1/4 of 0, and no more."""
    for scale in ("1/64", "64"):
        assert trap("x^2/2 + x^3/3", "-0.499", [[scale]], "1/4", "0")["status"] == "proved"
        with refused(NO_RATE):
            trap("x^2/2 + x^3/3", "-0.501", [[scale]], "1/4", "0")
