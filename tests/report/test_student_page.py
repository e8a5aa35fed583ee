"""What a student's page says, and what it keeps back."""

import html
import re

import pytest
from report import sample_results as samples

from grader.report.html.highlight import Source
from grader.report.html.student_page import render_student, warm_up
from grader.results import Depth, Finding, Frame, Picture, Problem, RecursionEvidence, TestResult


def page(result):
    return render_student(samples.RUN, result)


def words(result):
    body = page(result).partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", body)).split())


def test_score_and_rubric_come_before_gates_and_failures():
    text = words(samples.wrong())
    order = ["60 / 100", "Forward checker", "Basic requirements met", "check returned True"]
    assert sorted(order, key=text.index) == order


def test_a_wrong_answer_shows_all_its_evidence():
    text = words(samples.wrong())
    for part in ("Expected False Actual True", "Checker(board).check(tile)", "visiting 1", "Hint"):
        assert part in text
    assert re.search("1 test did not run .* Large boards", text)
    assert 'viewBox="0 0 292 52"' in page(samples.wrong())


def test_warming_up_leaves_no_trace_on_a_page():
    before = page(samples.untidy())
    warm_up()
    assert page(samples.untidy()) == before


def test_an_endless_recursion_is_folded_to_its_cycle():
    text = words(samples.runaway())
    assert "went round 1,497 times check calls visit calls check" in text
    assert text.count("return self.check(other)") == 1


def test_recursion_evidence_is_shown_on_a_pass():
    text = words(samples.perfect())
    assert "check calls visit calls check" in text
    assert "40 tiles79" in text
    assert "Checker.py was read as checker.py." in text


def test_a_refused_recursion_is_explained_once():
    evidence = RecursionEvidence(
        recursive=False,
        summary="A loop does the work.",
        cycle=[Frame("game/checker.py", 7, "check")],
        depths=[Depth("40 tiles", 1)],
    )
    problem = Problem(cause="not_recursive", message=evidence.summary)
    reverse = samples.criterion("reverse", "failed", problems=[problem], recursion=[evidence])
    text = words(samples.submission(reverse))
    assert text.count("A loop does the work.") == 1
    assert "40 tiles" in text


def test_backticks_mark_code_in_a_hint_only():
    problem = Problem(cause="exception", message="Bad `x`", hint="Use `return` <b>here")
    assert "Use <code>return</code> &lt;b&gt;here" in page(samples.failing(problem))
    assert "Bad `x`" in page(samples.failing(problem))
    assert "a ` b" in page(samples.failing(Problem(cause="exception", message="", hint="a ` b")))


def test_one_cause_is_told_once_with_all_its_tests():
    text = words(samples.partial())
    assert text.count("KeyError: 3") == 1
    assert "One tile, Two tiles" in text
    assert "Empty Passed 7.5 / 7.5" in text
    assert "shared isolation" in text


def test_different_wrong_answers_are_told_apart():
    tests = [
        samples.case(
            call, "failed", problem=Problem(cause="wrong_answer", message="No.", call=call)
        )
        for call in ("f(1)", "f(2)")
    ]
    result = samples.submission(samples.criterion("forward", "failed", tests=tests))
    assert words(result).count("No.") == 2


def test_a_failed_gate_shows_its_line_and_why_the_rest_was_skipped():
    assert 'Direction<mark class="caret">' in page(samples.gated())
    assert "Not run · A gate failed." in words(samples.gated())


def test_style_findings_are_explained_on_their_lines():
    text = words(samples.untidy())
    assert "def check(self,tile): E231 missing whitespace after ','Put a space" in text
    assert "set_checked(tile)·· W291" in text


def test_a_flood_of_style_findings_is_summed_up():
    findings = [Finding("a.py", line, 2, "E225", "no space") for line in range(1, 2001)]
    style = samples.criterion("style", "failed", findings=findings)
    result = samples.submission(style, sources={"a.py": "x=1\n" * 2000})
    assert "2,000 style faults" in words(result)
    assert "and 1,660 more" in words(result)
    assert len(page(result)) < 120_000


def test_nothing_meant_for_staff_is_on_the_page():
    hidden = TestResult(
        id="SECRET",
        name="Hidden test 1",
        status="failed",
        hidden=True,
        problem=Problem(cause="hidden", message="A hidden test failed."),
        staff_problem=Problem(cause="wrong_answer", message="SECRET"),
    )
    forward = samples.criterion("forward", "failed", tests=[hidden])
    result = samples.submission(forward, attention=["SECRET"], error="SECRET")
    assert "Hidden test 1" in page(result)
    assert "SECRET" not in page(result)


@pytest.mark.parametrize("status", ["missing", "grader_error"])
def test_ungraded_work_is_not_a_zero(status):
    text = words(samples.ungraded(status, error="SECRET"))
    assert "not a zero" in text
    assert "/ 100" not in text
    assert "SECRET" not in text


def test_a_refused_picture_falls_back_to_its_text():
    picture = Picture("<svg onload='f()'/>", "[1]-[2]")
    result = samples.failing(Problem(cause="wrong_answer", message="No.", pictures=[picture]))
    assert "[1]-[2]" in words(result)
    assert "onload" not in page(result)


@pytest.mark.parametrize("frame", [Frame("gone.py", 3), Frame(samples.FILE, 999, column=4)])
def test_a_frame_without_source_still_gives_its_place(frame):
    result = samples.failing(Problem(cause="exception", message="Oh.", frames=[frame]))
    assert f"{frame.file}, line {frame.line}" in words(result)


def test_a_page_holds_no_control_characters_or_surrogates():
    assert page(samples.hostile()).replace("\n", "").isprintable()


def test_a_line_inside_a_docstring_is_not_coloured_as_code():
    source = Source("a.py", 'x = "\'\'\'"  # \'\'\'\n"""\nif so\n"""\nif x: pass\n')
    assert "keyword" not in source.html(3)
    assert '<span class="keyword">if</span>' in source.html(5)


def test_a_huge_line_is_cut_round_its_caret():
    line = Source("a.py", "a" * 50_000 + "?" + "b" * 50_000).html(1, [50_001])
    assert '<mark class="caret">?</mark>' in line
    assert len(line) < 500
