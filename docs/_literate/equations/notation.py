"""Read displayed LaTeX into chains of related sides, and each side into a tree."""

import re
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

from lark import Lark, Transformer, Tree, UnexpectedInput


class EquationError(Exception):
    """An equation that is false or cannot be read. `row` is its line in the LaTeX, from 0."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class Symbol(NamedTuple):
    """A name as Python would spell it (`y_hat`, or `bold y_hat`), with indices such as i and j."""

    name: str
    indices: tuple[str, ...] = ()


class Side(NamedTuple):
    """An expression, and the relation that ties it to the one before ("" for the first)."""

    relation: str
    text: str
    tree: Any
    row: int


Chain = list[Side]

ARROW, IFF = r"\leftarrow", r"\iff"
BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
GREEK = "alpha|beta|gamma|delta|varepsilon|epsilon|eta|theta|kappa|lambda|mu|rho|sigma|tau|ell"
RELATION = r"[=<>]|\\(?:approx|leq?|geq?|leftarrow|iff)(?![a-zA-Z])"
SEPARATOR = r"\\\\|[,;]|\\qquad|\\text\{\s*(?:and|so)\s*\}"
LAYOUT = (
    r"\\(?:begin|end)\{(?:aligned|gathered)\}"
    r"|&&\s*\(?\\text.*?(?=\\\\|\\end\{aligned|\Z)"  # a row's reason
    r"|\\\\(?:\[\w+\])?\s*&\s*(?:\\q?quad)?(?=\s*\+)|(?<=\\\\)\[\w+\]"  # a long side, wrapped
    r"|(?<=\d)(?:,|\{,\}|\\,)(?=\d{3}(?!\d))|\.\s*(?=\\end\{aligned|\Z)"
)
LETTER = r"(?:\{\s*⟨?([\w ]+?)⟩?\s*\}|⟨([\w ]+)⟩|(\w))"
# Applied in order. Every name longer than one letter ends up between ⟨ and ⟩.
SPELLINGS = [
    (r"(?<!\\)\\[,;:! $]|~|\\(left|right|[bB]igg?[lr]?|quad|displaystyle)(?![a-zA-Z])", " "),
    (rf"\\underbrace{BRACED}\s*_{BRACED}", r"{\1}"),
    (r"\\textcolor\{[^{}]*\}|\\boxed", ""),
    (r"(?<![_^{\s])\s*\\text\{ [a-zA-Z ]+\}\s*$", ""),  # a unit
    (r"−", "-"),
    (r"\\mathrm\{d\}", " d"),
    (r"\\(cdot|times|ast|star)(?![a-zA-Z])", "*"),
    (r"\^\s*(\\top|\{\\top\})", "ᵀ"),
    (r"\\[td]frac", r"\\frac"),
    (r"\\frac\s*(\w)\s*(\w)", r"\\frac{\1}{\2}"),
    (r"(\^|\\sqrt)\s*([a-zA-Z0-9*])", r"\1{\2}"),
    (r"\\(?:mathrm|operatorname|text)\{(\w+)\}", r"⟨\1⟩"),
    (rf"\\({GREEK}|max|min|ln|exp|det)(?![a-zA-Z])", r"⟨\1⟩"),
    (r"⟨lambda⟩", "⟨lam⟩"),
    (r"⟨varepsilon⟩", "⟨epsilon⟩"),
    (rf"\\(?:mathbf|boldsymbol)\s*{LETTER}", r"⟨bold \1\2\3⟩"),
    (rf"\\(hat|bar|tilde)\s*{LETTER}", r"⟨\2\3\4_\1⟩"),
    (rf"\\Delta\s*{LETTER}", r"⟨\1\2\3_change⟩"),
    (r"\s+(?![\w ]*⟩)", ""),
    (r"R(_\w)?\^\{2\}", r"⟨R2⟩\1"),
    (r"\\partial|(?<![a-z\\])d(?![\w ]*⟩)", "∂"),
]


def read(latex: str) -> list[Chain]:
    """Split the LaTeX into its statements. One that opens with a relation continues the last."""
    latex = re.sub(LAYOUT, lambda found: "\n" * found[0].count("\n"), latex, flags=re.S)
    chains: list[Chain] = []
    for before, text, row in _pieces(latex):
        is_relation = bool(re.fullmatch(RELATION, before))
        if not is_relation and not text:
            continue
        if is_relation and not chains:
            raise EquationError(f"Nothing comes before {before}", row)
        if not is_relation:
            chains.append([])
        try:
            chains[-1].append(Side(before if is_relation else "", text, parse(text), row))
        except UnexpectedInput as error:
            near = _respell(text)[error.pos_in_stream :][:20]
            raise EquationError(f"Unknown notation in `{text}`, near `{near}`", row) from None
    for chain in chains:
        if len(chain) == 1:
            raise EquationError(f"`{chain[0].text}` is not related to anything", chain[0].row)
    return chains


def _pieces(latex: str) -> list[tuple[str, str, int]]:
    """Cut at relations and separators outside brackets: what came before, the text, its row."""
    brackets = r"(?P<open>[{(\[]|\\begin)|(?P<close>[})\]]|\\end)"
    pieces, depth, start, before = [], 0, 0, ""
    for found in re.finditer(rf"(?P<cut>{RELATION}|{SEPARATOR}|\Z)|{brackets}|\\.", latex):
        depth += bool(found["open"]) - bool(found["close"])
        if found["cut"] is not None and (depth == 0 or not found[0]):
            text = re.sub(r"^(\s|&|\\quad|\\[,; ])+", "", latex[start : found.start()])
            row = latex.count("\n", 0, found.start() - len(text))
            pieces.append((before, text.rstrip("& \n"), row))
            start, before = found.end(), found[0]
    return pieces


@cache
def parse(text: str) -> Any:
    """The tree of one expression."""
    return _PARSER.parse(_respell(_without_dots(text)))


def _without_dots(text: str) -> str:
    """Write a_1 + a_2 + ... + a_n as a sum, if its terms do follow the last one's pattern."""
    found = re.search(r"([^+]*[_{\w]1.*?)\+\s*\\[cl]?dots\s*\+([^+]+)", text)
    last = r"(?:(?<=_)|(?<=_\{)|(?<=_\{i))([np])"
    if not found or not (end := re.search(last, found[2])):
        return text
    terms = [term.strip() for term in found[1].split("+")]
    if terms != [re.sub(last, str(k + 1), found[2]).strip() for k in range(len(terms))]:
        return text
    total = rf"{{\sum_{{k=1}}^{{{end[1]}}} {re.sub(last, 'k', found[2])}}}"
    return text.replace(found[0], total)


def _respell(text: str) -> str:
    for bar, name in ((r"\\\|", "Vert"), (r"\|", "vert")):
        first, *rest = re.split(bar, text)
        text = first + "".join(map("\\{}{}".format, cycle((f"l{name} ", f"r{name} ")), rest))
    for pattern, replacement in SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def indices_in(subscript: str) -> tuple[str, ...]:
    """The indices of `_{ij}` or `_1`; none for a label such as `_A` or `_0`."""
    text = re.sub(r"[_{},]", "", subscript)
    return tuple(text) if re.fullmatch(r"[ijknpm1-9]{1,2}", text) else ()


def symbols_in(tree: Any) -> list[Symbol]:
    """Every symbol written in the tree."""
    return list(Tree("", [tree]).scan_values(lambda leaf: isinstance(leaf, Symbol)))


class _Symbols(Transformer):
    def symbol(self, parts: list[Any]) -> Symbol:
        name, indices = parts[0].strip("⟨⟩"), tuple[str, ...]()
        if isinstance(parts[-1], Symbol):
            return Symbol(f"{name}_{parts[-1].name.removeprefix('bold ')}", parts[-1].indices)
        for part in parts[1:]:
            label = re.sub(r"[_^{}()⟨⟩]", "", part).replace(",", "_")
            if indices_in(part):
                indices = indices_in(part)
            elif label != "t":  # step t is now, so w_t is w
                words = {"*": "star", "'": "prime", "t+1": "next", "t-1": "last"}
                name += "_" + words.get(label, label)
        return Symbol(name, indices)


_PARSER = Lark.open("grammar.lark", rel_to=__file__, parser="lalr", transformer=_Symbols())
