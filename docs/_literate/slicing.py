"""Work out which earlier statements a block needs, so that it runs wherever it is pasted."""

import ast
import symtable
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from .pieces import Fence

# Merely using one of these changes it.
STATEFUL = (np.random.Generator, np.random.RandomState, Iterator)


class Names(NamedTuple):
    read: set[str]
    bound: set[str]


class Statement(NamedTuple):
    fence: Fence
    source: str


class Slicer:
    """Follows names through a chapter's top-level statements."""

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.behind: dict[str, set[int]] = {}  # the statements that gave a name its value
        self.when_called: dict[str, set[str]] = {}  # the globals that a function will read
        self.needs: dict[Fence, set[int]] = {}

    def add(self, fence: Fence, namespace: dict[str, Any]) -> None:
        """Record a block that has just run."""
        self.needs[fence] = set()
        before = dict(self.behind), dict(self.when_called)
        for node, source in _statements(f"{fence.imports}\n{fence.code}"):
            read, bound = global_names(source)
            reached = self._through_calls(read - _loop_variables(node))
            needs = {len(self.statements)}.union(*(self.behind.get(n, ()) for n in reached))
            self.statements.append(Statement(fence, source))
            self.needs[fence] |= needs
            changed = _changed(node) & reached
            changed = {n for n in changed if not isinstance(namespace.get(n), ModuleType)}
            changed |= {name for name in reached if isinstance(namespace.get(name), STATEFUL)}
            self.behind |= dict.fromkeys(bound | changed, needs)
            self.when_called |= {n: read if callable(namespace.get(n)) else set() for n in bound}
        if "check" in fence.options:  # it ran on a copy of the namespace
            self.behind, self.when_called = before

    def earlier(self, fence: Fence, *related: Fence) -> list[Statement]:
        """The statements before a block that it, or the related blocks, rely on."""
        needed = set().union(*(self.needs[block] for block in (fence, *related)))
        statements = (self.statements[index] for index in sorted(needed))
        return [statement for statement in statements if statement.fence.line < fence.line]

    def _through_calls(self, names: set[str]) -> set[str]:
        reached = names.union(*(self.when_called.get(name, ()) for name in names))
        return names if reached == names else self._through_calls(reached)


def program(sources: Iterable[str]) -> str:
    """Statements laid out as a person would: imports first, and air around definitions."""
    imports: dict[str, None] = {}
    body = []
    for source in sources:
        if source.startswith(("import ", "from ")):
            imports[source] = None
        else:
            body.append(f"\n{source}\n" if source.startswith(("def ", "class ")) else source)
    return "\n".join([*imports, "", *body]).replace("\n\n\n", "\n\n").strip()


def global_names(source: str) -> Names:
    """The global names that some code reads, at any depth, and those that it binds."""
    tree = _AsGenerators().visit(ast.parse(source))
    top = symtable.symtable(ast.unparse(tree), "<statement>", "exec")
    bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    tables, read = [top], set()
    for table in tables:
        tables += table.get_children()
        symbols = (s for s in table.get_symbols() if table is top or s.is_global())
        read |= {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    updated = {_root(node.target) for node in ast.walk(tree) if isinstance(node, ast.AugAssign)}
    return Names(read | (updated & bound), bound)


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12, only a generator keeps its variable out of the module's symbol table."""

    def visit(self, node: ast.AST) -> ast.AST:
        match self.generic_visit(node):
            case ast.ListComp(item, loops) | ast.SetComp(item, loops):
                return ast.GeneratorExp(item, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value], ast.Load()), loops)
        return node


def one_name_each(node: ast.Import | ast.ImportFrom) -> dict[str, str]:
    """An import statement split up, by the name that each part binds."""
    prefix = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
    return {a.asname or a.name.split(".")[0]: f"{prefix} {ast.unparse(a)}" for a in node.names}


def _statements(code: str) -> Iterator[tuple[ast.stmt, str]]:
    lines = code.splitlines()
    for node in ast.parse(code).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((node, source) for source in one_name_each(node).values())
        else:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            yield node, "\n".join(lines[first - 1 : node.end_lineno])


def _loop_variables(node: ast.stmt) -> set[str]:
    """A loop sets these before it reads them, so their earlier values do not matter."""
    if not isinstance(node, ast.For):
        return set()
    read = global_names(ast.unparse(node.iter)).read
    fresh = {_root(name) for name in ast.walk(node.target)} - read
    for statement in node.body:
        names = global_names(ast.unparse(statement))
        read |= names.read
        if isinstance(statement, ast.Assign):
            fresh |= names.bound - read
    return fresh


def _changed(statement: ast.stmt) -> set[str]:
    """Objects changed in place: `a[0] = 1`, or a call made for its effect, `model.fit(X, y)`."""
    changed = set()
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                changed.add(_root(node))
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                changed.add(_root(method))
    return changed


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
