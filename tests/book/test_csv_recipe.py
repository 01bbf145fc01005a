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


def read(namespace, text, encoding="utf-8"):
    return namespace["read"](io.BytesIO(text.encode(encoding)), list(namespace["table"]))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(";", " ; "),
        lambda text: text.replace("\n", ";\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: "\n;;;\n" + text.replace("\n", "\n;;;\n"),
        lambda text: text.replace("Centre", "Centre.", 1).replace("North", "Ｎorth", 1),
        lambda text: text.replace("Harbour", '"HARBOUR"').replace("?", "#N/A"),
    ],
)
def test_the_same_table_comes_out(recipe, resave):
    namespace, text = recipe
    pd.testing.assert_frame_equal(read(namespace, resave(text)), namespace["table"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sep": "\t"}, "sep and skiprows in FORMAT"),
        ({"decimal": "."}, "'area'.*69.9.*decimal in FORMAT"),
        ({"sep": ",", "decimal": "."}, "sep and skiprows in FORMAT"),
        ({"sep": "\t", "encoding": "utf-16"}, "can't decode.*position 0"),
        ({"encoding": "cp1252"}, "can't decode.*position [1-9]"),
        ({"skiprows": 2}, "sep and skiprows in FORMAT"),
    ],
)
def test_another_format_is_refused_until_it_is_declared(recipe, monkeypatch, settings, message):
    namespace, text = recipe
    saved = namespace["FORMAT"] | settings
    text = "Flats;;;;\n" * saved["skiprows"] + text.replace("\n", ";café\r\n")
    text = text.translate({ord(";"): saved["sep"], ord(","): saved["decimal"]})
    with pytest.raises(ValueError, match=message):
        read(namespace, text, saved["encoding"])
    monkeypatch.setitem(namespace, "FORMAT", saved)
    pd.testing.assert_frame_equal(read(namespace, text, saved["encoding"]), namespace["table"])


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
