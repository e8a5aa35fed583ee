"""The class page's counts, lists and names are true, before marking and after."""

import re

import pytest
from msgspec.structs import replace
from report import sample_results as samples

from grader.report.html.class_page import render_class
from grader.report.html.sections import split_sections
from grader.report.overview import overview
from grader.report.summary import summarise
from grader.results import Adjustment, Identity


def index(*results, previous=None):
    return render_class(samples.RUN, list(map(summarise, results)), previous=previous)


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


def shown_under(page, label):
    (key,) = re.findall(f'<option value="([^"]*)">{label}</option>', page)
    rows = re.findall(r'data-tags="([^"]*)" data-who=" ?(\w+)', page)
    return [student for tags, student in rows if key in tags.split()]


def by_hand(id, mark=None, *others):
    if mark is None:
        return samples.submission(samples.criterion("forward", "unmarked"), *others, id=id)
    part = samples.criterion("forward", "passed" if mark == 30 else "failed", score=mark)
    result = samples.submission(replace(part, marked=True), *others, id=id)
    changes = [Adjustment(kind="mark", points=mark)]
    return replace(result, adjustments=changes, automatic_score=result.score - mark)


def test_a_mark_by_hand_is_full_or_below_it_or_still_to_come():
    page = index(by_hand("full", 30), by_hand("short", 20), by_hand("waiting"))
    assert "Not passed: Forward" not in page
    assert shown_under(page, "Below full marks: Forward checker") == ["short"]
    assert shown_under(page, "To mark: Forward checker") == ["waiting"]


def test_full_automatic_marks_are_untouched_by_the_review():
    raised = by_hand("raised", 30, samples.criterion("style", "failed"))
    absent = replace(
        samples.ungraded("graded", "absent"), adjustments=[Adjustment(kind="override")]
    )
    done = [by_hand("full", 30), by_hand("short", 20)]
    done += [replace(one, score=100) for one in (raised, absent)]
    page = index(*done, by_hand("waiting"))
    assert shown_under(page, "Full automatic marks") == ["full", "short", "waiting"]
    assert overview(samples.RUN, list(map(summarise, done))).figures["Full marks"] == "3"


def test_the_automatic_and_the_previous_score_each_have_their_name():
    results = [by_hand("ann", 20), samples.wrong(), samples.perfect(), samples.ungraded("missing")]
    page = index(*results, previous={"ann": 55, "wrong": 60, "perfect": None, "s7": 12})
    assert re.findall(r'class="was">([^<]*)', page) == [
        "automatic 70",
        "previous run 55",
        "previous run no score",
        "previous run 12",
    ]
    assert shown_under(page, "Differs from the previous run") == ["ann", "perfect", "s7"]


def test_listed_names_are_set_apart_and_namesakes_have_their_ids():
    people = ["Patel, José", "Kim, Kim", "Chen, Wei", "Wei Chen", "Chen, Wei"]
    absent = samples.ungraded("missing")
    page = index(
        *(
            replace(absent, id=f"s{n}", identity=Identity(name=name))
            for n, name in enumerate(people)
        )
    )
    assert "Patel, José; Kim, Kim; Chen, Wei (s2); Wei Chen (s3); Chen, Wei (s4)" in words(page)


@pytest.mark.parametrize(
    ("cells", "sections"),
    [
        (["Lab 1 and Lab 2"], ["Lab 1", "Lab 2"]),
        (["Lab 1, Lab 2, and Lecture 3"], ["Lab 1", "Lab 2", "Lecture 3"]),
        (["A, B; C"], ["A", "B", "C"]),
        (["Monday lab and Friday lab"], ["Monday lab", "Friday lab"]),
        (["Red and Blue", "Red"], ["Red", "Blue"]),
        (["Data and Society"], ["Data and Society"]),
        (["Data and Society and Lab 2", "Lab 2"], ["Data and Society", "Lab 2"]),
        (["Art and Code 1 and Art and Code 2"], ["Art and Code 1", "Art and Code 2"]),
        (["Tue, 10:00", "Tue, 14:00"], ["Tue, 10:00"]),
        ([""], []),
    ],
)
def test_a_cell_of_the_roster_may_name_several_sections(cells, sections):
    assert split_sections(cells)[cells[0]] == sections
