"""Finding the sign of a polynomial, by writing a multiple of it as a sum of products whose signs are known."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import comb

from ...checker.core.atoms import Atom, eq, ge, ne
from ...checker.core.poly import Monomial, Poly
from .factoring import exact_quotient, factors, ratio
from .products import Multiple, Product
from .rewriting import Rewrite, reduce
from .scope import Scope, comparisons, is_decisive

Strategy = Callable[[Scope, Poly, int], None]
BERNSTEIN_DEGREES = (0, 4, 24)
MOST_DEPTH = 32


def sign(scope: Scope, poly: Poly, effort: int, goal: Atom | None = None) -> Atom | None:
    """The strongest atom that can be found about a polynomial. Each unit of effort allows one more guess."""
    poly = comparisons(poly)[0].poly
    known = scope.lookup(poly)
    if is_decisive(known) or scope.tried.get(poly, -1) >= effort:
        return known
    if is_decisive(known := ask_parent(scope, poly, effort)):
        return known
    scope.tried[poly] = effort
    return recompute(scope, poly, effort, lambda atom: is_decisive(atom) or (goal is not None and scope.knows(goal)))


def ask_parent(scope: Scope, poly: Poly, effort: int) -> Atom | None:
    """Look a polynomial up, after learning what holds of it without the assumptions if it is a constant."""
    if scope.parent and poly.symbols() <= scope.constants and (atom := sign(scope.parent, poly, max(effort, 1))):
        scope.inherit(atom)
    return scope.lookup(poly)


def recompute(scope: Scope, poly: Poly, effort: int, enough: Callable[[Atom | None], bool]) -> Atom | None:
    """Try each strategy in turn, whatever is known already."""
    known = scope.lookup(poly)
    scope.depth += 1
    try:
        for strategy in (*SURE, *(GUESSES if effort else ())) if scope.depth <= MOST_DEPTH else ():
            scope.ledger.count_attempt()
            strategy(scope, poly, effort)
            if enough(known := scope.lookup(poly)):
                break
    finally:
        scope.depth -= 1
    return known


def as_product(scope: Scope, poly: Poly, effort: int) -> Product | Multiple | None:
    """A polynomial that is not 0, as a product of known atoms and a square, or as a multiple of an equation."""
    coefficient, parts = factors(poly)
    if len(parts) > 1 and is_decisive(whole := scope.lookup(poly)) and whole:
        return (Poly.of(ratio(poly, whole.poly)), whole) if whole.relation == "=" else Product.of(poly, whole)
    product: Product | None = Product(coefficient)
    for part, power in parts:
        atom = sign(scope, part, effort if power % 2 else 0)
        if atom is not None and atom.relation == "=":
            return exact_quotient(poly, atom.poly) or Poly.of(0), atom
        if product is not None and atom is not None:
            product *= Product(ratio(part, atom.poly) ** power, (atom,) * power)
        elif product is not None and power % 2 == 0:
            product *= Product(square=part ** (power // 2))
        else:
            product = None
    if (product is None or not product.sign) and len(parts) > 1 and (weak := scope.lookup(poly)):
        return Product.of(poly, weak)
    return product


def nonzero_product(scope: Scope, poly: Poly, effort: int) -> Product | None:
    product = as_product(scope, poly, effort) if poly else None
    return product if isinstance(product, Product) and product.nonzero else None


def from_sum(
    scope: Scope,
    poly: Poly,
    multiplier: Product,
    summands: Iterable[Poly],
    effort: int,
    multiples: Sequence[Multiple] = (),
) -> None:
    """Learn what follows from multiplier · poly = Σ summands + Σ multiples."""
    terms: list[Product] = []
    zeros = list(multiples)
    for summand in filter(None, summands):
        product = as_product(scope, summand, effort)
        if product is None:
            return
        if not isinstance(product, Product):
            zeros.append(product)
        elif terms and (product * terms[0]).sign != 1:
            return
        else:
            terms.append(product)
    scope.conclude(poly, multiplier, terms, zeros)


def by_moving_monomial(scope: Scope, poly: Poly) -> dict[Monomial, Poly]:
    """The coefficient, a polynomial in the constants, of each monomial in the other symbols."""
    groups: dict[Monomial, dict[Monomial, Fraction]] = {}
    for monomial, value in poly.terms.items():
        moving = tuple(factor for factor in monomial if factor[0] not in scope.constants)
        groups.setdefault(moving, {})[tuple(f for f in monomial if f[0] in scope.constants)] = value
    return {moving: Poly(terms) for moving, terms in groups.items()}


def _identically_zero(scope: Scope, poly: Poly, _: int) -> None:
    if scope.ledger.vanishes(poly):
        scope.conclude(poly, Product(), [])


def _by_factors(scope: Scope, poly: Poly, effort: int) -> None:
    parts = factors(poly)[1]
    if len(parts) > 1 or parts[0][1] > 1:
        from_sum(scope, poly, Product(), [poly], effort)


def _term_by_term(scope: Scope, poly: Poly, _: int) -> None:
    groups = by_moving_monomial(scope, poly)
    if len(groups) > 1:
        from_sum(scope, poly, Product(), (Poly({m: Fraction(1)}) * part for m, part in groups.items()), 0)
    elif len(poly.terms) > 1:
        from_sum(scope, poly, Product(), (Poly({m: value}) for m, value in poly.terms.items()), 0)


def _reduced(scope: Scope, poly: Poly, rewrites: Sequence[Rewrite], effort: int) -> None:
    reduction = reduce(poly, rewrites)
    if reduction.multiples:
        rest = [] if scope.ledger.vanishes(reduction.rest) else [reduction.rest]
        from_sum(scope, poly, reduction.multiplier, rest, effort, reduction.multiples)


def _by_substitution(scope: Scope, poly: Poly, effort: int) -> None:
    _reduced(scope, poly, scope.substitutions, effort)


def _by_relations(scope: Scope, poly: Poly, effort: int) -> None:
    if scope.relations:
        _reduced(scope, poly, [*scope.substitutions, *scope.relations], effort)


def _by_definition(scope: Scope, poly: Poly, effort: int) -> None:
    present = poly.symbols()
    for definition in (d for d in reversed(scope.context.definitions.values()) if d.symbol in present):
        rest, power = definition.eliminate(poly)
        if rest != poly:
            if multiplier := nonzero_product(scope, definition.denominator**power, 0):
                from_sum(scope, poly, multiplier, [rest], effort)
            return
        if present <= scope.constants:
            _with_root(scope, poly, definition.symbol, effort)
            return


def _with_root(scope: Scope, poly: Poly, name: str, effort: int) -> None:
    """The sign of a + b·√p: that of both a and b, or else that of the one that is larger in size."""
    plain = poly.by_power(name).get(0, Poly.of(0))
    surd = poly - plain
    from_sum(scope, poly, Product(), [plain, surd], effort)
    if not plain or is_decisive(scope.lookup(poly)):
        return
    # denominator^k · (a² − b²p) = norm, which is free of the root.
    definition = scope.context.definitions[name]
    norm, power = definition.eliminate(plain * plain - surd * surd)
    scale = nonzero_product(scope, definition.denominator**power, 0)
    if scale is None:
        return
    if conjugate := nonzero_product(scope, plain - surd, 0):
        from_sum(scope, poly, scale * conjugate, [norm], effort)
    elif norm and isinstance(product := as_product(scope, norm, effort), Product):
        for large, excess in ((plain, product), (surd, product.scaled(-1))):
            # 2·large·(large + small) = (large + small)² + (large² − small²)
            if (scale * excess).sign == 1 and (multiplier := nonzero_product(scope, 2 * large, effort)):
                scope.conclude(poly, scale * multiplier, [scale * Product(square=poly), excess])


def _complete_square(scope: Scope, poly: Poly, effort: int) -> None:
    """4a(ax² + bx + c) = (2ax + b)² + (4ac − b²)."""
    # A symbol that is known not to be zero goes last, where it can make the rest strictly positive.
    names = poly.symbols() - scope.context.definitions.keys()
    for name in sorted(names, key=lambda s: (s in scope.constants, scope.knows(ne(Poly.symbol(s))), s)):
        powers = poly.by_power(name)
        if max(powers) == 2 and 1 in powers and (multiplier := nonzero_product(scope, 4 * powers[2], effort - 1)):
            square = (2 * powers[2] * Poly.symbol(name) + powers[1]) ** 2
            # The rest has one symbol fewer, so this costs no effort unless a relation can bring the symbol back.
            returns = any(name in rewrite.equation.poly.symbols() for rewrite in scope.relations)
            from_sum(scope, poly, multiplier, [square, 4 * powers[2] * poly - square], effort - returns)
            return


def _bounds(scope: Scope, poly: Poly) -> Iterator[tuple[str, Poly]]:
    """Each known inequality g ≥ 0 that is of degree one in a symbol of the polynomial, with a rational slope."""
    present = poly.symbols()
    for atom in [atom for atom in scope.reasons if atom.relation == ">=" and len(atom.poly.terms) > 1]:
        if not scope.knows(eq(atom.poly)) and eq(atom.poly).poly != poly and atom.poly.symbols() <= present:
            for name in sorted(atom.poly.symbols()):
                powers = atom.poly.by_power(name)
                if max(powers) == 1 and powers[1].number():
                    yield name, atom.poly
                    break


def _from_a_bound(scope: Scope, poly: Poly, effort: int) -> None:
    """Expand in powers of a quantity that is known to be nonnegative."""
    for name, bound in list(_bounds(scope, poly))[:12]:
        slope = bound.by_power(name)[1].number() or 1
        shifted = poly.substitute({name: Poly.symbol(name) + (Poly.symbol(name) - bound) / slope})
        from_sum(scope, poly, Product(), (c * bound**k for k, c in shifted.by_power(name).items()), effort - 1)
        if is_decisive(scope.lookup(poly)):
            return


def _on_an_interval(scope: Scope, poly: Poly, _: int) -> None:
    """A polynomial in one symbol, between two rational bounds, by its Bernstein coefficients."""
    name, *others = poly.symbols()
    ends: dict[bool, list[Fraction]] = {True: [], False: []}
    for atom in scope.reasons:
        if atom.relation == ">=" and atom.poly.degree() == 1 and atom.poly.symbols() == {name}:
            slope = atom.poly.terms[((name, 1),)]
            ends[slope > 0].append(-atom.poly.terms.get((), Fraction(0)) / slope)
    if others or not ends[True] or not ends[False] or (low := max(ends[True])) >= (high := min(ends[False])):
        return
    x = Poly.symbol(name)
    rising, falling = (Product.of(side / (high - low), ge(side)) for side in (x - low, high - x))
    powers = {k: c.number() or 0 for k, c in poly.substitute({name: low + (high - low) * x}).by_power(name).items()}
    for degree in (poly.degree() + extra for extra in BERNSTEIN_DEGREES):
        weights = [sum(Fraction(comb(i, k), comb(degree, k)) * c for k, c in powers.items()) for i in range(degree + 1)]
        if min(weights) >= 0 or max(weights) <= 0:
            least = Fraction(min(weights) if min(weights) >= 0 else max(weights))
            terms = [Product(least)] if least else []
            for i, weight in enumerate(weights):
                scale = (weight - least) * comb(degree, i) * rising.coefficient**i * falling.coefficient ** (degree - i)
                terms += [Product(scale, rising.atoms * i + falling.atoms * (degree - i))] if scale else []
            scope.conclude(poly, Product(), terms)
            return


SURE: tuple[Strategy, ...] = (
    _identically_zero,
    _by_factors,
    _term_by_term,
    _by_substitution,
    _by_relations,
    _by_definition,
)
GUESSES: tuple[Strategy, ...] = (_on_an_interval, _complete_square, _from_a_bound)
