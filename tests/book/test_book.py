"""Promises about the book as a whole."""

import re

import pytest

from _literate import results
from _literate.pieces import Equation, split
from tests.book import planting

PLANTED = [results.DOCS / f"{name}.md" for name in ("goal", "cost", "one-point")]


@pytest.mark.parametrize("kind", planting.KINDS)
def test_planted_errors_fail_the_chapter(kind):
    plants = [(page, plant) for page in PLANTED for plant in planting.sample(page, kind, 3)]
    assert len(plants) >= 5
    for page, plant in plants:
        assert re.match(rf".*{page.name}:\d+: ", planting.failure(page, plant) or ""), str(plant)


def test_few_equations_go_unchecked():
    pieces = [p for page in results.DOCS.rglob("*.md") for p in split(page.read_text("utf-8"))]
    excused = [p.directive.startswith("unchecked") for p in pieces if isinstance(p, Equation)]
    assert sum(excused) < 0.05 * len(excused)


def test_an_edit_to_the_library_redraws_the_figures():
    def figures():
        results.refresh()
        return [block.svg for block in results.chapter(PLANTED[0]).blocks()]

    plots = planting.LIBRARY / "plots.py"
    at = plots.read_text(encoding="utf-8").index('color="C1"')
    with planting.library_with(planting.Plant(plots, at, at, "linewidth=9, ")):
        assert "stroke-width: 9" in "".join(figures())
    with planting.library_with(planting.Plant(plots, at, at, "")):
        assert "stroke-width: 9" not in "".join(figures())


def test_results_are_kept_until_the_page_changes(write):
    first = results.chapter(write("{{ 1 }}"))
    assert results.chapter(write("{{ 1 }}")) is first
    assert results.chapter(write("{{ 2 }}")).pieces[0].text == "2"


def test_the_contributors_example_is_a_working_chapter(run):
    guide = (results.DOCS.parent / "CONTRIBUTING.md").read_text(encoding="utf-8")
    chapter = run(re.search(r"(?s)````markdown\n(.*?)````", guide)[1])
    assert all(equation.checked for equation in chapter.equations())
    assert any(block.svg for block in chapter.blocks())
