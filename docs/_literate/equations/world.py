"""One random setting of the book's symbols, in which every expression has a value."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from lark import Tree

from . import algebra
from .algebra import Value, from_python
from .notation import EquationError, Symbol, indices_in, parse, symbols_in

# No two sizes agree, so a missing transpose or a wrong limit cannot go unnoticed.
SIZES = {"n": 7, "p": 3, "m": 4}
SIGNED = {"x", "y", "w", "b", "a", "c", "h", "u", "v", "z", "theta", "mu", "delta", "epsilon"}
POSITIVE = {"alpha", "beta", "gamma", "eta", "lam", "sigma", "kappa", "s"}
PER_ROW = {"x", "y", "z", "a", "u", "epsilon"}
PARAMETERS = ("w", "bold w", "theta", "bold theta", "b")
FUNCTIONS = {
    "lam_max": lambda matrix: np.linalg.eigvalsh(matrix)[-1],
    "lam_min": lambda matrix: np.linalg.eigvalsh(matrix)[0],
    "max": max,
    "min": min,
    "ln": np.log,
    "exp": np.exp,
    "det": np.linalg.det,
    "tr": np.trace,
    "sign": np.sign,
}

Key = tuple[str, int]  # a name, and how many indices it takes
Indices = dict[str, int]


class Definition(NamedTuple):
    """What a symbol means: `forms` holds its formula, then any others shown equal to it."""

    indices: tuple[str, ...]
    arguments: tuple[Symbol, ...]
    forms: tuple[Any, ...]


def bold(name: str, indices: int = 1) -> str:
    """The vector or matrix whose entries are written with this name."""
    name = name.removeprefix("bold ")
    return name[0].upper() + name[1:] if indices == 2 else f"bold {name}"


@dataclass
class World:
    """Values come from `fixed`, else from a definition, else from the seed."""

    seed: int
    definitions: dict[Key, Definition]
    fixed: dict[str, Value] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)  # every name that evaluation has needed
    known: dict[Any, Value] = field(default_factory=dict)

    def having(self, values: dict[str, Value]) -> "World":
        return replace(self, fixed=self.fixed | values, known={})

    def size(self, index: str) -> int:
        return int(self.lookup("n" if index == "i" else "p"))

    def value(self, tree: Any, at: Indices | None = None) -> Value:
        """Evaluate the tree. An index that nothing binds takes a position from the seed."""
        if at is None:
            at = {"i": self.seed + 1, "j": self.seed, "k": self.seed // 2}
            at = {index: position % self.size(index) + 1 for index, position in at.items()}
        if not isinstance(tree, Symbol):
            return getattr(self, f"_{tree.data}")(at, *tree.children)
        if tree.name in at:
            return float(at[tree.name])
        return self.lookup(tree.name, self._positions(tree.indices, at))

    def needs(self, tree: Any, at: Indices | None = None) -> set[str]:
        """The names that the tree's value rests on."""
        fresh = replace(self, seen=set(), known={})
        fresh.value(tree, at)
        return fresh.seen

    # Symbols

    def lookup(self, name: str, positions: tuple[int, ...] = ()) -> Value:
        if (name, positions) not in self.known:
            self.known[name, positions] = (
                self._indexed(name, positions) if positions else self._whole(name)
            )
        return self.known[name, positions]

    def _whole(self, name: str) -> Value:
        self.seen.add(name)
        plain = name.removeprefix("bold ")
        if name in self.fixed:
            return self.fixed[name]
        if (name, 0) in self.definitions:
            return self._defined(name, ())
        if name != plain and (entries := self.definitions.get((plain, 1))):
            return self._stacked(plain, entries.indices[0])
        if name != plain and self._is_per_point(plain):
            return self._stacked(plain, "i")
        if name.endswith(("_A", "_B")):
            return self._chunk(name[-1]).lookup(name[:-2])
        if self._arguments(name.removesuffix("_prime")):
            return self._call({}, Symbol(name), *self._arguments(name.removesuffix("_prime")))
        return self._drawn(name)

    def _indexed(self, name: str, positions: tuple[int, ...]) -> Value:
        whole = bold(name, len(positions) + name.startswith("bold "))
        if whole not in self.fixed and (name, len(positions)) in self.definitions:
            return self._defined(name, positions)
        if whole not in self.fixed and len(positions) == 1 and self._is_per_point(name):
            point = {letter: self.lookup(letter, positions) for letter in "xy"}
            return self.having(point).lookup(name)
        is_matrix = name[0].isupper() and (name, 0) in self.definitions
        return algebra.entry(self.lookup(name if is_matrix else whole), positions)

    def _is_per_point(self, name: str) -> bool:
        """Whether it is defined for one point alone, as u = wx + b − y is. Then u_i follows."""
        if (name, 0) not in self.definitions or (bold(name), 0) in self.definitions:
            return False
        return bool({"x", "y"} & self.needs(Symbol(name)))

    def _defined(self, name: str, positions: tuple[int, ...]) -> Value:
        self.seen.add(name)
        indices, _, forms = self.definitions[name, len(positions)]
        # To differentiate J by u, use a form of J that is written with u.
        held = {key for key, _ in self.definitions if {key, bold(key)} & self.fixed.keys()}
        usable = (form for form in forms if held & {symbol.name for symbol in symbols_in(form)})
        form = next(usable, forms[0]) if held else forms[0]
        return self.value(form, dict(zip(indices, positions, strict=True)))

    def _stacked(self, name: str, index: str) -> Value:
        return from_python([self.lookup(name, (k + 1,)) for k in range(self.size(index))])

    def _rows(self, chunk: str) -> range:
        m, n = int(self.lookup("m")), self.size("i")
        return range(m) if chunk == "A" else range(m, n)

    def _chunk(self, chunk: str) -> "World":
        rows = self._rows(chunk)
        data = {name: self.lookup(name)[rows] for name in ("bold x", "bold y", "X")}
        return self.having(data | {"n": len(rows)})

    def _drawn(self, name: str) -> Value:
        constants = SIZES | {"I": np.eye(1), "bold 0": 0.0, "t": self.seed % 4 + 2}
        if name in constants:
            return constants[name]
        if name == "bold 1":
            return np.ones((self.size("i"), 1))
        letter = re.sub(r"^bold |_(0|old|last)$", "", name)
        if letter not in SIGNED | POSITIVE | {"X"}:
            raise EquationError(f"The symbol `{name}` has not been defined")
        shape: tuple[int, ...] = ()
        if letter == "X" or name.startswith("bold "):
            rows = self.size("i" if letter in PER_ROW | {"X"} else "j")
            shape = (rows, self.size("j") if letter == "X" else 1)
        random = np.random.default_rng([self.seed, *name.encode()])
        signs = 1 if letter in POSITIVE else random.choice([-1, 1], shape)
        return from_python(signs * random.uniform(0.3, 2.5, shape))

    def _positions(self, indices: tuple[str, ...], at: Indices) -> tuple[int, ...]:
        return tuple(at.get(index) or int(self.value(parse(index), at)) for index in indices)

    def _arguments(self, name: str) -> tuple[Symbol, ...]:
        definitions = (found for key, found in self.definitions.items() if key[0] == name)
        return next((definition.arguments for definition in definitions), ())

    # One method for each rule of the grammar

    def _number(self, at: Indices, digits: str) -> Value:
        return float(digits)

    def _group(self, at: Indices, *items: Any) -> Value:
        values = [self.value(item, at) for item in items]
        return values[0] if len(values) == 1 else np.vstack(values)

    def _add(self, at: Indices, left: Any, right: Any, sign: int = 1) -> Value:
        a, b = self.value(left, at), sign * self.value(right, at)
        if right == Symbol("b") and np.shape(a) == (self.size("i"), 1):
            return a + b  # Xw + b, the one broadcast that the book writes
        return np.add(*algebra.aligned(a, b))

    def _subtract(self, at: Indices, left: Any, right: Any) -> Value:
        return self._add(at, left, right, -1)

    def _negate(self, at: Indices, tree: Any) -> Value:
        return -self.value(tree, at)

    def _product(self, at: Indices, *factors: Any) -> Value:
        joined = [factors[0]]
        for factor in factors[1:]:
            call = self._as_call(joined[-1], factor)
            joined[-1:] = [call] if call else [joined[-1], factor]
        return reduce(algebra.multiply, [self.value(factor, at) for factor in joined])

    def _as_call(self, head: Any, tail: Any) -> Tree | None:
        """f(x)^2 is the square of a call, while w(x)^2 is a product."""
        if not isinstance(head, Symbol) or isinstance(tail, Symbol):
            return None
        if tail.data in ("power", "transpose", "element"):
            call = self._as_call(head, tail.children[0])
            return call and Tree(tail.data, [call, *tail.children[1:]])
        name = head.name.replace("_prime", "")
        is_function = name in FUNCTIONS or self._arguments(name)
        if tail.data == "group" and (is_function or len(tail.children) > 1):
            return Tree("call", [head, *tail.children])
        return None

    def _call(self, at: Indices, function: Symbol, *arguments: Any) -> Value:
        values = [self.value(argument, at) for argument in arguments]
        if function.name in FUNCTIONS:
            return FUNCTIONS[function.name](*values)  # type: ignore
        name = function.name.replace("_prime", "")
        weights = Symbol("bold w" if np.ndim(values[0]) else "w")
        names = self._arguments(name) or (weights, Symbol("b"))
        if len(names) != len(values):
            raise EquationError(f"`{name}` takes {len(names)} arguments, not {len(values)}")
        world = self.having({symbol.name: v for symbol, v in zip(names, values, strict=True)})
        by = [names[0]] * function.name.count("_prime")
        return world._differentiate(at, function._replace(name=name), by)

    def _divide(self, at: Indices, top: Any, bottom: Any) -> Value:
        return self.value(top, at) / float(self.value(bottom, at))

    def _power(self, at: Indices, base: Any, exponent: Any) -> Value:
        return algebra.power(self.value(base, at), self.value(exponent, at))

    def _root(self, at: Indices, tree: Any) -> Value:
        return algebra.power(self.value(tree, at), 0.5)

    def _transpose(self, at: Indices, tree: Any) -> Value:
        return np.transpose(self.value(tree, at))

    def _element(self, at: Indices, tree: Any, subscript: str) -> Value:
        return algebra.entry(self.value(tree, at), self._positions(indices_in(subscript), at))

    def _absolute(self, at: Indices, tree: Any) -> Value:
        return abs(float(self.value(tree, at)))

    def _norm(self, at: Indices, tree: Any) -> Value:
        return np.linalg.norm(self.value(tree, at))

    def _matrix(self, at: Indices, *rows: Tree) -> Value:
        cells = [[np.atleast_2d(self.value(cell, at)) for cell in row.children] for row in rows]
        return np.block(cells)

    def _total(self, at: Indices, subscript: str, last: Any, term: Any) -> Value:
        index, start = subscript.strip("_{}")[0], subscript.strip("_{}")[1:]
        if start.startswith(r"\in"):
            rows = self._rows(start[-1])
        else:
            first = int(self.value(parse(start[1:]), at)) if start else 1
            rows = range(first - 1, int(self.value(last, at)) if last else self.size(index))
        return sum(self.value(term, at | {index: row + 1}) for row in rows)

    def _limit(self, at: Indices, symbol: Symbol, tree: Any) -> Value:
        return algebra.limit(lambda h: self.having({symbol.name: h}).value(tree, at))

    def _leibniz(self, at: Indices, order: Any, tree: Any, by: Tree) -> Value:
        if len(_variables(by)) != _order(order):
            raise EquationError("The derivative's order differs above and below the line")
        return self._derivative(at, by, tree)

    def _derivative(self, at: Indices, by: Tree, tree: Any) -> Value:
        return self._differentiate(at, tree, _variables(by))

    def _gradient(self, at: Indices, by: Symbol | None, tree: Any) -> Value:
        needed = self.needs(tree, at)
        variables = [by] if by else [Symbol(name) for name in PARAMETERS if name in needed]
        return from_python(np.vstack([self._differentiate(at, tree, [v]) for v in variables]))

    def _differentiate(self, at: Indices, tree: Any, by: list[Symbol]) -> Value:
        if not by:
            return self.value(tree, at)
        symbol, *rest = by

        def moved(value: Value) -> Value:
            name = symbol.name
            if symbol.indices:
                name, moved_entry = bold(name), value
                value = self.lookup(name).copy()
                value[self._positions(symbol.indices, at)[0] - 1] = moved_entry
            return self.having({name: value})._differentiate(at, tree, rest)

        return algebra.derivative(moved, self.value(symbol, at))


def _variables(by: Tree) -> list[Any]:
    pairs = zip(by.children[::2], by.children[1::2], strict=True)
    return [symbol for symbol, order in pairs for _ in range(_order(order))]


def _order(exponent: Any) -> int:
    if exponent not in (None, parse("2")):
        raise EquationError("Only first and second derivatives are known")
    return 2 if exponent else 1
