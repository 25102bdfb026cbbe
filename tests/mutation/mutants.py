"""The functions of a source file, and their mutants: mutmut's, and the faults that matter most in a checker."""

import ast
import hashlib
from dataclasses import dataclass

import libcst as cst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.mutators import mutation_operators

ATOMS = {"gt": ["ge"], "ge": ["gt"], "lt": ["le"], "le": ["lt"], "eq": ["ge", "le"]}
OPPOSITES = {"all": "any", "min": "max", "floor": "ceil", "low": "high"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


@dataclass(frozen=True)
class Function:
    path: str
    owner: str  # its class, or nothing
    name: str
    first_line: int
    text: str  # one statement on each line, without decorators, annotations or docstring

    def __str__(self):
        return f"{self.path}:{self.first_line} {self.owner}{'.' if self.owner else ''}{self.name}"

    @property
    def code(self):
        """What stays the same when the function is moved or renamed."""
        return self.text.partition("(")[2]


@dataclass(frozen=True)
class Mutant:
    function: Function
    line: int  # in the function's text
    text: str

    @property
    def key(self):
        return hashlib.sha256(f"{self.function.owner}\n{self.function.text}\n{self.text}".encode()).hexdigest()[:20]


class Bare(ast.NodeTransformer):
    def visit_FunctionDef(self, node):
        node.returns = None
        if ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
        return self.generic_visit(node)

    def visit_AnnAssign(self, node):
        return ast.Assign([node.target], node.value, lineno=node.lineno) if node.value else ast.Pass()

    def visit_arg(self, node):
        return ast.arg(node.arg)


def functions(path, source):
    module = ast.parse(source)
    for scope in (module, *(node for node in module.body if isinstance(node, ast.ClassDef))):
        for node in scope.body:
            if isinstance(node, ast.FunctionDef):
                first_line = min(each.lineno for each in (node, *node.decorator_list))
                node.decorator_list = []
                yield Function(path, getattr(scope, "name", ""), node.name, first_line, ast.unparse(Bare().visit(node)))


def weakenings(node):
    """A call is deleted, one of two conditions is dropped, a hypothesis is weakened, or a name becomes its opposite."""
    if isinstance(node, cst.Expr) and isinstance(node.value, cst.Call):
        yield cst.Pass()
    if isinstance(node, cst.BooleanOperation):
        for side in (node.left, node.right):
            yield side.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    if isinstance(node, cst.Call) and isinstance(node.func, cst.Name):
        for other in ATOMS.get(node.func.value, []):
            yield node.with_changes(func=cst.parse_expression(f"_atoms.{other}"))
        if node.func.value in OPPOSITES:
            yield node.with_changes(func=cst.Name(OPPOSITES[node.func.value]))
    if isinstance(node, cst.Attribute) and node.attr.value in OPPOSITES:
        yield node.with_changes(attr=cst.Name(OPPOSITES[node.attr.value]))


def replacements(node):
    for kind, name, operator in mutation_operators:
        if isinstance(node, kind) and name not in ("string.lower", "string.upper"):
            yield from operator(node)
    yield from weakenings(node)


def mutants(function):
    wrapper = MetadataWrapper(cst.parse_module(function.text), unsafe_skip_copy=True)
    lines = [f"{line}\n" for line in function.text.split("\n")]
    seen = {function.text}
    for node, place in wrapper.resolve(WhitespaceInclusivePositionProvider).items():
        for other in replacements(node):
            if isinstance(node, cst.Match):  # its text depends on its indentation
                text = wrapper.module.deep_replace(node, other).code
            else:
                before = [*lines[: place.start.line - 1], lines[place.start.line - 1][: place.start.column]]
                after = [lines[place.end.line - 1][place.end.column :], *lines[place.end.line :]]
                text = "".join([*before, wrapper.module.code_for_node(other), *after]).rstrip()
            if text not in seen:
                seen.add(text)
                yield Mutant(function, place.start.line, text)


def without_message(call, name):
    # A reason that has a name is more than a message: other code may compare with it.
    if name == "demand" and not isinstance(call.args[-1], ast.Name):
        call.args = call.args[:1]
    elif name in ("Refusal", "Unfinished", "InputError", "TypeError"):
        call.args = []
    elif name in ("add_argument", "_Parser"):
        call.keywords = [word for word in call.keywords if word.arg not in ("help", "metavar", "description", "prog")]


def without_price(call, name):
    if name in ("spend", "make_room") or name.startswith("pay_for_"):
        call.args = []


def without_strict(call, name):
    if name == "zip":
        call.keywords = []


HARMLESS = {"a message": without_message, "a price": without_price, "zip's strict": without_strict}


def blinded(text, blind):
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            blind(node, getattr(node.func, "id", getattr(node.func, "attr", "")))
    return ast.dump(tree)


def harmless_kinds(function, its_mutants):
    """For each mutant, the harmless kind of which it is, or None."""
    whole = ast.dump(ast.parse(function.text))
    views = {kind: view for kind, blind in HARMLESS.items() if (view := blinded(function.text, blind)) != whole}
    for mutant in its_mutants:
        yield next((kind for kind, view in views.items() if blinded(mutant.text, HARMLESS[kind]) == view), None)
