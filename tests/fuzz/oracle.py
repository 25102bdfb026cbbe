"""Looks for a counterexample to each kind of fact, by sampling and numerical integration.

A judge yields one truth value for each thing that it has tried. It can refute a fact, and never prove one.
"""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import sympy

from rigorflow.checker.core.atoms import gt, lt
from rigorflow.checker.core.context import Region
from tests.fuzz.world import compiled, inside, rational, worlds

ROUGH = 1e-6
JUDGES = {}


def judge(*kinds):
    return lambda function: JUDGES.update(dict.fromkeys(kinds, function))


def close(first, second):
    return np.allclose(first, second, rtol=ROUGH, atol=ROUGH)


def in_some(world, regions, points):
    return np.any([world.may_hold(region, points) for region in regions] or [np.zeros(len(points))], axis=0)


def inertia(world, points):
    spectra = world.spectra(points)
    return (spectra > ROUGH).sum(axis=1), (spectra < -ROUGH).sum(axis=1)


def dimension(world, on_leaf):
    return len(world.variables) - len(world.leaf) * on_leaf


def one_point(world, region):
    points = world.members(region)
    return len(points) > 0 and abs(points - points[0]).max() < 1e-5


def branches(world, region):
    """Starts just off a saddle, on each side, along its unstable direction."""
    for point in world.members(region)[:2]:
        direction = np.linalg.eigh(world.hessians(point[None]))[1][0, :, 0]
        yield point + 1e-3 * np.array([direction, -direction])


@judge("Notation", "Tangent")
def _(world, fact):
    if hasattr(fact, "region"):
        points = world.members(fact.region)
        yield from (close(world.hessians(points) @ world.slopes(each, points)[:, :, None], 0) for each in world.leaf)


@judge("Clause")
def _(world, fact):
    yield len(world.sample(fact.counterexample())) == 0


@judge("Invariant", "InvariantSurface")
def _(world, fact):
    surface = [fact.surface] if hasattr(fact, "surface") else []
    function, points = world.expression(surface[0].poly if surface else fact.function), world.scattered(surface)
    yield close((world.slopes(function, points) * world.slopes(world.loss, points)).sum(axis=1), 0)


@judge("Bounded")
def _(world, fact):
    own = {name: world.symbols.pop(name) for name in world.invariants if name in world.symbols}
    offset = world.expression(fact.offset).subs({sympy.Symbol(name): each for name, each in world.invariants.items()})
    world.symbols |= own
    points = world.sample()
    bounds = world.values(offset, points) + world.number(fact.slope) * world.losses(points)
    yield ((points**2).sum(axis=1) ** fact.power <= bounds * (1 + ROUGH) + ROUGH).all()


@judge("Converges")
def _(world, _fact):
    yield all(abs(world.orbit(start, 1)).max() < 1e3 for start in world.scattered()[:6])


@judge("Critical")
def _(world, fact):
    yield close(world.slopes(world.loss, world.members(fact.region)), 0)


@judge("Regular")
def _(world, fact):
    points = world.members(fact.region)
    yield world.may_hold(Region("", on_leaf=True), points).all()
    for point in points[:20] if world.leaf else ():
        yield np.linalg.matrix_rank([world.slopes(each, point[None])[0] for each in world.leaf], ROUGH) == len(
            world.leaf
        )


@judge("Level")
def _(world, fact):
    yield close(world.losses(world.members(fact.region)), world.number(fact.value))


@judge("Point")
def _(world, fact):
    yield one_point(world, fact.region)
    if fact.position is not None and world.context.system.in_coordinates:
        position, axes = world.expression(fact.position), [sympy.Symbol(f"→{name}") for name in world.variables]
        yield close(world.members(fact.region), [float(position.diff(axis)) for axis in axes])


@judge("Manifold")
def _(world, fact):
    points = world.members(fact.region)
    yield np.linalg.matrix_rank(points, 1e-4) == world.number(fact.dimension) + (fact.shape == "sphere")
    yield fact.shape != "sphere" or close(np.ptp((points**2).sum(axis=1)), 0)


@judge("CriticalList", "PartialList", "Partition")
def _(world, fact):
    points = world.sample((), fact.on_leaf, True, getattr(fact, "box", None))
    undecided = [Region("", box=box) for box in getattr(fact, "undecided", ())]
    yield in_some(world, [*fact.regions, *undecided], points).all()
    for region in fact.regions:
        yield close(world.slopes(world.loss, world.members(region)), 0)
    for first, second in combinations(map(world.members, fact.regions), 2):
        yield not (abs(first[:, None] - second[None]).max(axis=2) < 1e-9).any()


@judge("GlobalMinima")
def _(world, fact):
    points = np.vstack([world.sample((), fact.on_leaf), world.sample((), fact.on_leaf, True)])
    excess = world.losses(points) - world.number(fact.value)
    yield (excess > -ROUGH).all() and in_some(world, fact.regions, points[excess < 1e-13]).all()
    yield from (close(world.losses(world.members(region)), world.number(fact.value)) for region in fact.regions)


@judge("Curvature")
def _(world, fact):
    positive, negative = inertia(world, world.members(fact.region))
    yield (positive >= world.number(fact.positive)).all() and (negative >= world.number(fact.negative)).all()


@judge("Eigenvalues")
def _(world, fact):
    polynomial = sympy.Poly(world.expression(fact.polynomial), world.expression(fact.unknown))
    points = world.members(fact.region)[:20]
    coefficients = np.transpose([world.values(each, points) for each in polynomial.all_coeffs()])
    products = world.values(world.expression(fact.product), points)
    for row, spectrum, stated in zip(coefficients, world.spectra(points), products, strict=True):
        roots = np.roots(row)
        yield close(roots.prod(), stated) and all(abs(spectrum - root).min() < 1e-4 for root in roots)


@judge("Attracts", "Well")
def _(world, fact):
    yield one_point(world, fact.region)
    yield (inertia(world, world.members(fact.region))[0] == dimension(world, fact.on_leaf)).all()
    if hasattr(fact, "starts"):
        yield from JUDGES["Ends"](world, fact)


@judge("NormallyHyperbolic")
def _(world, fact):
    positive, negative = inertia(world, world.members(fact.region))
    yield (positive == world.number(fact.positive)).all() and (negative == world.number(fact.negative)).all()
    yield (positive + negative + world.number(fact.dimension) == dimension(world, fact.on_leaf)).all()


@judge("Wall")
def _(world, fact):
    below = [] if fact.level is None else [lt(world.context.system.loss, fact.level)]
    yield len(world.sample([fact.surface, *below, *fact.inside], fact.on_leaf)) == 0


@judge("Ends")
def _(world, fact):
    yield world.may_hold(fact.region, world.limits(world.scattered(fact.starts, fact.on_leaf))).all()


@judge("Null")
def _(world, fact):
    yield not world.may_hold(fact.region, world.limits(world.scattered((), fact.on_leaf))).any()


@judge("AlmostAll")
def _(world, fact):
    yield in_some(world, fact.regions, world.limits(world.scattered((), fact.on_leaf))).all()


@judge("Crossing")
def _(world, fact):
    for starts in branches(world, fact.region):
        ends = world.limits(starts)
        yield world.values(world.expression(gt(fact.function).poly), ends).prod() < 0
        yield (world.losses(ends) < world.number(fact.level)).all()


@judge("Joins", "Separates")
def _(world, fact):
    for starts in branches(world, fact.region):
        yield all(world.may_hold(end, world.limits(starts)).any() for end in fact.ends)


@judge("NoOrbit")
def _(world, fact):
    for starts in branches(world, fact.source):
        ends = world.limits(starts)
        yield not (world.may_hold(fact.target, ends) & ~world.may_hold(fact.source, ends)).any()


@judge("Located", "Enclosed")
def _(world, fact):
    points = world.members(fact.region)
    yield one_point(world, fact.region) and inside(points, fact.box).all()
    yield not hasattr(fact, "loss") or inside(world.losses(points)[:, None], [fact.loss]).all()


@judge("Spectrum", "SpectralRange")
def _(world, fact):
    yield inside(world.spectra(world.members(fact.region)), fact.intervals).all()


@judge("Confined")
def _(world, fact):
    yield (abs(world.sample((), fact.on_leaf, True)) < float(min(fact.radius, 10**300))).all()


@judge("SameLoss")
def _(world, fact):
    yield close(world.losses(world.members(fact.first))[0], world.losses(world.members(fact.second)))


@judge("SpuriousMinimum")
def _(world, fact):
    yield from JUDGES["Attracts"](world, fact)
    yield world.losses(world.members(fact.lower)).max() < world.losses(world.members(fact.region)).min() - 1e-9


@judge("NoSpuriousMinimum")
def _(world, fact):
    points = world.sample((), fact.on_leaf, True)
    minima = points[inertia(world, points)[0] == dimension(world, fact.on_leaf)]
    yield close(world.losses(minima), world.losses(points).min())


@judge("Reduced")
def _(world, fact):
    others = [name for name in world.variables if name.name not in fact.kept]
    for values in ((1, 2, 3), (-2, 1, 1), (0, 1, 2), (1, 0, 0)):
        kept = dict(zip(map(sympy.Symbol, fact.kept), values, strict=False))
        loss = world.loss.subs(kept)
        found = sympy.solve([loss.diff(name) for name in others], others, dict=True)
        stated = (world.expression(fact.numerator) / world.expression(fact.denominator)).subs(kept)
        yield len(found) == 1 and loss.subs(found[0]) == stated


def corners_and_centre(box):
    return sorted({*product(*box), tuple((low + high) / 2 for low, high in box)})


def settles_in_time(world, start, end, settling):
    for delay in (0, 1, 3):
        distance = np.linalg.norm(world.orbit(start, settling.after + delay)[-1] - end)
        yield distance <= float(settling.distance) * np.exp(-float(settling.rate) * delay) + 1e-9


@judge("Orbit")
def _(world, fact):
    request, limit = fact.request, fact.limit
    for start in corners_and_centre([(value - request.radius, value + request.radius) for value in request.centre]):
        path = world.orbit(start) if limit else world.orbit(start, fact.time)
        yield inside(path, fact.bound).all() and inside(path[-1], limit.box if limit else fact.state)
        for invariant, side in zip(world.invariants.values(), fact.leaves, strict=True):
            yield inside(world.values(invariant, path[:1]), [side])
        if limit:
            yield inside(world.losses(path[-1:]), [limit.loss])
            yield limit.region is None or world.may_hold(limit.region, path[-1:]).all()
            yield not limit.minimum or inertia(world, path[-1:])[0] >= len(world.variables) - len(world.invariants)
            if limit.manifold:
                yield inertia(world, path[-1:])[0] == len(world.variables) - limit.manifold.dimension
                yield from settles_in_time(world, start, path[-1], limit.manifold)


def area(box):
    return (box[0][1] - box[0][0]) * (box[1][1] - box[1][0])


@judge("Basins")
def _(world, fact):
    whole = area([fact.box[axis] for axis in fact.plane])
    yield sum(area(cell) for cell, _ in fact.cells) == whole
    for region, share in fact.shares:
        yield sum(area(cell) for cell, own in fact.cells if own == region) == share * whole
    for cell, region in fact.cells:
        box = (dict(enumerate(fact.box)) | dict(zip(fact.plane, cell, strict=True))).values()
        yield region is None or world.may_hold(region, world.limits(corners_and_centre(box))).all()


def iterates(world, runs):
    """At the largest step size: 1,000 iterates from each of 20 random starts and then from each corner."""
    centre, radius = np.array([*map(world.number, runs.centre)]), world.number(runs.radius)
    offsets = [*np.random.default_rng(0).uniform(-1, 1, (20, len(centre))), *product((-1, 1), repeat=len(centre))]
    gradient, size = compiled(world.gradient, world.variables), world.number(runs.step)
    path = [centre + radius * np.array(offsets)]
    for _ in range(1000):
        path.append(path[-1] - size * gradient(path[-1]))
    return np.array(path)


def along(world, expression, path):
    return world.values(expression, path.reshape(-1, path.shape[-1])).reshape(path.shape[:-1])


def random_ends(world, runs):
    """The ends of those runs from random starts that have come to rest."""
    ends = iterates(world, runs)[-1, :20]
    return ends[abs(world.slopes(world.loss, ends)).max(axis=1) < 1e-3]


@judge("Descends")
def _(world, fact):
    path, size = iterates(world, fact.runs), world.number(fact.runs.step)
    yield inside(path, [[*map(world.number, side)] for side in fact.box]).all()
    falls = -np.diff(along(world, world.loss, path), axis=0)
    yield (falls >= (np.diff(path, axis=0) ** 2).sum(axis=-1) / (2 * size) - 1e-9).all()
    yield world.spectra(path[-1]).max() < 1 / size
    for invariant, multiple in fact.drift:
        values = along(world, world.expression(invariant), path)
        yield abs(values - values[0]).max() <= world.number(multiple) * size + 1e-9


@judge("DescentAvoidsSaddles")
def _(world, fact):
    yield not inertia(world, random_ends(world, fact.runs))[1].any()


@judge("DescentMinimises")
def _(world, fact):
    yield (world.losses(random_ends(world, fact.runs)) <= world.losses(world.sample()).min() + 1e-3).all()


@judge("DescentEnds")
def _(world, fact):
    yield world.may_hold(fact.region, world.sample(fact.reached, critical=True)).all()
    path = iterates(world, fact.runs)
    least = np.min([along(world, world.expression(atom.poly), path) for atom in fact.reached], axis=0)
    yield (least[1:] > 0)[least[:-1] > ROUGH].all()


@judge("DescentMisses")
def _(world, fact):
    points, radius = world.members(fact.region), world.number(fact.runs.radius)
    yield (abs(points - [*map(world.number, fact.runs.centre)]) <= radius + 1e-9).all()
    yield (world.spectra(points) > 0).all() and (world.spectra(points) < 2 / world.number(fact.runs.step)).all()
    yield (world.losses(points) > world.losses(world.sample()).min() + ROUGH).all()


def is_refuted(context, fact, case=()):
    with np.errstate(all="ignore"):
        return not all(all(JUDGES[type(fact).__name__](world, fact)) for world in worlds(context, case))


def is_wrong_model(system):
    """Whether a loss differs from the closed form for the model that the certificate names."""
    model = system.get("model", {})
    if "cov" not in model:
        return False
    n = 1 / sympy.Integer(model["N"]) if "N" in model else sympy.Symbol("n")
    names = {name: sympy.Symbol(name) for name in system["variables"]}
    rows = model["cov"]
    cov = sympy.diag(*map(sympy.Symbol, rows)) if isinstance(rows[0], str) else sympy.Matrix(rows).applyfunc(rational)
    if model["name"] == "icl-simplified":
        *entries, v = names.values()
        weights, gamma = sympy.Matrix(*cov.shape, entries), (1 + n) * cov + n * cov.trace() * cov**0
        loss = v**2 * (weights.T * gamma * cov * weights * cov).trace() / 2 - v * (cov**2 * weights).trace()
    else:
        big_u, z, big_z, v = names.values()
        p, q, r, s = v * big_u, z * big_z, v * big_z, z * big_u
        squares = (1 + 2 * n) * (p**2 + q**2) + (3 + 6 * n) * r**2 + (1 + 8 * n + 15 * n**2) * s**2
        loss = squares / 2 + (2 + 7 * n) * p * q - p - q
    return sympy.expand(sympy.sympify(system["loss"], names) - loss) != 0


def _box(written):
    return [tuple(map(Fraction, side)) for side in written]


def is_wrong_result(context, command, result):
    """Whether the JSON of `critical` or `analyze` is at odds with the critical points found by sampling."""
    if command not in ("critical", "analyze"):
        return False
    (world,), on_leaf = worlds(context, ()), bool(context.leaf)
    points = world.sample((), on_leaf, True, result.get("within") and tuple(_box(result["within"])))
    (positive, negative), size = inertia(world, points), dimension(world, on_leaf)
    if command == "analyze":
        minima = world.losses(points[positive == size])
        return result["spurious_minimum"] not in (None, not close(minima, minima.min()))
    kinds = np.select(
        [positive * negative > 0, positive == size, negative == size], ["saddle", "minimum", "maximum"], ""
    )
    described = np.zeros(len(points), bool)
    for point in result["points"]:
        held = inside(points, _box(point["box"])) & inside(world.spectra(points), _box(point["spectrum"]))
        if not (held & (kinds == point["kind"].replace("degenerate", ""))).any():
            return True
        described |= held
    for continuum in result["continua"]:
        described |= inside(world.spectra(points), _box(continuum["spectrum"]))
    return result["complete"] and not described.all()
