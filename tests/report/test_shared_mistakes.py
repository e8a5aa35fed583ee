"""Students are grouped by the cause of a mistake, not by its wording."""

import pytest
from msgspec.structs import replace
from report import sample_results as samples

from grader.report.html.class_page import render_class
from grader.report.html.lessons import lessons
from grader.report.summary import summarise
from grader.results import Frame, Picture, Problem


def told(cause, message, **details):
    return Problem(cause=cause, message=message, **details)


def raised(error, line=3):
    return told("exception", f"Your code raised {error}", frames=[Frame(samples.FILE, line)])


def on_board(caption, text="[1]", actual="True"):
    pictures = [Picture("", text, caption)]
    return told("wrong_answer", "Wrong.", expected="False", actual=actual, pictures=pictures)


def keys(problem):
    return summarise(samples.failing(problem)).mistakes


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (raised("NameError: name 'x' is unknown"), raised("NameError: name 'y' is unknown", 9)),
        (raised("KeyError: 3"), raised("KeyError: -14")),
        (told("endless_recursion", "a() went on."), told("endless_recursion", "b() and c() did.")),
        (told("forbidden", "No Window: a.py line 2."), told("forbidden", "No Window: b.py line 7")),
        (told("signature", "f takes (a), but yours (b)"), told("signature", "f takes (a), but no")),
        (on_board("ring.txt", "[1] [2]"), on_board("ring.txt", "(1) [2]")),
    ],
)
def test_own_names_and_lines_make_no_difference(one, other):
    assert keys(one) == keys(other) != ()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (raised("KeyError: 3"), raised("IndexError: 3")),
        (raised("TypeError: 'NoneType' is no list"), raised("TypeError: 'Tile' is no list")),
        (told("timeout", "It went on."), told("endless_recursion", "It went on.")),
        (told("files", "a.py is missing."), told("files", "b.py is missing.")),
        (on_board("ring.txt"), on_board("line.txt")),
        (on_board("ring.txt"), on_board("ring.txt", actual="None")),
    ],
)
def test_different_causes_stay_apart(one, other):
    assert keys(one) != keys(other)


def test_the_largest_group_comes_first_and_one_result_is_loaded_for_each():
    kinds = [samples.runaway()] * 2 + [samples.wrong()] * 3 + [samples.gated(), samples.untidy()]
    results = {f"s{n}": replace(result, id=f"s{n}") for n, result in enumerate(kinds)}
    loaded = []

    def load(student):
        loaded.append(student)
        return results[student]

    page = render_class(samples.RUN, list(map(summarise, results.values())), load)
    assert loaded == ["s2", "s0"]
    order = ["<strong>3<", "second and third tiles", "<strong>2<", "1 rarer mistake", "E231"]
    assert sorted(order, key=page.index) == order


def test_a_group_shows_the_whole_of_a_hidden_test():
    shown, whole = told("hidden", "A hidden test failed."), on_board("secret.txt")
    test = samples.case("Hidden", "failed", hidden=True, problem=shown, staff_problem=whole)
    result = samples.submission(samples.criterion("reverse", "failed", tests=[test]))
    summaries = [summarise(replace(result, id=student)) for student in "ab"]
    assert "secret.txt" in render_class(samples.RUN, summaries, lambda _: result)
    assert "<strong>2<" in render_class(samples.RUN, summaries)


def test_a_pair_alone_is_not_a_group():
    pair = [samples.wrong(), replace(samples.wrong(), id="partner", work_of="wrong")]
    assert lessons(list(map(summarise, pair)), None).groups == []
