"""Have sybil collect the chapters, the README and the library's docstrings as tests."""

from pathlib import Path

from sybil import Region, Sybil
from sybil.parsers.rest import DocTestParser

from _literate.chapter import Chapter
from tests.book.takeaways import check_takeaways


def parse_chapter(document):
    chapter = Chapter(Path(document.path), document.text)
    yield from chapter.regions()
    yield Region(document.end, document.end, None, lambda example: check_takeaways(chapter))


pages = Sybil([parse_chapter], patterns=["docs/*.md", "docs/*/*.md", "README.md"])
docstrings = Sybil([DocTestParser()], patterns=["linreg/*.py", "linreg/*/*.py"])
pytest_collect_file = (pages + docstrings).pytest()
