"""Run a block's code, and explain a failure with its line and the values involved."""

import ast
import doctest
import io
import traceback
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from typing import Any

from .pieces import ChapterError, Step

Namespace = dict[str, Any]


def execute(code: str, namespace: Namespace, row: int = 0) -> str:
    """Run code and return what it printed. A warning is a failure: readers would see it."""
    printed = io.StringIO()
    try:
        with redirect_stdout(printed), warnings.catch_warnings():
            warnings.simplefilter("error")
            for unseen in DeprecationWarning, PendingDeprecationWarning, ResourceWarning:
                warnings.simplefilter("ignore", unseen)
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
            exec(compile(code, "<block>", "exec"), namespace)
    except Exception as error:
        raise _explained(error, code, namespace, row) from error
    return "\n".join(line.rstrip() for line in printed.getvalue().splitlines()).rstrip()


def session_steps(session: str) -> Iterator[Step]:
    """A `>>>` session as plain code that prints what the prompt would show."""
    for example in doctest.DocTestParser().get_examples(session):
        typed = code = example.source.rstrip()
        with suppress(SyntaxError):  # a statement, which shows nothing by itself
            expression = ast.unparse(ast.parse(typed, mode="eval"))
            if example.want and not typed.startswith("print("):
                code = f"print(repr({expression}))"
        yield Step(example.lineno, typed, code, example.want.replace("<BLANKLINE>", "").rstrip())


def _explained(error: Exception, code: str, namespace: Namespace, offset: int) -> ChapterError:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    row = (frames[0].lineno if frames else getattr(error, "lineno", 1)) or 1
    message = [f"{type(error).__name__}: {error}", f"    {code.splitlines()[row - 1].strip()}"]
    if isinstance(error, AssertionError) and len(frames) == 1:
        message += _operands(code, row, namespace)
    message += [f"  in {f.name}, {f.filename}:{f.lineno}" for f in frames[1:][-3:]]
    return ChapterError("\n".join(message), offset + row)


def _operands(code: str, row: int, namespace: Namespace) -> list[str]:
    """The values that the assertion on this row compared."""
    nodes = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Assert))
    tests: list[ast.expr] = [n.test for n in nodes if n.lineno <= row <= (n.end_lineno or 0)]
    values = []
    for test in tests:
        match test:
            case ast.BoolOp(values=parts):
                tests += parts
            case ast.UnaryOp(operand=part) | ast.Call(args=[ast.Compare() as part]):
                tests.append(part)
            case ast.Compare():
                values += [test.left, *test.comparators]
            case ast.Call():
                values += test.args
            case _:
                values.append(test)
    return [f"  {s} is {_value(s, namespace)}" for s in map(ast.unparse, values)]


def _value(expression: str, namespace: Namespace) -> str:
    try:
        return repr(eval(expression, namespace))[:300]
    except Exception as error:  # the assertion may have stopped short of this operand
        return f"<{error!r}>"
