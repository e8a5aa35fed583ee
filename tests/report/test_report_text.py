"""Safe text, scores, and the marking of differences."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.report.difference import compare, difference_in
from grader.results import Problem
from grader.text.numbers import points
from grader.text.wording import one_line, printable, some_of


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2J", r"\x1b[2J"),
        ("a\rb\x9b\x00", r"a\rb\x9b\x00"),
        ("\u202eabc\u2066", r"\u202eabc\u2066"),
        ("\ud800", r"\ud800"),
        ("é漢\n\tx", "é漢\n\tx"),
    ],
)
def test_what_a_terminal_would_obey_is_spelled_out(text, shown):
    assert printable(text) == shown


def test_a_name_cannot_start_a_new_line():
    assert one_line("a\nb") == r"a\nb"


@pytest.mark.parametrize(
    ("score", "full", "shown"),
    [
        (100, 100, "100"),
        (0, 100, "0"),
        (7.5, 10, "7.5"),
        (20 / 3, 10, "6.67"),
        (99.999, 100, "99.99"),
        (3.332, 10 / 3, "3.32"),
        (10 / 3, 10 / 3, "3.33"),
        (0, 0.001, "0"),
    ],
)
def test_a_score_short_of_full_never_looks_full(score, full, shown):
    assert points(score, full) == shown


def marked(spans):
    return [span.text for span in spans if span.kind == "differs"]


def test_one_trailing_space_survives_shortening():
    difference = compare("x" * 2000, "x" * 2000 + " ", context=20)
    assert marked(difference.actual) == [" "]
    assert sum(len(span.text) for span in difference.actual) < 100
    assert difference.note.endswith("character 2001: expected nothing more, got a space.")


def test_distant_differences_in_long_output_are_marked_apart():
    lines = [f"row {number} of the table" for number in range(150)]
    changed = [line + " " if number in (3, 140) else line for number, line in enumerate(lines)]
    difference = compare("\n".join(lines), "\n".join(changed), context=10_000)
    assert marked(difference.actual) == [" ", " "]
    assert "".join(span.text for span in difference.actual) == "\n".join(changed)
    assert "line 4, character 19" in difference.note


def test_a_changed_item_is_marked_whole():
    assert marked(compare("[1, 25, 3]", "[1, 26, 3]", context=60).actual) == ["26"]


def test_unrelated_values_are_not_marked():
    assert marked(compare("False", "True", context=60).actual) == []


def test_a_letter_that_only_looks_right_is_named():
    assert "cyrillic small letter a" in compare("'a cat'", "'a c\u0430t'", context=60).note


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.text("ab \n", max_size=30), st.text("ab \n", max_size=30))
def test_spans_lose_nothing(expected, actual):
    difference = compare(expected, actual, context=100)
    assert "".join(span.text for span in difference.expected) == expected
    assert "".join(span.text for span in difference.actual) == actual


def test_names_that_hold_commas_are_quoted():
    assert some_of(["wide", "tall"], 3) == "wide, tall"
    assert some_of(["wide, then tall", "square", "tiny"], 2) == (
        '"wide, then tall", "square" and 1 more'
    )


@pytest.mark.parametrize("is_within", [False, True])
def test_text_around_what_was_sought_is_not_marked_as_wrong(is_within):
    values = {"expected": "'You win!'", "actual": "'> You win.'", "is_within": is_within}
    difference = difference_in(Problem(cause="wrong_answer", message="", **values), context=20)
    assert any(span.kind == "differs" for span in difference.actual) != is_within
