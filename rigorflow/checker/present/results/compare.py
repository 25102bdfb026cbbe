"""The result of `compare`, rebuilt from the checked facts."""

from ...core.limits import demand
from ...core.rules import LossForm
from ...core.section import Section
from .formulas import about_system, write_domain, write_formula


def result(section: Section) -> dict[str, object]:
    forms = list(section.claimed(LossForm))
    demand(len(forms) == 1, "the result of 'compare' rests on exactly one claim about the form of the loss")
    factor = write_formula(forms[0].factor, section.context)
    about = {**about_system(section.context), "domain": write_domain(section.context)}
    return {"status": "proved", **about, "factor": factor, "differences": []}
