"""Checking a whole certificate."""

from dataclasses import dataclass, field, replace
from importlib import import_module

from . import layers
from .allowance import allowance
from .limits import Refusal, demand
from .names import check_name
from .reader import Fields, as_integer, as_list, as_text, load_json, quoted
from .section import Section, check_section
from .step import Mapper
from .wording import plain

FORMAT = "rigorflow-certificate"
VERSION = 1


@dataclass(frozen=True)
class Verdict:
    """What an accepted certificate proves, and what that rests on."""

    name: str | None
    sections: tuple[Section, ...]
    statements: tuple[tuple[str, ...], ...]  # for each section
    theorems: tuple[str, ...]
    layers: tuple[str, ...]
    command: str | None
    result: dict[str, object] | None
    work: int = field(default=0, compare=False)  # the units that the check took


def _theorems(sections: list[Section]) -> tuple[str, ...]:
    names = {name for section in sections for step in section.steps for name in step.rule.theorems}
    models = [section.context.system.model for section in sections]
    return tuple(sorted(map(str, names.union(*(model.theorems for model in models if model)))))


def _verdict(fields: Fields, mapper: Mapper) -> Verdict:
    name = fields.optional("name", as_text)
    command = fields.optional("result", as_text)
    written = fields.take("sections", as_list)
    fields.finish()
    demand(bool(written), "the certificate claims nothing")

    used = {"core"}
    sections = []
    for number, value in enumerate(written):
        try:
            sections.append(check_section(value, used, mapper))
        except Refusal as refusal:
            raise Refusal(f"section {number}: {refusal}") from None
    statements = [[plain(sentence) for sentence in section.sentences()] for section in sections]
    if name is not None:
        check_name(name, statements)
    result = None
    if command is not None:
        demand(command in layers.RESULTS, f"no command {quoted(command)} has a result")
        demand(len(sections) == 1, "the result of a command rests on exactly one section")
        layers.load(f"{layers.RESULTS[command]}.rules", used)
        result = import_module(f"..present.results.{command}", __package__).result(sections[0])
    ordered = tuple(layer for layer in layers.LAYERS if layer in used)
    return Verdict(name, tuple(sections), tuple(map(tuple, statements)), _theorems(sections), ordered, command, result)


def check(data: bytes, mapper: Mapper = map, max_work: int | None = None) -> Verdict:
    """The verdict on the bytes of a certificate. Raises `Refusal`, with the reason, unless every step is valid.

    `max_work` is the referee's limit, in units of work. Past a limit on work or memory, the refusal is `Unfinished`.
    """
    fields = Fields(load_json(data))
    demand(fields.take("format", as_text) == FORMAT, "the file is not a rigorflow certificate")
    version = fields.take("version", as_integer)
    demand(version == VERSION, f"this checker reads format version {VERSION}, not {version}")
    with allowance(data, fields.optional("work", as_integer), max_work) as meter:
        verdict = _verdict(fields, mapper)
    return replace(verdict, work=meter.work - meter.left)
