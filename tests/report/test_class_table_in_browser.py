"""Sorting and filtering the class table, in a real Chromium."""

import pytest
from msgspec.structs import replace
from report import sample_results as samples
from report.test_pages_in_browser import browser, phone  # noqa: F401

from grader.report.html.class_page import render_class
from grader.report.summary import summarise
from grader.results import Identity

pytestmark = pytest.mark.slow


def address(folder, summaries):
    path = folder / "index.html"
    path.write_text(render_class(samples.RUN, summaries), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def small(tmp_path):
    results = {
        "Élève": samples.perfect(),
        "Absent": samples.ungraded("missing"),
        "Zero": samples.gated(),
        "Middle": samples.wrong(),
    }
    named = [
        replace(result, identity=Identity(name=name, section=f"Lab {number % 2}"))
        for number, (name, result) in enumerate(results.items())
    ]
    return address(tmp_path, list(map(summarise, named)))


def names(page):
    return page.locator(".class tbody th > a").all_text_contents()


def test_the_table_sorts_by_keyboard_and_filters(phone, small):  # noqa: F811
    phone.goto(small)
    score = phone.get_by_role("button", name="Score")
    score.press("Enter")
    assert names(phone) == ["Zero", "Middle", "Élève", "Absent"]
    score.press("Space")
    assert names(phone) == ["Élève", "Middle", "Zero", "Absent"]
    assert phone.locator("[aria-sort=descending]").text_content() == "Score"
    phone.get_by_role("button", name="Student").press("Enter")
    assert names(phone) == ["Absent", "Élève", "Middle", "Zero"]
    for choice, kept in [("Scored 0", ["Zero"]), ("Nothing handed in", ["Absent"])]:
        phone.select_option("#show", label=choice)
        assert names(phone) == kept
    phone.select_option("#show", label="Everyone")
    phone.select_option("#section", "Lab 0")
    assert names(phone) == ["Élève", "Zero"]
    phone.fill("#find", "ELEVE")
    assert (names(phone), phone.inner_text("#shown")) == (["Élève"], "1 of 4")


def test_without_scripts_the_table_is_whole_and_has_no_dead_controls(browser, small):  # noqa: F811
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(small)
        assert len(names(page)) == 4
        assert page.locator("input:visible, select:visible, button:visible").count() == 0


def test_a_large_class_is_drawn_in_part_but_searched_in_full(phone, tmp_path):  # noqa: F811
    one = summarise(samples.perfect())
    phone.goto(address(tmp_path, [replace(one, id=f"s{n}", repaired=False) for n in range(250)]))
    assert len(names(phone)) == 200
    phone.fill("#find", "s249")
    assert names(phone) == ["s249"]
    phone.fill("#find", "")
    phone.press("#more", "Enter")
    assert len(names(phone)) == 250
    assert phone.evaluate("document.activeElement.textContent") == "s200"
