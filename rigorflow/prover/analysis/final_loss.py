"""The loss at which almost every orbit of the whole space ends, with no list of critical points."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction

from numpy.linalg import LinAlgError

from ...checker.core.limits import Refusal, metered
from ...checker.core.wording import listed
from ...checker.landscapes.ends import EndsBelow, ends_below
from ...checker.landscapes.second_order import LossCondition, OneLoss
from ...errors import Undecided
from ...models.problem import Problem
from ..derivation import Derivation
from .critical_values import short_between
from .levels import Levels
from .samples import Sample, sample_minima

WORK = 400_000_000  # in the checker's units, for the exact arithmetic of one search
MOST_VARIABLES = 40
# How far above the highest sample a ceiling is tried, as multiples of the sample's error.
MARGINS = (10**4, 10**5, 10**6)


def demand_numbers(problem: Problem, invariants: Sequence[str] = ()) -> None:
    """Raise `Undecided` if a parameter has no value, or if there are invariants that need one."""
    if missing := list(dict.fromkeys([*problem.unset, *invariants])):
        options = " ".join(f"--set {name}=VALUE" for name in missing)
        raise Undecided(f"where orbits end is sought only with a number for {listed(missing)}: add {options}")


@contextmanager
def _within_budget(derivation: Derivation, work: int = WORK) -> Iterator[None]:
    problem = derivation.problem
    if problem.leaf:
        raise Undecided("the loss at second-order points is sought in the whole space, and not in a leaf")
    demand_numbers(problem)
    if len(problem.system.variables) > MOST_VARIABLES:
        raise Undecided(f"the critical values are sought only in up to {MOST_VARIABLES} variables")
    try:
        with metered(work):
            yield
    except Refusal:
        raise Undecided("the exact algebra on the equations of the critical points grew too large") from None
    except (ArithmeticError, LinAlgError):
        raise Undecided("the search for a sum of squares with the Hessian broke down numerically") from None


def _sampled(derivation: Derivation, samples: Sequence[Sample] | None) -> Sequence[Sample]:
    samples = sample_minima(derivation.context.system) if samples is None else samples
    if not samples:
        raise Undecided("no descent from a random start came to rest in floating point, so no least loss was guessed")
    return samples


def prove_one_loss(
    derivation: Derivation, samples: Sequence[Sample] | None = None, *, flat_saddles: bool = True, work: int = WORK
) -> OneLoss:
    """Take the steps for a fact `OneLoss`, or raise `Undecided` with the step that failed."""
    with _within_budget(derivation, work):
        samples = _sampled(derivation, samples)
        lowest, highest = samples[0], samples[-1]
        if highest.loss - lowest.loss > highest.error:
            raise Undecided(
                f"in floating point, descent from random starts ends at different losses, {lowest.shown} and "
                f"{highest.shown}, so no proof was sought that almost every orbit reaches a global minimum"
            )
        # The equations of one level can have far longer numbers than those of the whole slice.
        with suppress(Refusal):
            return Levels(derivation, flat_saddles).one_loss(lowest)
    with _within_budget(derivation, work):
        return Levels(derivation, flat_saddles=False).one_loss_by_bounds(lowest)


def prove_critical_values(derivation: Derivation) -> LossCondition:
    """The loss of every second-order point is a root of some polynomial."""
    with _within_budget(derivation):
        return Levels(derivation).critical_values()


def prove_ceiling(derivation: Derivation, ceiling: Fraction) -> LossCondition:
    """No second-order point has a higher loss."""
    with _within_budget(derivation):
        return Levels(derivation).ceiling(ceiling)


def prove_ends_below(derivation: Derivation, samples: Sequence[Sample]) -> EndsBelow:
    """Almost every orbit ends below a loss that is a little above the highest sample's."""
    highest = _sampled(derivation, samples)[-1]
    for margin in MARGINS:
        loss, room = highest.loss, highest.error * margin
        with suppress(Undecided):
            prove_ceiling(derivation, ceiling := short_between(loss + room, loss + 2 * room))
            return derivation.take(ends_below, {"ceiling": ceiling})
    raise Undecided("no sum of squares with the Hessian bounded the loss at which orbits end")
