"""One system at one value of its parameters, computed by sympy and scipy with none of the checker's algebra."""

import random
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product

import numpy as np
import sympy
from scipy.integrate import solve_ivp

VALUES = [sympy.Rational(text) for text in ("1", "2", "1/2", "0", "-1", "3", "1/10", "-3")]
GRID = (-2, -1, -0.5, 0, 0, 0.5, 1, 2)
MARGIN = 1e-4  # by so much a strict inequality must hold at a sampled point
LONG_TIME = 400


def rational(value):
    value = Fraction(value)
    return sympy.Rational(value.numerator, value.denominator)


def substituted(poly, symbols):
    terms = (
        sympy.Mul(rational(value), *(symbols.get(name, sympy.Symbol(name)) ** power for name, power in monomial))
        for monomial, value in poly.terms.items()
    )
    return sympy.Add(*terms)


def floats(box, largest):
    return np.array([[max(-largest, min(end, largest)) for end in side] for side in box], float)


def compared(value, relation, tolerance=0, margin=0):
    tests = {"=": abs(value) <= tolerance, "!=": abs(value) > margin, ">=": value >= 0, ">": value > margin}
    return tests[relation]


@lru_cache(maxsize=4096)
def compiled(expressions, variables):
    """A function from rows of points to rows of values."""
    function = sympy.lambdify(variables, list(expressions), docstring_limit=0)
    return lambda points: np.array([v + np.zeros(len(points)) for v in function(*np.transpose(points))], float).T


def jacobian(expressions, variables):
    entries = compiled(tuple(each.diff(name) for each in expressions for name in variables), variables)
    return lambda points: entries(points).reshape(len(points), len(expressions), len(variables))


@lru_cache(maxsize=4096)
def solutions(equations, variables, box=None):
    """Points at which the equations hold, by Gauss-Newton from a grid and from random starts."""
    generator, size = np.random.default_rng(0), len(variables)
    starts = [generator.choice(GRID, (40, size)), generator.normal(size=(60, size)) * 1.5, np.zeros((1, size))]
    if box is not None:
        starts.append(generator.uniform(*floats(box, 50).T, (10, size)))
    points = np.vstack(starts).astype(float)
    if not equations:
        return np.vstack([points, generator.normal(size=(2000, size)) * generator.choice((0.3, 1, 10), (2000, 1))])
    values, slopes = compiled(equations, variables), jacobian(equations, variables)
    moving, steps = np.ones(len(points), bool), np.zeros_like(points)
    for count in range(100):
        residuals = values(points[moving])
        steps[moving] = (np.linalg.pinv(slopes(points[moving]), rcond=1e-13) @ residuals[:, :, None])[:, :, 0]
        points[moving] = np.clip(points[moving] - steps[moving], -50, 50)
        moving[moving] = (abs(steps[moving]).max(axis=1) > 1e-14) & ((count < 25) | (abs(residuals).max(axis=1) < 1e-6))
        if not moving.any():
            break
    return points[(abs(values(points)).max(axis=1) < 1e-12) & (abs(steps).max(axis=1) < 1e-7)]


def _any_dimension(size):
    """The symbols of the layer `vectors`, for one operator and one fixed vector in a space of this dimension."""
    spectrum = [sympy.Rational(k + 2, 2) for k in range(size)]
    vectors = {name: sympy.symbols(f"{name}_:{size}") for name in "Uξ"} | {"W": [1, -1, 2, 1][:size]}
    symbols = {"m": spectrum[0], "M": spectrum[-1]}
    for (first, second), power in product(combinations_with_replacement("UWξ", 2), range(5)):
        terms = zip(vectors[first], spectrum, vectors[second], strict=True)
        symbols[f"{first}{second}{power}"] = sum(a * q**power * b for a, q, b in terms)
    return (*vectors["U"], sympy.Symbol("v")), symbols


class World:
    def __init__(self, context, parameters):
        self.context, self.symbols = context, dict(parameters)
        self.variables = tuple(map(sympy.Symbol, context.system.variables))
        if not context.system.in_coordinates:
            self.variables, symbols = _any_dimension(parameters["d"] ** 2)
            self.symbols |= symbols
        for name, definition in context.definitions.items():
            value = self.expression(definition.numerator) / self.expression(definition.denominator)
            self.symbols[name] = (sympy.sqrt(value) if definition.root else value).evalf(30)
        self.loss = self.expression(context.system.loss)
        self.gradient = tuple(self.loss.diff(name) for name in self.variables)
        self.invariants = {name: self.expression(poly) for name, poly in context.system.invariants.items()}
        self.leaf = tuple(self.invariants[name] - self.expression(value) for name, value in context.leaf.items())

    def expression(self, poly):
        return substituted(poly, self.symbols)

    def number(self, poly):
        return float(self.expression(poly))

    def values(self, expression, points):
        return compiled((expression,), self.variables)(points)[:, 0]

    def losses(self, points):
        return self.values(self.loss, points)

    def slopes(self, expression, points):
        return jacobian((expression,), self.variables)(points)[:, 0]

    @cached_property
    def hessians(self):
        return jacobian(self.gradient, self.variables)

    def spectra(self, points):
        return np.linalg.eigvalsh(self.hessians(points))

    def _conditions(self, atoms):
        """Each atom as an expression whose largest coefficient is 1, and a relation."""
        scales = (max(map(abs, atom.poly.terms.values()), default=1) for atom in atoms)
        return [(self.expression(a.poly) / rational(s), a.relation) for a, s in zip(atoms, scales, strict=True)]

    def sample(self, atoms=(), on_leaf=False, critical=False, box=None):
        """Points that clearly meet the conditions. Columns after the variables' are for the atoms' unknowns."""
        conditions = self._conditions(atoms)
        unknowns = {name for expression, _ in conditions for name in expression.free_symbols} - {*self.variables}
        names = (*self.variables, *sorted(unknowns, key=str))
        equations = [expression for expression, relation in conditions if relation == "="]
        points = solutions((*equations, *self.leaf * on_leaf, *self.gradient * critical), names, box)
        for expression, relation in conditions:
            points = points[compared(compiled((expression,), names)(points)[:, 0], relation, 1e-11, MARGIN)]
        return points if box is None else points[inside(points, box, 1e-13)]

    def members(self, region):
        return self.sample(region.conditions, region.on_leaf, region.critical, region.box)

    def may_hold(self, region, points):
        """For each point, whether it is in the set or close to it."""
        held = np.ones(len(points), bool) if region.box is None else inside(points, region.box, 1e-6)
        conditions = self._conditions(region.conditions)
        conditions += [(each, "=") for each in (*self.leaf * region.on_leaf, *self.gradient * region.critical)]
        for expression, relation in conditions:
            values = self.values(expression, points)
            held &= abs(values) < 1e-5 if relation == "=" else (values > -1e-9) | (relation == "!=")
        return held

    def orbit(self, start, until=LONG_TIME):
        return _orbit(self.gradient, self.variables, tuple(map(float, start)), float(until))

    def limits(self, starts):
        """The ends of those of the first few orbits that have come to rest."""
        ends = np.array([self.orbit(start)[-1] for start in starts[:12]]).reshape(-1, len(self.variables))
        return ends[abs(self.slopes(self.loss, ends)).max(axis=1) < 1e-8]

    def scattered(self, atoms=(), on_leaf=False):
        """Starts in general position."""
        points = self.sample(atoms, on_leaf)[::-1]
        return points[abs(points).max(axis=1) < 5]


@lru_cache(maxsize=4096)
def _orbit(gradient, variables, start, until):
    force = _force(gradient, variables)
    if until == 0:
        return np.array([start])
    return solve_ivp(lambda _, x: force(*x), (0, until), start, "LSODA", rtol=1e-11, atol=1e-12).y.T


@lru_cache(maxsize=64)
def _force(gradient, variables):
    return sympy.lambdify(variables, [-part for part in gradient], "math", docstring_limit=0)


def inside(points, box, tolerance=1e-9):
    low, high = floats(box, 10**300).T
    return ((low - tolerance <= points) & (points <= high + tolerance)).all(axis=-1)


def worlds(context, case):
    """The system at a few values of the parameters, in the domain and the case."""
    model, generator, found = context.system.model, random.Random(0), []
    counts, reciprocals = (model.counts, model.reciprocal_counts) if model else ((), ())
    choices = dict.fromkeys(counts, VALUES[:2]) | dict.fromkeys(reciprocals, tuple(1 / n for n in VALUES[:2]))
    for _ in range(100):
        sample = {name: generator.choice(choices.get(name, VALUES)) for name in context.parameters}
        conditions = (compared(substituted(atom.poly, sample), atom.relation) for atom in (*context.domain, *case))
        if len(found) < 3 and sample not in found and all(conditions):
            found.append(sample)
    return [World(context, sample) for sample in found]
