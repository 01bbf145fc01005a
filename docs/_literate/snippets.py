"""A block as a reader takes it away: to the clipboard, or to Python in the page."""

import ast
import sys
import textwrap

from .chapter import Chapter
from .pieces import Fence
from .slicing import one_name_each

# Parts of the library that need more than NumPy, which is all that the browser has.
HEAVY = {"plots", "estimators", "diagnostics", "diagnose"}
HEAVY |= {"LinearRegression", "GradientDescentRegressor"}
NOT_IN_BROWSER = {"concurrent", "multiprocessing", "subprocess", "threading", "tracemalloc"}


def clean(fence: Fence) -> str:
    """The block alone, with no prompts or output."""
    return f"{fence.imports}\n\n\n{fence.code}".strip()


def verdict(check: Fence) -> str:
    """An exercise's check, as code that prints whether the reader's answer is right."""
    return (
        f"try:\n{textwrap.indent(check.code, '    ')}\n"
        '    print("Correct.")\nexcept Exception as error:\n    print("Not yet:", error)'
    )


def complete(chapter: Chapter, fence: Fence) -> str:
    """The block with its set-up before it and, for an exercise, its check after it."""
    check = verdict(fence.check) if fence.check else ""
    return "\n\n".join(filter(None, [chapter.setup(fence), clean(fence), check]))


def runs_in_browser(code: str) -> bool:
    """Whether code imports only NumPy, the standard library and the light parts of linreg."""
    allowed = {"numpy", "linreg", *sys.stdlib_module_names} - NOT_IN_BROWSER
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Attribute) and node.attr in HEAVY:
            return False
        if isinstance(node, ast.Import | ast.ImportFrom):
            for statement in one_name_each(node).values():
                words = statement.replace(".", " ").split()
                if words[1] not in allowed or HEAVY.intersection(words):
                    return False
    return True
