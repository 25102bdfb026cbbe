"""Finding the sign of a polynomial, by writing a multiple of it as a sum of products whose signs are known."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import comb

from flint import fmpq, fmpq_mpoly

from .comparisons import Condition, Form, proportion
from .deductions import ONE, Multiple, SignedProduct
from .rewriting import Rewrite, reduce
from .scope import Scope, is_decisive

Strategy = Callable[[Scope, Form, int], None]
BERNSTEIN_DEGREES = (0, 4, 24)
MOST_BOUNDS = 12
MOST_DEPTH = 32


def sign(scope: Scope, form: Form, effort: int, goal: Condition | None = None) -> Condition | None:
    """The strongest atom that can be found about a form. Each unit of effort allows one more guess."""
    known = scope.lookup(form)
    if is_decisive(known) or scope.tried.get(form, -1) >= effort:
        return known
    if is_decisive(known := ask_parent(scope, form, effort)):
        return known
    scope.tried[form] = effort
    return recompute(scope, form, effort, lambda atom: is_decisive(atom) or (goal is not None and scope.knows(goal)))


def ask_parent(scope: Scope, form: Form, effort: int) -> Condition | None:
    """Look a form up, after learning what holds of it without the assumptions if it is a constant."""
    if scope.parent and form.symbols <= scope.forms.constants and (atom := sign(scope.parent, form, max(effort, 1))):
        scope.inherit(atom)
    return scope.lookup(form)


def recompute(scope: Scope, form: Form, effort: int, enough: Callable[[Condition | None], bool]) -> Condition | None:
    """Try each strategy in turn, whatever is known already."""
    known = scope.lookup(form)
    scope.depth += 1
    try:
        for strategy in (*SURE, *(GUESSES if effort else ())) if scope.depth <= MOST_DEPTH else ():
            scope.forms.count_attempt()
            strategy(scope, form, effort)
            if enough(known := scope.lookup(form)):
                break
    finally:
        scope.depth -= 1
    return known


def as_product(scope: Scope, poly: fmpq_mpoly, effort: int) -> SignedProduct | Multiple | None:
    """A polynomial that is not 0, as a product of known atoms and a square, or as a multiple of an equation."""
    form = scope.forms.form(poly)
    if len(form.factors) > 1 and is_decisive(whole := scope.lookup(form)) and whole:
        return (poly / whole.poly, whole) if whole.relation == "=" else SignedProduct.of(poly, whole)
    product: SignedProduct | None = SignedProduct(proportion(poly, form.poly))
    for part, power in form.factors:
        atom = sign(scope, part, effort if power % 2 else 0)
        if atom is not None and atom.relation == "=":
            return poly / atom.poly, atom
        if product is not None and atom is not None:
            product *= SignedProduct.of(part.poly, atom) ** power
        elif product is not None and power % 2 == 0:
            product *= SignedProduct(squared=(part.poly,)) ** (power // 2)
        else:
            product = None
    if (product is None or not product.sign) and len(form.factors) > 1 and (weak := scope.lookup(form)):
        return (poly / weak.poly, weak) if weak.relation == "=" else SignedProduct.of(poly, weak)
    return product


def nonzero_product(scope: Scope, poly: fmpq_mpoly, effort: int) -> SignedProduct | None:
    product = as_product(scope, poly, effort) if poly else None
    return product if isinstance(product, SignedProduct) and product.nonzero else None


def from_sum(
    scope: Scope,
    poly: fmpq_mpoly,
    multiplier: SignedProduct,
    summands: Iterable[fmpq_mpoly],
    effort: int,
    multiples: Sequence[Multiple] = (),
) -> None:
    """Learn what follows from multiplier · poly = Σ summands + Σ multiples."""
    terms: list[SignedProduct] = []
    zeros = list(multiples)
    for summand in filter(None, summands):
        product = as_product(scope, summand, effort)
        if product is None:
            return
        if not isinstance(product, SignedProduct):
            zeros.append(product)
        elif terms and (product * terms[0]).sign != 1:
            return
        else:
            terms.append(product)
    scope.conclude(poly, multiplier, terms, zeros)


def _identically_zero(scope: Scope, form: Form, _: int) -> None:
    if form.vanishes:
        scope.conclude(form.poly, ONE, [])


def _by_factors(scope: Scope, form: Form, effort: int) -> None:
    if form.factors != [(form, 1)]:
        from_sum(scope, form.poly, ONE, [form.poly], effort)


def _term_by_term(scope: Scope, form: Form, effort: int) -> None:
    groups = form.by_moving_monomial
    if len(groups) == 1:
        groups = scope.forms.by_monomial(form.poly, form.symbols)
    elif effort:
        # The sum fails at its first unknown sign, but those of later coefficients may serve a guess.
        for _, coefficient in groups:
            as_product(scope, coefficient, 0)
    if len(groups) > 1:
        from_sum(scope, form.poly, ONE, (monomial * part for monomial, part in groups), 0)


def _reduced(scope: Scope, form: Form, rewrites: Sequence[Rewrite], effort: int) -> None:
    reduction = reduce(form.poly, rewrites)
    if reduction.multiples:
        rest = [] if scope.forms.form(reduction.rest).vanishes else [reduction.rest]
        from_sum(scope, form.poly, reduction.multiplier, rest, effort, reduction.multiples)


def _by_substitution(scope: Scope, form: Form, effort: int) -> None:
    _reduced(scope, form, scope.substitutions, effort)


def _by_relations(scope: Scope, form: Form, effort: int) -> None:
    if scope.relations:
        _reduced(scope, form, [*scope.substitutions, *scope.relations], effort)


def _by_definition(scope: Scope, form: Form, effort: int) -> None:
    for name in (name for name in reversed(scope.forms.definitions) if name in form.symbols):
        rest, denominator = scope.forms.eliminate(form.poly, name)
        if rest != form.poly:
            if multiplier := nonzero_product(scope, denominator, 0):
                from_sum(scope, form.poly, multiplier, [rest], effort)
            return
        if form.symbols <= scope.forms.constants:
            _with_root(scope, form, name, effort)
            return


def _with_root(scope: Scope, form: Form, name: str, effort: int) -> None:
    """The sign of a + b·√p: that of both a and b, or else that of the one that is larger in size."""
    plain = form.poly % scope.forms.symbol[name]
    surd = form.poly - plain
    from_sum(scope, form.poly, ONE, [plain, surd], effort)
    if not plain or is_decisive(scope.lookup(form)):
        return
    # denominator · (a² − b²p) = norm, which is free of the root.
    norm, denominator = scope.forms.eliminate(plain * plain - surd * surd, name)
    scale = nonzero_product(scope, denominator, 0)
    if scale is None:
        return
    if conjugate := nonzero_product(scope, plain - surd, 0):
        from_sum(scope, form.poly, scale * conjugate, [norm], effort)
    elif norm and isinstance(product := as_product(scope, norm, effort), SignedProduct):
        for large, excess in ((plain, product), (surd, product * SignedProduct(-1))):
            # 2·large·(large + small) = (large + small)² + (large² − small²)
            if (scale * excess).sign == 1 and (multiplier := nonzero_product(scope, 2 * large, effort)):
                scope.conclude(form.poly, scale * multiplier, [scale * SignedProduct(squared=(form.poly,)), excess])


def _by_discriminant(scope: Scope, form: Form, effort: int) -> None:
    """4a(ax² + bx + c) = (2ax + b)² + (4ac − b²)."""
    forms = scope.forms

    def lateness(name: str) -> tuple[bool, bool, str]:
        """A symbol that is known not to be zero goes last, where it can make the rest strictly positive."""
        return name in forms.constants, scope.knows(forms.form(forms.symbol[name]).nonzero), name

    for name in sorted(form.symbols - forms.definitions.keys(), key=lateness):
        powers = forms.by_power(form.poly, name)
        if max(powers) == 2 and 1 in powers and (multiplier := nonzero_product(scope, 4 * powers[2], effort - 1)):
            square = (2 * powers[2] * forms.symbol[name] + powers[1]) ** 2
            # The rest has one symbol fewer, so this costs no effort unless a relation can bring the symbol back.
            returns = any(name in rewrite.equation.form.symbols for rewrite in scope.relations)
            summands = [square, 4 * powers[2] * form.poly - square]
            from_sum(scope, form.poly, multiplier, summands, effort - 1 if returns else effort)
            return


def _bounds(scope: Scope, form: Form) -> Iterator[tuple[str, fmpq_mpoly, fmpq_mpoly]]:
    """Each known inequality g ≥ 0 that is of degree one in a symbol of the form: the symbol, g and its slope."""
    for atom in scope.reasons:
        other = atom.form
        if atom.relation == ">=" and len(atom.poly) > 1 and other.symbols <= form.symbols:
            for name in () if other is form or scope.knows(other.zero) else sorted(other.symbols):
                if (slope := atom.poly // scope.forms.symbol[name]).is_constant():
                    yield name, atom.poly, slope
                    break


def _from_a_bound(scope: Scope, form: Form, effort: int) -> None:
    """Expand in powers of a quantity that is known to be nonnegative."""
    forms = scope.forms
    for name, bound, slope in list(islice(_bounds(scope, form), MOST_BOUNDS)):
        shifted = forms.substitute(form.poly, name, forms.symbol[name] + (forms.symbol[name] - bound) / slope)
        from_sum(scope, form.poly, ONE, (c * bound**k for k, c in forms.by_power(shifted, name).items()), effort - 1)
        if is_decisive(scope.lookup(form)):
            return


def _on_an_interval(scope: Scope, form: Form, _: int) -> None:
    """A polynomial in one symbol, between two rational bounds, by its Bernstein coefficients."""
    name, *others = form.symbols
    if others:
        return
    forms, x = scope.forms, scope.forms.symbol[name]
    lows, highs = list[fmpq](), list[fmpq]()
    for atom in scope.reasons:
        if atom.relation == ">=" and atom.form.symbols == form.symbols and atom.poly.total_degree() == 1:
            slope = atom.poly.leading_coefficient()
            (lows if slope > 0 else highs).append(-(atom.poly % x).leading_coefficient() / slope)
    if not lows or not highs or (low := max(lows)) >= (high := min(highs)):
        return
    rising, falling = (SignedProduct.of(side / (high - low), forms.compare(side, ">=")) for side in (x - low, high - x))
    stretched = forms.by_power(forms.substitute(form.poly, name, low + (high - low) * x), name)
    powers = {k: part.leading_coefficient() for k, part in stretched.items()}
    for degree in (max(powers) + extra for extra in BERNSTEIN_DEGREES):
        weights = [sum(c * comb(i, k) / comb(degree, k) for k, c in powers.items()) for i in range(degree + 1)]
        if min(weights) >= 0 or max(weights) <= 0:
            least = min(weights, key=abs)
            terms = [SignedProduct(least)] if least else []
            for i, weight in enumerate(weights):
                if weight != least:
                    terms.append(
                        SignedProduct((weight - least) * comb(degree, i)) * rising**i * falling ** (degree - i)
                    )
            scope.conclude(form.poly, ONE, terms)
            return


SURE: tuple[Strategy, ...] = (
    _identically_zero,
    _by_factors,
    _term_by_term,
    _by_substitution,
    _by_relations,
    _by_definition,
)
GUESSES: tuple[Strategy, ...] = (_on_an_interval, _by_discriminant, _from_a_bound)
