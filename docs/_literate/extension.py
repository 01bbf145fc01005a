"""The Markdown extension that weaves chapters. It needs nothing from MkDocs."""

from pathlib import Path

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from . import downloads, results
from .page import Page


class Weaver(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        path = _page_ending_with(lines)
        if path is None:  # a docstring in the reference
            return lines
        chapter = results.chapter(path)
        parts = path.relative_to(results.DOCS).with_suffix("").parts
        root = "../" * (len(parts) - (parts[-1] == "index"))
        text = Page(chapter, root, self.md.htmlStash.store).markdown()
        if downloads.has_code(chapter):
            text += f"\n\n{self.md.htmlStash.store(_download_links(root, path.stem))}\n"
        return text.split("\n")


def _page_ending_with(lines: list[str]) -> Path | None:
    """Site builders hand over a page's text without its name, so look for that text."""
    words = " ".join(lines).split()
    if words[:1] != ["#"]:
        return None
    for path in results.DOCS.rglob("*.md"):
        if path.read_text(encoding="utf-8").split()[-len(words) :] == words:
            return path
    return None


def _download_links(root: str, name: str) -> str:
    link = f'<a href="{root}downloads/{name}.{{}}" download>{{}}</a>'.format
    return (
        f'<p class="downloads" id="downloads" data-search-exclude>Take this page with you, as a '
        f"{link('ipynb', 'notebook')} or a {link('py', 'script')}. "
        f'Both need <a href="{root}#copy">linreg installed</a>.</p>'
    )


class Literate(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # Just after whitespace is normalised, which would strip the stash's placeholders.
        md.preprocessors.register(Weaver(md), "literate", 29)


def makeExtension() -> Literate:
    return Literate()
