"""The findings of `compare`."""

from dataclasses import asdict, dataclass

from ...core.limits import demand
from ...core.rules import LossForm
from ...core.section import Section
from .findings import SystemFindings
from .formulas import about_system, write_domain, write_formula


@dataclass(frozen=True)
class Difference:
    """A monomial, its coefficient in the file, and the system's times the factor that fits the most terms."""

    term: str
    file: str
    expected: str


@dataclass(frozen=True, kw_only=True)
class CompareFindings(SystemFindings):
    """If proved: on the domain, `typed_loss` = `factor` · `loss` + `constant`, and the factor is positive."""

    domain: tuple[str, ...]
    typed_loss: str
    factor: str | None = None
    constant: str | None = None
    differences: tuple[Difference, ...] = ()

    def _details(self) -> dict[str, object]:
        return {
            **super()._details(),
            "domain": list(self.domain),
            "typed_loss": self.typed_loss,
            "factor": self.factor,
            "constant": self.constant,
            "differences": list(map(asdict, self.differences)),
        }


def findings(section: Section) -> CompareFindings:
    context, forms = section.context, list(section.claimed(LossForm))
    demand(len(forms) == 1, "the result of 'compare' rests on exactly one claim about the form of the loss")
    return CompareFindings(
        **about_system(context),
        domain=write_domain(context),
        typed_loss=write_formula(forms[0].form, context),
        factor=write_formula(forms[0].factor, context),
        constant=write_formula(forms[0].constant, context),
    )


def result(section: Section) -> dict[str, object]:
    return findings(section).to_json()
