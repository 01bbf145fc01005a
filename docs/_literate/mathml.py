"""LaTeX as MathML, which browsers draw without any script."""

from math_core import LatexError, LatexToMathML

from .pieces import ChapterError

_CONVERTER = LatexToMathML(fancy_error=False)


def render(latex: str, display: bool = False) -> str:
    if r"\\[" in latex:
        raise ChapterError(r"Bad LaTeX: a gap such as \\[4pt] would be printed, not left.")
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ChapterError(f"Bad LaTeX in {latex.strip()}: {error}") from None
