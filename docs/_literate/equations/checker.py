"""What an equation claims, given its directive and the chapter's definitions so far."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Tree

from . import code, relations
from .notation import ARROW, IFF, Chain, EquationError, Side, Symbol, parse, read, symbols_in
from .world import Definition, Key, World, bold

Definitions = dict[Key, Definition]

TRIALS, INEQUALITY_TRIALS = 3, 60
# A formula for the data or the parameters lasts one equation, so that they stay random.
ALWAYS_FREE = {"x", "y", "w", "b", "X", "bold x", "bold y", "bold w"}
# f and g stand for any function, so they have no symmetry that a false rule could hide behind.
PRELUDE = r"""
    f(x) = \sqrt{2 + x + x^2} + x^3 / 7, g(x) = \exp(x / 3) + x^2 / 5,
    \bar x = \frac1n \sum_i x_i, \bar y = \frac1n \sum_i y_i,
    \bar x_j = \frac1n \sum_i x_{ij},
    \lambda_{\max} = \lambda_{\max}(H), \lambda_{\min} = \lambda_{\min}(H)
"""


class Verdict(NamedTuple):
    """How an equation fared: the relations verified, the function matched, or why neither."""

    checked: bool
    steps: int
    function: str | None
    reason: str


class Checker:
    """Checks one chapter's equations in order, remembering their definitions."""

    def __init__(self) -> None:
        self._definitions: Definitions = {}
        self._awaiting: dict[tuple[Key, int], Any] = {}  # formulas, by symbol and equation
        self._confirmed: set[int] = set()
        self._count = 0
        for chain in read(PRELUDE):
            _define(self._definitions, chain)

    def confirmed(self) -> set[int]:
        """The bare definitions that a later verified equation rests on.

        Each is the number of its call to `check`, counting from 0.
        """
        return self._confirmed - {number for _, number in self._awaiting}

    def check(self, latex: str, directive: str, namespace: dict[str, Any]) -> Verdict:
        """Verify one displayed equation.

        Raises:
            EquationError: If it is false, or uses notation or a symbol that is not known.
        """
        self._count += 1
        if excuse := re.fullmatch(r"\s*unchecked:\s*(\S.*?)\s*", directive, re.S):
            return Verdict(False, 0, None, excuse[1])
        clauses, chains = _clauses(directive), read(latex)
        if not chains:
            raise EquationError("The equation is empty")
        definitions = dict(self._definitions)
        claims = [_claim(chain, clauses, definitions) for chain in chains]
        verify = partial(_verify, chains, claims, clauses, namespace)
        seen = verify(definitions)
        steps = sum(len(claim) - 1 for claim in claims) + len(chains) * ("matches" in clauses)
        if steps:
            self._confirm(seen, definitions, verify)
        self._remember(chains, clauses, definitions, is_bare=not steps)
        if not steps:
            return Verdict(False, 0, None, "a definition")
        return Verdict(True, steps, code.function_in(clauses.get("matches", "")), "")

    def _confirm(self, seen: set[str], definitions: Definitions, verify: Callable) -> None:
        """A bare definition is confirmed by an equation that would fail if it were doubled."""
        for (key, number), formula in list(self._awaiting.items()):
            if key[0] in seen and key in definitions and definitions[key].forms[0] is formula:
                doubled = definitions[key]._replace(forms=(Tree("add", [formula, formula]),))
                try:
                    verify(definitions | {key: doubled})
                except EquationError:
                    del self._awaiting[key, number]
                    self._confirmed.add(number)

    def _remember(
        self, chains: list[Chain], clauses: dict[str, str], definitions: Definitions, is_bare: bool
    ) -> None:
        for key, definition in definitions.items():
            if is_bare and definition is not self._definitions.get(key):
                self._awaiting[key, self._count - 1] = definition.forms[0]
        if not clauses.keys() & {"given", "where"}:
            for chain in chains:
                _add_forms(definitions, chain)
        self._definitions = {k: v for k, v in definitions.items() if k[0] not in ALWAYS_FREE}


def _clauses(directive: str) -> dict[str, str]:
    stray, *parts = re.split(r"(?:^|\s)(matches|defines|given|where)(?=\s|$)", directive.strip())
    clauses = {word: text.strip() for word, text in zip(parts[::2], parts[1::2], strict=True)}
    if stray or any(bool(text) == (word == "defines") for word, text in clauses.items()):
        raise EquationError(
            f"Unknown directive `{directive}`: use `matches PYTHON`, `defines`, `given LATEX`, "
            "`where NAME=PYTHON` or `unchecked: REASON`"
        )
    return clauses


def _head(tree: Any) -> tuple[Symbol, tuple[Symbol, ...]] | None:
    """The symbol and arguments of a left side that can be defined: u, u_i, J(w, b) or s^2."""
    match tree:
        case Symbol() if set(tree.indices) <= {*"ijk"}:
            return tree, ()
        case Tree(data="power", children=[Symbol() as symbol, two]) if two == parse("2"):
            return symbol, ()
        case Tree(data="product", children=[Symbol() as symbol, Tree(data="group") as group]):
            if all(isinstance(item, Symbol) and not item.indices for item in group.children):
                return symbol, tuple(symbols_in(group))
    return None


def _claim(chain: Chain, clauses: dict[str, str], definitions: Definitions) -> Chain:
    """Record what the chain defines, and return the part of it that is left to verify."""
    if chain[1].relation == ARROW:
        if "matches" not in clauses:
            raise EquationError("An update rule needs `matches`", chain[1].row)
        return chain[1:]
    is_defining = clauses.keys() & {"defines", "matches"}
    return chain[1:] if is_defining and _define(definitions, chain) else chain


def _define(definitions: Definitions, chain: Chain) -> bool:
    """Define the first side as the second, if it has the form of a definition."""
    head, formula = _head(chain[0].tree), chain[1].tree
    if not head or chain[1].relation != "=":
        return False
    (name, indices), arguments = head
    if name.endswith("_prime") and (name.replace("_prime", ""), 0) in definitions and arguments:
        return False  # f'(x) is a derivative, and has a value already
    if getattr(chain[0].tree, "data", "") == "power":
        formula = Tree("root", [formula])
    # A vector and its entries are one thing, so the newer definition replaces both.
    plain = name.removeprefix("bold ")
    if indices or name != plain:
        definitions.pop((bold(name), 0), None)
        definitions.pop((plain, 1), None)
    definitions[name, len(indices)] = Definition(indices, arguments, (formula,))
    return True


def _add_forms(definitions: Definitions, chain: Chain) -> None:
    """Keep the other formulas that the chain has shown to equal a defined symbol."""
    head = _head(chain[0].tree)
    if not head or getattr(chain[0].tree, "data", "") == "power":
        return
    key = head[0].name, len(head[0].indices)
    known = definitions.get(key)
    if not known or any(side.relation != "=" for side in chain[1:]):
        return
    if known.indices == head[0].indices and head[1] in ((), known.arguments):
        definitions[key] = known._replace(forms=(*known.forms, *(s.tree for s in chain[1:])))


def _verify(
    chains: list[Chain],
    claims: list[Chain],
    clauses: dict[str, str],
    namespace: dict[str, Any],
    definitions: Definitions,
) -> set[str]:
    """Try the claims in several random worlds, and return the names that they rest on."""
    fixed = code.chosen_values(clauses.get("where", ""), namespace)
    definitions = dict(definitions)
    conditions = [
        pair
        for chain in read(clauses.get("given", ""))
        for pair in pairwise(chain[1:] if _define(definitions, chain) else chain)
    ]
    is_ordering = any(s.relation not in ("", "=", r"\approx", ARROW) for c in chains for s in c)
    seen: set[str] = set()
    for seed in range(INEQUALITY_TRIALS if is_ordering and not fixed else TRIALS):
        free = World(seed, definitions, fixed, seen)
        world = relations.satisfying(free, conditions) if conditions else free
        for claim in claims:
            relations.evaluate(world, claim[0])
            _require_chain(world, claim, free)
        if "matches" in clauses:
            code.require_match(world, chains, clauses["matches"], namespace)
    return seen


def _require_chain(world: World, chain: Chain, free: World) -> None:
    steps = list(pairwise(chain))
    if all(side.relation != IFF for side in chain):
        for left, right in steps:
            relations.require(world, left, right, free)
        return
    truth, earlier = True, None
    for left, right in [*steps, (chain[-1], Side(IFF, "", None, 0))]:
        if right.relation not in (IFF, *relations.ORDERS, r"\leq", r"\geq"):
            raise EquationError("Only inequalities can be joined by \\iff", right.row)
        if right.relation != IFF:
            truth = truth and relations.holds(world, left, right)[0]
        elif earlier in (None, truth):
            truth, earlier = True, truth
        else:
            message = f"The inequality ending `{left.text}` is {truth}, the one before {earlier}"
            raise EquationError(message, left.row)
