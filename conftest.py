"""Have sybil collect the chapters and the README as tests."""

from pathlib import Path

from sybil import Region, Sybil

from _literate.chapter import Chapter
from tests.book.takeaways import check_takeaways


def parse_chapter(document):
    chapter = Chapter(Path(document.path), document.text)
    yield from chapter.regions()
    yield Region(document.end, document.end, None, lambda example: check_takeaways(chapter))


pytest_collect_file = Sybil(
    [parse_chapter], patterns=["docs/*.md", "docs/*/*.md", "README.md"]
).pytest()
