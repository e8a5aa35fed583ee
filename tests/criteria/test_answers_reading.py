"""Header fields and numbered answers are read as people type them."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.text.header_fields import fields_in, lacking
from grader.text.numbered_answers import read_answers

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
STYLES = [
    "{}. ", "{}) ", "({}) ", "Q{}: ", "Question {}\n", "#{} ", "{}:\n", "**{}.** ", "  {}. ",
    "## Question {}\n", "{} - ", "Answer {}: ", "q{}. ", "{}.)\t", "\uff08{}\uff09",
]  # fmt: skip
BODIES = [
    "It is safer.",
    "Steps:\n1. check\n2. move\n3. count",
    "Steps:\n    1) check\n    2) move",
    "It prints\nHeight: 2\n2\n 2 |   |\n 1 | K |\n   1   2\nStuck.",
    "About\n2.5 times as long, or\n3 times.",
]
QUESTIONS = {
    1: "Why does each light keep its colour (red or green) to itself?",
    2: "What happens when two cars arrive at once? Paste the output.",
    3: "How would you add an amber light?",
}
STARTER = "Name:\n\n" + "".join(f"{n}. {text}\n\nAnswer:\n\n" for n, text in QUESTIONS.items())


def said(text, count=3, starter=""):
    return {n: one.text for n, one in read_answers(text, count, starter).items() if one.text}


@seeded
@given(st.sampled_from(STYLES), st.lists(st.sampled_from(BODIES), min_size=1, max_size=8))
def test_each_answer_comes_back_whole_in_any_style(style, bodies):
    answers = dict(enumerate(bodies, 1))
    text = "Name: Ann\n\n" + "\n".join(style.format(n) + body for n, body in answers.items())
    read = said(text, len(bodies))
    assert {n: one.lstrip("* ") for n, one in read.items()} == answers


@seeded
@given(st.sets(st.sampled_from([1, 2, 3])), st.integers(20, 90))
def test_a_question_is_no_answer_however_it_is_wrapped(answered, width):
    text = "".join(
        f"{n}. {textwrap.fill(question, width)}\nAnswer: {'Because.' * (n in answered)}\n"
        for n, question in QUESTIONS.items()
    )
    assert said(text, starter=STARTER) == dict.fromkeys(answered, "Because.")


@seeded
@given(st.text(alphabet="123.):Q#- \n\tNameé\uff1a", max_size=80))
def test_any_text_gives_only_numbers_and_lines_that_exist(text):
    assert set(read_answers(text, 2, STARTER)) <= {1, 2}
    assert all(1 <= one.line <= text.count("\n") + 1 for one in fields_in(text, ["Name"]))


@pytest.mark.parametrize(
    ("text", "answered"),
    [
        ("1. a\n2. Steps:\n   1. x\n   2. y\n   3. z\n", {1, 2}),
        ("1. a\n3. c\n2. b\n", {1, 2, 3}),
        ("1. a\n2) b\nQ3: c\n", {1, 2, 3}),
        ("1 yes\n2 no\n3\nperhaps\n", {1, 2, 3}),
        ("1. TODO\n2. <your answer here>\n3. 42\n", {3}),
        ("2. b\n3. c\n", {2, 3}),
        (STARTER, set()),
        (STARTER + "1. a\n2. b\n", {1, 2}),
        ("3. I would add an amber constant.", {3}),
    ],
)
def test_which_questions_count_as_answered(text, answered):
    assert set(said(text, starter=STARTER)) == answered


@pytest.mark.parametrize(
    "text",
    [
        "# Name: Ann Lee\n# Lab section: 301",
        "\x1b[31mName: Ann Lee\x1b[0m\nLab section: 301",
        "LAB  SECTION :301\nname:Ann Lee",
        "Student name = Ann Lee\nlab_section - 301",
        "Name: Ann Lee    Lab section: 301",
        "Name: Ann Lee Lab section: 301",
        "**Name:** Ann Lee\n* Lab\xa0Section\uff1a 301",
        "Name:\n  Ann Lee\nLab section:\n  301",
        "Name(s):\tAnn Lee\nLab section #: 301",
    ],
)
def test_fields_are_found_in_any_dress(text):
    found = {one.label: one.value for one in fields_in(text, ["Name", "Lab section"])}
    assert found == {"Name": "Ann Lee", "Lab section": "301"}


@pytest.mark.parametrize("value", ["", "____", "TODO", "<your name>", "[Your name here]", "..."])
def test_a_placeholder_does_not_fill_a_field(value):
    absent, empty = lacking(f"File login: x\nName: {value}\nDraws a light.", ["Name", "Login"])
    assert absent == ["Login"]
    assert [(one.label, one.line) for one in empty] == [("Name", 2)]
