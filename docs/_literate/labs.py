"""A MkDocs hook that dresses the labs, which mkdocs-jupyter runs and renders, like the chapters."""

import base64
from collections.abc import Iterator
from functools import lru_cache
from tempfile import TemporaryDirectory

import jupytext
from bs4 import BeautifulSoup, Tag
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from nbformat import NotebookNode

from _literate import downloads, figures, results
from _literate.page import code_html, folded

_cache = TemporaryDirectory()  # lasts one command, so that every build runs the labs


def on_files(files: Files, config: MkDocsConfig) -> None:
    settings = config.plugins["mkdocs-jupyter"].config
    # Its own cache key leaves out the library.
    settings["cache_dir"] = f"{_cache.name}/{results.refresh()}"
    # Later versions of MathJax are added to every page; this one only to what is dropped below.
    settings["mathjax_version"] = 2
    for lab in filter(_is_lab, files.documentation_pages()):
        text = jupytext.writes(_notebook(lab.content_string), "ipynb")
        files.append(File.generated(config, f"downloads/{lab.name}.ipynb", content=text))


def on_page_content(html: str, page: Page, **_: object) -> str:
    """Keep the rendered cells, and drop Jupyter's styles and scripts."""
    lab = page.file
    return _dressed(html, lab.name, lab.content_string) if _is_lab(lab) else html


@lru_cache(maxsize=4)
def _dressed(html: str, name: str, source: str) -> str:
    rendered = BeautifulSoup(html, "html.parser")
    cells = rendered.select(".jp-Cell:not(.jp-Cell .jp-Cell)")
    parts = [_cell(*pair) for pair in zip(_notebook(source).cells, cells, strict=True)]
    link = f'<a href="../../downloads/{name}.ipynb" download>Download this notebook</a>'
    needs = '<a href="../../#copy">linreg installed</a>, with Jupyter and pandas'
    parts.insert(1, f'<p id="downloads">{link} to work in it. It needs {needs}.</p>')
    return "\n".join(parts)


def _is_lab(file: File) -> bool:
    return file.src_uri.startswith("labs/")


def _notebook(source: str) -> NotebookNode:
    notebook = jupytext.reads(source, "py")
    notebook.metadata = {"kernelspec": downloads.KERNEL}
    for cell in notebook.cells:
        if "solution" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return notebook


def _cell(cell: NotebookNode, rendered: Tag) -> str:
    if cell.cell_type == "markdown":
        for anchor in rendered.select(".anchor-link"):
            anchor.attrs |= {"class": "headerlink", "title": "Permanent link"}
        return rendered.select(".jp-RenderedMarkdown")[0].decode_contents()
    printed = "".join(text.get_text() for text in rendered.select(".jp-RenderedText pre"))
    code = code_html(cell.source, "python", printed.rstrip())
    html = f'<div class="block highlight" data-copy="">{code}</div>'
    html += "".join(_pictures_and_tables(cell, rendered))
    return folded("Solution", html) if "solution" in cell.metadata.get("tags", []) else html


def _pictures_and_tables(cell: NotebookNode, rendered: Tag) -> Iterator[str]:
    for image in rendered.select(".jp-RenderedSVG img"):
        svg = base64.b64decode(str(image["src"]).partition(",")[2]).decode()
        with figures.style():
            svg = figures.inline(svg, f"f{image.sourceline}", cell.metadata["alt"])
        yield f'<div class="exhibit picture" data-search-exclude>{svg}</div>'
    for output in rendered.select(".jp-OutputArea-output.jp-RenderedHTML"):
        yield output.decode_contents()
