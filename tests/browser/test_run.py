"""Editing, running, stopping, checking and resetting code in the page."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("needs_python")
PATIENCE = 60_000  # milliseconds: the first run loads Python

# Bring another page's block here, so that Python is loaded once for the whole book.
ADOPT = """async (html) => {
  const { addRunControls } = await import("../assets/scripts/run.js");
  document.querySelector("article").innerHTML = html;
  const block = document.querySelector(".block");
  block.insertAdjacentHTML("beforeend", '<div class="actions"></div>');
  addRunControls(block, block.lastChild);
}"""


class Block:
    def __init__(self, page, selector="[data-run=page]"):
        self.page, self.root = page, page.locator(selector).first
        self.status = self.root.locator(".status")
        self.editor = self.root.get_by_role("textbox", name="Python code")
        self.output = self.root.locator(".output:visible")

    def button(self, label):
        return self.root.get_by_role("button", name=label, exact=True)

    def write(self, code):
        if not self.editor.count():
            self.button("Edit").click()
        self.editor.fill(code)

    def run(self, code=None, button="Run"):
        """Press a button, wait for the end, and return the output."""
        if code is not None:
            self.write(code)
        self.button(button).click()
        self.button("Run").wait_for(timeout=PATIENCE)
        return "".join(self.output.all_text_contents())


@pytest.fixture
def page(visit):
    return visit("goal/")


@pytest.fixture
def block(page):
    return Block(page)


def lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def test_every_runnable_block_gives_its_printed_output(page, pages, subtests):
    block = Block(page, ".block")
    for path, html in pages.items():
        for number, tag in enumerate(html.select("[data-run=page]"), 1):
            with subtests.test(f"/{path}, runnable block {number}"):
                shown = "\n".join(part.get_text() for part in tag.select(".output, .source .go"))
                page.evaluate(ADOPT, str(tag))
                assert lines(block.run()) == lines(shown.replace("<BLANKLINE>", ""))
                assert block.status.text_content().startswith("Finished")
                if tag.has_attr("data-check"):
                    block.run(button="Check")
                    verdict = "Correct." if tag.find_parent(class_="solution") else "Not yet:"
                    assert block.status.text_content().startswith(verdict)


def test_a_run_has_its_set_up_and_nothing_from_an_earlier_run(page):
    block = Block(page, "[data-run=page][data-setup]")
    block.root.evaluate("block => block.dataset.setup += `\nprint('unseen')`")
    block.run(
        "import numpy as np, linreg.line\n"
        "left = years[:] = 0\n"
        "linreg.line.predict = None\n"
        "np.set_printoptions(precision=1)\n"
        "open('left', 'w').close()"
    )
    expect(block.status).to_have_text("Finished, with nothing printed.")
    printed = block.run(
        "import os, linreg.line, linreg.datasets\n"
        "print('left' in dir(), os.listdir(), linreg.line.predict(years[:1], 0.5, 0))\n"
        "print(len(linreg.datasets.penguins()['sex']))"
    )
    assert printed == "False [] [0.25]\n333\n"


def test_errors_show_the_readers_own_lines_and_output_stays_text(block):
    printed = block.run("def half(n):\n    return n / 0\nprint('<b>hi</b> ŷ')\nhalf(1)")
    assert printed.startswith('<b>hi</b> ŷ\nTraceback (most recent call last):\n  File "your code"')
    assert 'File "your code", line 2, in half\n    return n / 0' in printed
    expect(block.status).to_have_text("ZeroDivisionError: division by zero")
    for code, message in {
        "x = (1 +": "line 1\n    x = (1 +",
        "import sklearn": "The notebook runs the rest.",
        "input()": "EOFError",
        "raise SystemExit(3)": "SystemExit: 3",
        "def f(): f()\nf()": "RecursionError",
    }.items():
        assert message in block.run(code)
    for _ in "first", "second":
        assert "UserWarning: careful" in block.run("import warnings\nwarnings.warn('careful')")


def test_long_output_keeps_its_start_and_its_end(block):
    printed = block.run("for i in range(100_000): print(i)")
    assert printed.startswith("0\n1\n") and printed.endswith("99998\n99999\n")
    assert "left out" in printed and len(printed) < 13_000
    assert block.run("print('x' * 11_000)") == "x" * 11_000 + "\n"


def test_an_endless_loop_ends_by_stop_or_by_running_another_block(page, block):
    block.write("while True: print('again')")
    block.button("Run").click()
    expect(block.output).to_contain_text("left out", timeout=PATIENCE)
    block.button("Stop").click()
    expect(block.status).to_have_text("Stopped.")
    block.write("while True: pass")
    block.button("Run").click()
    expect(block.status).to_have_text("Running…", timeout=PATIENCE)
    assert Block(page, "[data-check]").run("print(6 * 7)") == "42\n"
    expect(block.status).to_have_text("Stopped.")


def test_reset_restores_the_block_even_while_it_runs(block):
    before = block.root.inner_text()
    block.write("print('mine')\nwhile True: pass")
    block.button("Run").click()
    expect(block.output).to_have_text("mine", timeout=PATIENCE)
    block.button("Reset").click()
    expect(block.button("Run")).to_be_focused()
    assert block.root.inner_text() == before


def test_check_gives_a_hint_and_then_accepts_the_answer(page):
    exercise = Block(page, "[data-check]")
    starter = exercise.editor.input_value()
    answer = "def line_through(x1, y1, x2, y2):\n    w = (y2 - y1) / (x2 - x1)\n    return w, y1"
    assert exercise.run(f"{answer}\nprint('Correct.')", "Check") == "Correct.\n"
    expect(exercise.status).to_have_text("Not yet: b should be the height at x = 0")
    exercise.run(f"{answer} - w * x1", "Check")
    expect(exercise.status).to_have_text("Correct.")
    exercise.button("Reset").click()
    expect(exercise.editor).to_have_value(starter)
    expect(exercise.status).to_be_empty()


def test_loading_shows_progress_and_can_be_stopped(page, block):
    page.context.route("**/numpy.zip", lambda route: None)  # never answered
    before = block.output.text_content()
    block.button("Run").click()
    expect(block.status).to_contain_text("Loading Python")
    bar = block.root.get_by_role("progressbar").element_handle()
    page.wait_for_function("bar => bar.value > 0.5 && bar.value < 1", arg=bar)
    block.button("Stop").click()
    expect(block.status).to_have_text("Stopped.")
    assert block.output.text_content() == before


def test_a_failed_load_says_so_and_can_be_tried_again(page, block):
    def lose(route):
        route.abort()

    def garble(route):
        route.fulfill(body="not what was asked for", content_type="application/wasm")

    for name, fault in [("worker.js", lose), ("*.wasm", lose), ("*.wasm", garble)]:
        page.context.route(f"**/{name}", fault)
        block.run()
        expect(block.status).to_contain_text("Python could not be loaded")
        page.context.unroute(f"**/{name}")
    assert block.run("print('loaded')") == "loaded\n"


def test_the_editor_keeps_indentation_and_runs_from_the_keyboard(page, block):
    block.write("")
    page.keyboard.type("for i in 1, 2:\nx = i\nprint(x)\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("print('end')")
    code = "for i in 1, 2:\n    x = i\n    print(x)\nprint('end')"
    for key, expected in [
        ("Tab", code.replace("\nprint", "\n    print")),
        ("ControlOrMeta+z", code),
        ("ControlOrMeta+a", code),
        ("Tab", re.sub("(?m)^", "    ", code)),
        ("Shift+Tab", code),
    ]:
        page.keyboard.press(key)
        expect(block.editor).to_have_value(expected)
    assert block.root.locator(".colours").text_content() == f"{code}\n"
    page.keyboard.press("Control+Enter")
    expect(block.output).to_have_text("1 2 end", timeout=PATIENCE)


def test_the_editor_does_not_trap_the_keyboard(page):
    exercise = Block(page, "[data-check]")
    exercise.editor.press("Tab")  # someone who has typed nothing passes straight through
    expect(exercise.button("Run")).to_be_focused()
    exercise.editor.press_sequentially("x")
    expect(exercise.status).to_contain_text("press Esc and then Tab")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(exercise.button("Run")).to_be_focused()


def test_a_block_that_needs_more_than_numpy_points_to_the_notebook(page):
    block = Block(page, "[data-run=notebook]")
    expect(block.button("Run")).to_have_count(0)
    block.root.get_by_role("link", name="Run in the notebook").click()
    expect(page.locator(":target a[href$='goal.ipynb']")).to_be_in_viewport()


def test_a_site_without_python_has_no_run_buttons(page, site):
    html = re.sub('<meta name="python".*?>', "", (site / "goal/index.html").read_text("utf-8"))
    page.route(page.url, lambda route: route.fulfill(body=html, content_type="text/html"))
    page.reload()
    assert set(page.locator(".block button").all_text_contents()) == {"Copy", "Copy with set-up"}


def test_python_starts_afresh_after_a_crash(block):
    block.run("import os\nos._exit(1)")
    expect(block.status).to_contain_text("Python crashed")
    assert block.run("print('back')") == "back\n"
