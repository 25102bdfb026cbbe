"""The two remarks for gradient descent, against the losses as the review gives them, in floats."""

import itertools

import numpy as np
import pytest

import rigorflow
from rigorflow.builder import certify
from rigorflow.proofs import remark_4_3_descent


def starts(size, radius):
    corners = itertools.product((-1, 1), repeat=size)
    return radius * np.array([*corners, *np.random.default_rng(1).uniform(-1, 1, (40, size))]).T


@pytest.mark.parametrize("name", ["remark-5.4-descent", "remark-4.3-descent"])
def test_the_script_earns_its_name(name, tmp_path):
    (checked,) = rigorflow.prove(name, out=tmp_path).certificates
    assert checked.verdict.name == name and {*checked.verdict.layers} == {"core", "icl", "dynamics", "iterates"}


@pytest.mark.parametrize(("N", "R"), [(1, 1 / 2), (1, 30), (3, 2), (10**6, 3)])
def test_one_dimension_in_floats(N, R):
    n, step = 1 / N, 1 / (200 * (1 + R**2))
    α, β, γ, δ = 1 + 2 * n, 3 + 6 * n, 2 + 7 * n, 1 + 8 * n + 15 * n**2
    points, named, last = starts(4, R), 0, np.inf
    first = np.array([-1, 1, -1, 1]) @ points**2
    for _ in range(2000):
        U, z, Z, v = points
        p, q, r, s = v * U, z * Z, v * Z, z * U
        loss = (α * p**2 + α * q**2 + β * r**2 + δ * s**2) / 2 + γ * p * q - p - q
        assert np.all(loss <= last + 1e-9) and np.all(points**2 <= 27 * (1 + R**2))
        assert np.abs(v**2 + z**2 - U**2 - Z**2 - first).max() <= (57 * R**4 + 4 * R**2 + 1) * step
        name = np.where(p > q, np.sign(v), 2 * np.sign(z)) * (loss < -1 / (α + γ + np.sqrt(β * δ)))
        assert np.all((named == 0) | (name == named))
        by_p, by_q, named, last = α * p + γ * q - 1, α * q + γ * p - 1, name, loss
        gradient = [by_p * v + δ * s * z, by_q * Z + δ * s * U, by_q * z + β * r * v, by_p * U + β * r * Z]
        points = points - step * np.array(gradient)
    assert np.any(named)


@pytest.mark.parametrize("R", [1 / 2, 30])
def test_the_example_in_floats(R):
    step, points, last = 1 / (330 * (1 + R**2)), starts(5, R), np.inf
    Q, c = np.array([[5], [10], [14], [28]]), np.array([[1], [0], [0], [4]])
    first = np.array([-1, -1, -1, -1, 1]) @ points**2
    for _ in range(1000):
        U, v = points[:-1], points[-1]
        loss, residual = (Q * (v * U) ** 2 / 2 - c * v * U).sum(axis=0), Q * v * U - c
        assert np.all(loss <= last + 1e-9) and np.all(points**2 <= 11 * (1 + R**2))
        assert np.abs(v**2 - (U**2).sum(axis=0) - first).max() <= (57 * R**4 + 10 * R**2 + 27 / 35) * step
        points, last = points - step * np.array([*(v * residual), (U * residual).sum(axis=0)]), loss
        assert np.all((loss >= 0) | (v * points[-1] > 0))


@pytest.mark.parametrize(("cov", "N"), [("3", 2), ("1,1", 4), ("2,1;1,2", 5), ("1/100,1/50,1/7", 1000)])
def test_any_explicit_covariance(cov, N):
    statements = " ".join(certify(remark_4_3_descent.for_covariance(cov, N)).statements)
    assert "for all values of R with R > 0" in statements and "converges to a global minimum" in statements


@pytest.mark.parametrize(("cov", "N"), [("symbolic", 1), ("λ", 1), ("1,2", "symbolic")])
def test_a_symbol_is_bad_input(cov, N):
    with pytest.raises(rigorflow.InputError):
        remark_4_3_descent.for_covariance(cov, N)
