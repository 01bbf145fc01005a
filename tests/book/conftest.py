import textwrap

import pytest

from _literate.chapter import Chapter


@pytest.fixture
def write(tmp_path):
    """Save some Markdown as a page, and return its path."""

    def write(text):
        path = tmp_path / "page.md"
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(write):
    return lambda text: Chapter.run(write(text))
