"""The Markdown extension that weaves chapters. It needs nothing from MkDocs."""

from pathlib import Path

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from . import page, results


class Weaver(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        path = _page_holding(lines)
        if path is None:  # a docstring in the reference
            return lines
        parts = path.relative_to(results.DOCS).with_suffix("").parts
        root = "../" * (len(parts) - (parts[-1] == "index"))
        text, html = page.weave(results.chapter(path), root)
        return page.filled(text, map(self.md.htmlStash.store, html)).split("\n")


def _page_holding(lines: list[str]) -> Path | None:
    """Site builders hand over a page's text without its name, so look for that text."""
    words = " ".join(lines).split()
    if words[:1] != ["#"]:
        return None
    pages = results.DOCS.rglob("*.md")
    return next((path for path in pages if path.read_text("utf-8").split() == words), None)


class Literate(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # Just after whitespace is normalised, which would strip the stash's placeholders.
        md.preprocessors.register(Weaver(md), "literate", 29)


def makeExtension() -> Literate:
    return Literate()
