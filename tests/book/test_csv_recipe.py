"""The recipe's own code, on its example file as people save it."""

import io

import pandas as pd
import pytest

from _literate import results

RECIPE = results.DOCS / "recipes" / "your-own-csv.md"


@pytest.fixture
def recipe():
    chapter = results.chapter(RECIPE)
    saved = chapter.blocks()[0]
    return chapter.namespace, saved.code.split('"""')[1].removeprefix("\\\n")


def read(namespace, text):
    return namespace["read"](io.BytesIO(text.encode()), list(namespace["table"]))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(";", " ; "),
        lambda text: text.replace("\n", ";\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("Centre", "Centre.", 1).replace("North", "Ｎorth", 1),
        lambda text: text.replace("Harbour", '"HARBOUR"').replace("?", "#N/A"),
    ],
)
def test_the_same_table_comes_out(recipe, resave):
    namespace, text = recipe
    pd.testing.assert_frame_equal(read(namespace, resave(text)), namespace["table"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (";970", ";1.250", "'rent'.*2: '1.250'"),
        (";970", ";970 €", "'rent'.*970 €"),
        ("31.03.2023", "03.31.2023", "'listed'.*03.31.2023"),
        (";970", ";970;extra", "line 3"),
        (";", "\t", "Need one column 'area'"),
        ("listed;", "area;", "Need one column 'area'"),
    ],
)
def test_what_cannot_be_read_is_named(recipe, old, new, message):
    namespace, text = recipe
    with pytest.raises(ValueError, match=message):
        read(namespace, text.replace(old, new))
