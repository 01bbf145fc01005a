"""Run a reader's code. This module is sent to the browser, where the worker calls `run`."""

import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from contextvars import Context
from tempfile import TemporaryDirectory
from typing import Any

HEAD, TAIL = 10_000, 2_000  # how many characters of a long output are kept, from each end
CUT = "\n… (too much output: the middle is left out) …\n"
NOT_HERE = "Only NumPy and the parts of linreg built on it run here. The notebook runs the rest."

Outcome = tuple[str, str]  # its kind (finished, error, correct or incorrect), and what to say


class Output(io.TextIOBase):
    """Passes on the start of what is printed at once, and the end when it is closed."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self.send, self.length, self.tail = send, 0, ""

    def write(self, text: str) -> int:
        room = max(HEAD - self.length, 0)
        if text[:room]:
            self.send(text[:room])
        if self.length <= HEAD + TAIL < self.length + len(text):
            self.send(CUT)
        self.length += len(text)
        self.tail = (self.tail + text[room:])[-TAIL:]
        return len(text)

    def close(self) -> None:
        self.send(self.tail)
        super().close()


def run(setup: str, code: str, check: str, send: Callable[[str], object]) -> Outcome:
    """Run the set-up silently, then the code, then any check, with nothing left from before."""
    for name in [name for name in sys.modules if name.split(".")[0] == "linreg"]:
        del sys.modules[name]
    sys.stdin = io.StringIO()
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        warnings.catch_warnings(),
        Output(send) as output,
    ):
        # NumPy keeps its print options and error settings in the context.
        return Context().run(_attempt, setup, code, check, output)


def _attempt(setup: str, code: str, check: str, output: Output) -> Outcome:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    verdicts: list[str] = []
    try:
        _execute(setup, "set-up", namespace, io.StringIO())
        _execute(code, "your code", namespace, output)
        # The check has a `print` of its own, to keep its verdict apart from the reader's output.
        namespace = {**namespace, "print": lambda *words: verdicts.append(_joined(words))}
        _execute(check, "check", namespace, output)
    except BaseException as error:
        return "error", _traceback(error)
    if not verdicts:
        return "finished", ""
    return "correct" if verdicts[-1] == "Correct." else "incorrect", verdicts[-1]


def _joined(words: tuple[object, ...]) -> str:
    return " ".join(map(str, words))


def _execute(code: str, name: str, namespace: dict[str, Any], output: Any) -> None:
    # Tracebacks and warnings quote their lines from here.
    linecache.cache[name] = len(code), None, f"{code}\n".splitlines(keepends=True), name
    with redirect_stdout(output), redirect_stderr(output):
        exec(compile(code, name, "exec"), namespace)


def _traceback(error: BaseException) -> str:
    """The usual traceback, without the frames of this module."""
    if isinstance(error, ModuleNotFoundError):
        error.__notes__ = [NOT_HERE]
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
    return "".join(report.format()).rstrip()[-HEAD:]
