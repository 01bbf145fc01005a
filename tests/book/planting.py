"""Plant errors in a chapter, to see whether its checks notice.

`python -m tests.book.planting docs/cost.md` tries a sample of each kind and lists the misses.
"""

import argparse
import ast
import random
import re
import shutil
import signal
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sybil.example import SybilFailure

from _literate import listings, results
from _literate.chapter import Chapter
from _literate.pieces import BLOCK, Equation, Fence, split

LIBRARY = Path(__file__).parents[2] / "linreg"
# What is not mathematics: words, computed numbers, subscripts, and a sum's limits.
NOT_MATHEMATICS = re.compile(r"\\text\w*\{[^}]*\}|\{\{ .*? \}\}|_\{[^}]*\}|_\w")
OTHER = {"+": "-", "-": "+", "*": "/", "/": "*", "**": "*", "@": "*", "//": "*", "%": "*"}
OTHER |= {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Plant(NamedTuple):
    path: Path
    start: int
    end: int
    new: str

    def text(self):
        old = self.path.read_text(encoding="utf-8")
        return old[: self.start] + self.new + old[self.end :]

    def __str__(self):
        row = self.text().count("\n", 0, self.start)
        return f"{self.path.name}:{row + 1}: {self.text().splitlines()[row].strip()}"


def _blocks(page, kind):
    text = page.read_text(encoding="utf-8")
    return [(p, BLOCK.match(text, p.start)) for p in split(text) if isinstance(p, kind)]


def in_equations(page):
    """Every flipped sign, raised exponent and changed or added factor."""
    for _, block in _blocks(page, Equation):
        latex = NOT_MATHEMATICS.sub(lambda m: "#" * len(m[0]), block["latex"])
        for found in re.finditer(r"[+-]|\d+(?:\.\d+)?|=(?!\s*\\begin)", latex):
            old, at = found[0], block.start("latex")
            new = "= 2 \\cdot " if old == "=" else OTHER.get(old) or f"{float(old) + 1:g}"
            if not (old == "=" and re.match(r"\s*(0(?!\.)|\\mathbf\W*0|-)", latex[found.end() :])):
                yield Plant(page, at + found.start(), at + found.end(), new)


def in_outputs(page):
    for fence, block in _blocks(page, Fence):
        group = "body" if fence.is_session else "output"
        for found in re.finditer(r"^ *(?:>>>|\.\.\.).*|(\d)", block[group] or "", re.M):
            if found[1]:
                at = block.start(group) + found.start()
                yield Plant(page, at, at + 1, str((int(found[1]) + 1) % 10))


def in_listings(page):
    for fence, _ in _blocks(page, Fence):
        for symbol in fence.text.split() if fence.language == "listing" else []:
            _, path, definition = listings.locate(symbol)
            yield from _operators(LIBRARY / str(path).rpartition("linreg/")[2], definition)


def _operators(path, definition):
    source = path.read_bytes()
    starts = [0, *(found.end() for found in re.finditer(b"\n", source))]

    def offset(line, column):
        return len(source[: starts[line - 1] + column].decode())

    hints = [getattr(n, f, None) for n in ast.walk(definition) for f in ("annotation", "returns")]
    unseen = {part for hint in hints if hint for part in ast.walk(hint)}
    for node in ast.walk(definition):
        if isinstance(node, ast.BinOp | ast.Compare) and node not in unseen:
            right = node.right if isinstance(node, ast.BinOp) else node.comparators[0]
            start = offset(node.left.end_lineno, node.left.end_col_offset)
            between = source.decode()[start : offset(right.lineno, right.col_offset)]
            if (found := re.search(r"[-+*/@%<>=!]+", between)) and found[0] in OTHER:
                yield Plant(path, start + found.start(), start + found.end(), OTHER[found[0]])


KINDS = {"equations": in_equations, "outputs": in_outputs, "listings": in_listings}


def failure(page, plant):
    """The message that the chapter fails with once the error is planted, or None."""
    try:
        if plant.path == page:
            Chapter.run(page, plant.text())
        else:
            with library_with(plant):
                Chapter.run(page)
    except SybilFailure as failed:
        return failed.result
    return None


@contextmanager
def library_with(plant):
    """Import linreg from a copy that holds the error, and cut short any endless loop it makes."""

    def give_up(*_):
        raise TimeoutError("still running")

    loaded = {name: module for name, module in sys.modules.items() if name.startswith("linreg")}
    with TemporaryDirectory() as folder:
        shutil.copytree(LIBRARY, Path(folder, "linreg"), ignore=shutil.ignore_patterns("*.pyc"))
        Path(folder, plant.path.relative_to(LIBRARY.parent)).write_text(plant.text(), "utf-8")
        sys.path.insert(0, folder)
        results.forget_linreg()
        handler = signal.signal(signal.SIGALRM, give_up)
        signal.alarm(30)
        try:
            yield
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, handler)
            sys.path.remove(folder)
            results.forget_linreg()
            sys.modules.update(loaded)


def sample(page, kind, count, seed=0):
    plants = list(dict.fromkeys(KINDS[kind](page)))
    return random.Random(seed).sample(plants, min(count, len(plants)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--kind", choices=KINDS, action="append")
    parser.add_argument("--count", type=int, default=10, help="for each page and kind")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for page in arguments.pages:
        Chapter.run(page)  # a page that fails anyway would seem to catch everything
    for kind in arguments.kind or KINDS:
        count, seed = arguments.count, arguments.seed
        tried = [(p, plant) for p in arguments.pages for plant in sample(p, kind, count, seed)]
        missed = [f"  {p.name} missed {plant}" for p, plant in tried if not failure(p, plant)]
        print(f"{kind}: {len(tried) - len(missed)} of {len(tried)} caught", *missed, sep="\n")
