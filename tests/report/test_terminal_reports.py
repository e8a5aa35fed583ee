"""The self-test and the class summary, on terminals of every kind."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from report import sample_results as samples

from grader.report.summary import summarise
from grader.report.terminal.console import cells
from grader.report.terminal.progress_bar import progress
from grader.report.terminal.self_test import print_check
from grader.report.terminal.summary import print_summary
from grader.results import HandIn, Identity


class Screen(io.TextIOWrapper):
    def __init__(self, encoding="utf-8", *, tty=False):
        super().__init__(io.BytesIO(), encoding=encoding, newline="\n", write_through=True)
        self.tty = tty

    def isatty(self):
        return self.tty

    def text(self):
        return self.buffer.getvalue().decode(self.encoding)


@pytest.fixture(autouse=True)
def ordinary_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)


def check(result, *, hidden_to_come=False, everything=False, **screen):
    with redirect_stdout(Screen(**screen)) as shown:
        print_check(samples.RUN, result, hidden_to_come=hidden_to_come, everything=everything)
    return shown.text()


def summary(results, **screen):
    with redirect_stdout(Screen(**screen)) as shown:
        print_summary(samples.RUN, list(map(summarise, results)), Path("o"), reused=2, seconds=1)
    return shown.text()


def test_the_first_thing_to_do_comes_first_then_the_rubric():
    text = check(samples.wrong())
    order = ["check returned True", "[0] [1] [2]", "PASS  Style", "FAIL  Reverse", "60 / 100"]
    assert sorted(order, key=text.index) == order


def test_a_caret_points_at_the_column():
    lines = check(samples.untidy()).splitlines()
    row = lines.index("    | def check(self,tile):")
    assert "game/checker.py:7: E231" in lines[row - 1]
    assert lines[row + 1].index("^") == lines[row].index(",")


def test_style_waits_until_the_code_works():
    result = samples.wrong()
    result.criteria[0] = samples.untidy().criteria[0]
    assert "E231" not in check(result) and "1 more problem" in check(result)
    text = check(result, everything=True)
    assert text.index("check returned True") < text.index("E231")


def test_a_full_score_says_that_more_is_to_come():
    assert "still to come" in check(samples.perfect(), hidden_to_come=True)
    assert "still to come" not in check(samples.perfect())


def test_a_grader_error_is_shown_and_is_not_a_zero():
    text = check(samples.ungraded("grader_error", error="The suite is missing."))
    assert "The suite is missing." in text
    assert "not a zero" in text


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "ascii"])
def test_a_trailing_space_is_visible(encoding):
    text = check(samples.differing("x" * 200, "x" * 200 + " "), encoding=encoding)
    lines = text.splitlines()
    caret = next(number for number, line in enumerate(lines) if line.strip() == "^")
    assert lines[caret].index("^") == lines[caret - 1].rindex("x") + 1
    assert "got a space" in text


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "cp1252", "ascii"])
@pytest.mark.parametrize("columns", [30, 80])
def test_any_text_fits_any_terminal(monkeypatch, encoding, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    results = [*samples.whole_class(), samples.hostile()]
    text = "".join(check(result, encoding=encoding) for result in results)
    text += summary(results, encoding=encoding)
    assert [line for line in text.split("\n") if cells(line) > columns] == []
    assert text.replace("\n", "").isprintable()


def test_markup_is_literal():
    assert samples.MARKUP in check(samples.submission(notes=[samples.MARKUP]))


def test_colour_needs_a_terminal_and_respects_no_color(monkeypatch):
    assert "\x1b[32m" in check(samples.wrong(), tty=True)
    assert "\x1b" not in check(samples.wrong())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in check(samples.wrong(), tty=True)


def test_a_small_class_gets_a_table_and_each_error_once():
    text = summary(samples.whole_class())
    assert ["wrong", "60", "30", "30", "0"] in [line.split() for line in text.splitlines()]
    assert text.count("The suite is missing.") == 1
    assert "2 unchanged" in text


def test_a_large_class_gets_figures():
    text = summary([samples.wrong()] * 300 + [samples.perfect()] * 100)
    assert "Reverse checker: 100 of 400 passed" in text
    assert len(text.splitlines()) < 15


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("tty", [True, False])
def test_only_a_terminal_gets_a_progress_bar(encoding, tty):
    with redirect_stderr(Screen(encoding, tty=tty)) as shown, progress(2) as advance:
        advance()
    assert "1/2" in shown.text() if tty else shown.text() == ""


def test_the_terminal_reports_load_no_heavy_library():
    modules = "grader.report.terminal.self_test, grader.report.terminal.progress_bar"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"rich", "jinja2", "pygments"}.isdisjoint(loaded)


def test_the_table_gains_what_the_download_knows_and_sheds_it_to_fit(monkeypatch):
    who = Identity(name="Student One", section="Lab 2")
    results = [samples.submission(identity=who, hand_in=HandIn(late=True))]
    rows = [" ".join(line.split()) for line in summary(results).splitlines()]
    assert "student score style forward reverse name section lateness" in rows
    assert "s1042 100 30 30 40 Student One Lab 2 late" in rows
    monkeypatch.setenv("COLUMNS", "32")
    assert "  s1042      100  Student One" in summary(results).splitlines()
