"""Settings and claims as data, in the canonical form of docs/format.md. No wording enters it."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from fractions import Fraction

from .atoms import Atom
from .context import Context, Region
from .poly import Poly
from .section import Derived
from .syntax import write_atom, write_number, write_poly
from .system import System

# "is" gives a record's kind, and "if" a claim's case. Both are keywords, so no field of a fact has their name.
Record = dict[str, object]


def canonical(value: object) -> object:
    """The JSON form of anything that a fact may hold."""
    match value:
        case None | bool() | int() | str():
            return value
        case Fraction():
            return write_number(value)
        case Poly():
            return write_poly(value)
        case Atom():
            return write_atom(value)
        case Region():
            return value.label
        case tuple() | list():
            return [canonical(member) for member in value]
        case Mapping():
            return {key: canonical(member) for key, member in value.items()}
    return _members(value)


def _members(value: object) -> Record:
    """A field that has its default is left out, so a kind of fact can gain one and its old records stay as they are."""
    if not is_dataclass(value):
        raise TypeError(f"a {type(value).__name__} has no canonical form")
    given = ((field, getattr(value, field.name)) for field in fields(value))
    return {field.name: canonical(held) for field, held in given if field.default is MISSING or held != field.default}


def system_record(system: System) -> Record:
    if system.model is not None:
        return {"is": "Model", "name": system.model.name, **{k: canonical(v) for k, v in system.model.given.items()}}
    variables, loss, invariants = map(canonical, (system.variables, system.loss, system.invariants))
    return {"is": "System", "variables": variables, "loss": loss, "invariants": invariants}


def _atom_set(atoms: tuple[Atom, ...]) -> list[str]:
    return sorted(set(map(write_atom, atoms)))


def setting_records(context: Context) -> list[Record]:
    unknowns: list[Record] = [{"is": "Unknown", "symbol": name} for name in context.unknowns]
    return [
        system_record(context.system),
        {"is": "Domain", "parameters": sorted(context.parameters), "atoms": _atom_set(context.domain)},
        {"is": "Leaf", "values": canonical(context.leaf)},
        *unknowns,
        *({"is": "Definition", **_members(definition)} for definition in context.definitions.values()),
        *({"is": "Set", **_members(region)} for region in context.regions.values()),
    ]


def claim_record(claim: Derived) -> Record:
    case = {"if": _atom_set(claim.case)} if claim.case else {}
    return {"is": claim.fact.format_name(), **case, **_members(claim.fact)}
