"""Symbols and polynomials as text, and as LaTeX that plain pdflatex with amsmath sets."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from ..checker.core.context import LOOKALIKES
from ..checker.core.poly import Monomial, Poly
from ..checker.core.syntax import write_number, write_poly
from ..checker.core.wording import superscript
from ..models.coefficients import PolyFraction

Display = Mapping[str, str]  # other names under which to show symbols
Terms = Mapping[Monomial, PolyFraction]
# About as many letters as fit on a line of an article, beside a short left side.
LINE_LETTERS = 48


def _greek_name(letter: str) -> str:
    words = unicodedata.name(letter).split()
    name = words[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if "CAPITAL" in words else name


SPELLED_OUT = {_greek_name(letter): letter for letter in "ΓΔΘΛΞΠΣΦΨΩαβγδεζηθικλμνξπρστυφχψω"}
GREEK = (
    {letter: f"\\{name}" for name, letter in SPELLED_OUT.items()}
    | {"ε": r"\varepsilon", "φ": r"\varphi", "ς": r"\varsigma"}
    | {chr(letter): rf"\mathrm{{{chr(latin)}}}" for letter, latin in LOOKALIKES.items()}
)


def greek_display(names: Iterable[str]) -> dict[str, str]:
    """Show `kappa` as κ and `lambda1` as λ1, unless that is the name of another symbol."""
    taken, display = set(names), {}
    for name in taken:
        stem = name.rstrip("0123456789")
        if stem in SPELLED_OUT and (letter := name.replace(stem, SPELLED_OUT[stem])) not in taken:
            display[name] = letter
    return display


def latex_symbol(name: str) -> str:
    """An identifier, for math mode. Final digits are an index; an underscore stays an underscore."""
    stem = name if "_" in name else name.rstrip("0123456789")
    if len(stem) == 1 and stem != "_":
        body = GREEK.get(stem, stem)
    else:
        letters = (f"{{{GREEK[letter]}}}" if letter in GREEK else letter.replace("_", r"\_") for letter in stem)
        body = rf"\mathit{{{''.join(letters)}}}"
    return body if stem == name else f"{body}_{{{name[len(stem) :]}}}"


def latex_number(value: Fraction | int) -> str:
    numerator, _, denominator = write_number(value).lstrip("-").partition("/")
    sign = "-" if value < 0 else ""
    return sign + (rf"\frac{{{numerator}}}{{{denominator}}}" if denominator else numerator)


def _latex_monomial(monomial: Monomial, display: Display) -> str:
    factors = (latex_symbol(display.get(name, name)) + (f"^{{{k}}}" if k > 1 else "") for name, k in monomial)
    # Words need a space between them, or they would read as one.
    return (r"\," if any(len(display.get(name, name).rstrip("0123456789")) > 1 for name, _ in monomial) else " ").join(
        factors
    )


def _signed(terms: Iterable[tuple[bool, str]], minus: str = "-") -> list[str]:
    """Terms with their signs, ready to be joined by spaces."""
    parts = [f"{minus if negative else '+'} {text}" for negative, text in terms] or ["+ 0"]
    return [parts[0][2:] if parts[0][0] == "+" else minus + parts[0][2:], *parts[1:]]


def latex_terms(poly: Poly, display: Display | None = None) -> list[str]:
    """The terms of a polynomial with their signs; a line may break between any two."""

    def term(monomial: Monomial, size: Fraction) -> str:
        number = latex_number(size) if size != 1 or not monomial else ""
        return f"{number} {_latex_monomial(monomial, display or {})}".strip()

    return _signed((value < 0, term(monomial, abs(value))) for monomial, value in poly.ordered_terms())


def latex_poly(poly: Poly, display: Display | None = None) -> str:
    return " ".join(latex_terms(poly, display))


def _unsigned(quotient: PolyFraction) -> tuple[bool, Poly, Poly]:
    negative = bool(quotient.numerator) and quotient.numerator.ordered_terms()[0][1] < 0
    return negative, -quotient.numerator if negative else quotient.numerator, quotient.denominator


def latex_collected(terms: Terms, display: Display) -> list[str]:
    """Like `latex_terms`, for terms whose coefficients are quotients."""

    def term(monomial: Monomial, quotient: PolyFraction) -> tuple[bool, str]:
        negative, top, bottom = _unsigned(quotient)
        factor = latex_poly(top, display)
        if bottom.number() != 1:
            factor = rf"\frac{{{factor}}}{{{latex_poly(bottom, display)}}}"
        elif len(top.terms) > 1:
            factor = f"({factor})"
        elif top.number() == 1 and monomial:
            factor = ""
        return negative, r"\,".join(filter(None, [factor, _latex_monomial(monomial, display)]))

    return _signed(term(monomial, quotient) for monomial, quotient in terms.items())


def _width(term: str) -> float:
    """Roughly how many letters wide a term is set."""
    term = re.sub(r"\\(?:mathit|mathrm|,)", "", term)
    term = re.sub(r"[_^]\{([0-9]*)\}", lambda index: "x" * len(index[1]), term)
    term = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda parts: max(parts[1], parts[2], key=len), term)
    term = re.sub(r"\\([A-Za-z_])[a-z]*", r"\1", term)
    return len(re.sub("[{} ]", "", term)) + 1.4 * len(re.findall("[-+]", term)) + len(re.findall("[A-Zmw]", term)) / 2


def broken(terms: Sequence[str], letters: float = LINE_LETTERS) -> list[str]:
    """LaTeX terms, joined into lines of about so many letters."""
    lines: list[str] = []
    used = letters
    for term in terms:
        width = _width(term)
        if used + width > letters:
            lines.append("")
            used = 0
        lines[-1], used = f"{lines[-1]} {term}".strip(), used + width
    return lines


def latex_equations(equations: Iterable[tuple[str, Sequence[str]]]) -> str:
    """A display of left sides and the terms that they equal, broken so as to stay on the page."""
    rows = []
    for left, terms in equations:
        first, *others = broken(terms)
        rows += [f"{left} &= {first}", *(rf"&\quad {{}}{line}" for line in others)]
    return "{\\allowdisplaybreaks\n\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}}"


def write_monomial(monomial: Monomial) -> str:
    return "*".join(name if power == 1 else f"{name}^{power}" for name, power in monomial)


def write_quotient(quotient: PolyFraction) -> str:
    """In + - * / ^, as a loss file would have it."""
    top, bottom = write_poly(quotient.numerator), write_poly(quotient.denominator)
    if bottom == "1":
        return top
    return f"{f'({top})' if ' ' in top else top}/{f'({bottom})' if re.search('[ *]', bottom) else bottom}"


def typeset(formula: str) -> str:
    """A formula in + - * / ^, for the terminal."""
    raised = re.sub(r"\^([0-9]+)", lambda power: superscript(int(power[1])), formula)
    return raised.replace("*", "·").replace("-", "−")


def text_collected(terms: Terms) -> list[str]:
    """The terms with their signs, for the terminal. They can be pasted into a loss file."""

    def term(monomial: Monomial, quotient: PolyFraction) -> tuple[bool, str]:
        negative, top, bottom = _unsigned(quotient)
        factor = write_quotient(PolyFraction(top, bottom))
        factor = f"({factor})" if len(top.terms) > 1 and bottom.number() == 1 else factor
        if monomial:
            factor = write_monomial(monomial) if factor == "1" else f"{factor}*{write_monomial(monomial)}"
        return negative, typeset(factor)

    return _signed((term(monomial, quotient) for monomial, quotient in terms.items()), "−")
