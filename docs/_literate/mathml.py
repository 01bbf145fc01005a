"""LaTeX as MathML, which browsers draw without any script."""

import re

from math_core import LatexError, LatexToMathML

from .pieces import ChapterError

_CONVERTER = LatexToMathML(fancy_error=False)


def render(latex: str, display: bool = False) -> str:
    if r"\\[" in latex:
        raise ChapterError(r"Bad LaTeX: a gap such as \\[4pt] would be printed, not left.")
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ChapterError(f"Bad LaTeX in {latex.strip()}: {error}") from None
    # The font's prime is already small and raised, so it must not be a superscript as well.
    return re.sub(r"<msup>(<mi>\w</mi>)<mo>([′″])</mo></msup>", r"\1<mi>\2</mi>", mathml)
