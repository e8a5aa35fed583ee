"""Marking in a real Chromium, against the real server."""

import pytest
from harness import grade, run, settings
from marking.marked_class import ANSWERS, AUTOMATIC, MARKUP, Tab, grade_again, rows, until
from report.test_pages_in_browser import browser  # noqa: F401
from review.review_course import RIGHT, fill_in, row, words

pytestmark = pytest.mark.slowest


@pytest.fixture
def open_tab(browser):  # noqa: F811
    tabs = []

    def opened(app):
        tabs.append(Tab(browser, app))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.close()
        assert tab.errors == []


def test_a_class_is_marked_by_keyboard(out, start, open_tab):
    app = start(out, "--as", "Max")
    tab = open_tab(app)
    tab.type("jjjd2\tUse + here\nm4\n")
    assert tab.text(".score strong") == "12"
    tab.type("\njj1f\n")  # the pair, whose other half is then done too
    assert tab.text("#summary h2") == "Student Dee"
    tab.type("a5\tNeat\nf\no3\tAgreed\n\nm0\nz")
    assert (tab.text("#progress"), tab.text("#saved")) == ("5 of 6 done", "Undone: mark 0")
    tab.type("m1\n\n")
    assert tab.text("#saved") == "All done"
    graded = app.reported()
    assert graded.scores == {"ann": 12, "bob": 14, "cyd": 14, "dee": 16, "eve": 3, "fay": 1}
    assert "Say more. work.py, line 2" in words(graded.page("cyd"))
    assert "ann,graded,12," in (out / "scores.csv").read_text()
    assert {one["marked_by"] for one in rows(out)} == {"Max"}
    assert rows(out, id="ann", action="deduct")[0]["line"] == "3"
    assert all(address.startswith(app.address) for address in tab.requests)


def test_equal_answers_and_mistakes_are_marked_together_and_an_item_changes_for_all(
    out, start, open_tab
):
    app = start(out)
    tab = open_tab(app)
    tab.view("Answer 2")
    assert (tab.text("#progress"), tab.text(".answer")) == ("0 of 3 done", "Blue")
    tab.type("d2\tNot blue\t \n\n")  # kept as an item
    assert tab.text("#progress") == "1 of 3 done"
    tab.view("Shared mistakes")
    tab.type("a1\tNearly\n")
    lines = {one["id"]: one["line"] for one in rows(out, action="add")}
    assert lines == {"eve": "1", "fay": "2"}
    tab.view("Answer 2")
    tab.type("p.e")
    tab.type("3\n")
    tab.view("The essay")
    tab.type("F")
    assert rows(out, action="mark") == []  # no answer is given full marks unread
    for title in ("Answer 1", "Answer 2"):
        tab.view(title)
        tab.type("\n\n")
    tab.view("The essay")
    tab.type("F")
    assert "Mark the other 1" in tab.text("#saved")  # who left an answer out
    assert app.reported().scores == {"ann": 12, "bob": 12, "cyd": 12, "dee": 12, "eve": 6, "fay": 1}


def test_only_a_decision_about_one_student_releases_a_score_in_doubt(tmp_path, start, open_tab):
    # It fails in split isolation and passes beside the code.
    suite = "import json, work\njson.mark = 0\ndef test_f():\n    work.f()\n    assert json.mark\n"
    work = {"work.py": "import json\ndef f():\n    json.mark = 1\n", "a.txt": "1. Yes\n2. Blue\n"}
    toml = settings('[[rubric_items]]\nid = "terse"\nreason = "Say more."', ANSWERS, files=work)
    app = start(grade(tmp_path, suite, {"ann": work, "bob": work}, toml=toml).output)
    tab = open_tab(app)
    tab.view("Answer 2")
    tab.type("cNot blue\n1d1\tToo short\t \n.e")
    tab.type("Not red\n")
    tab.view("Shared mistakes")
    tab.type("a1\tNearly\n")
    graded = app.reported()
    assert [len(graded[id]["adjustments"]) for id in ("ann", "bob")] == [4, 4]
    assert graded["ann"]["disputes"] and graded["bob"]["disputes"]
    tab.view("Needs a person")
    assert tab.text("#work").count("marked together") == 4
    tab.type("cI have read it\n")
    graded = app.reported()
    assert not graded["ann"]["disputes"] and graded["bob"]["disputes"]


def test_student_text_stays_text_and_names_can_be_hidden(out, start, open_tab):
    tab = open_tab(start(out))
    tab.type("/eve\n")
    tab.page.click("[data-line='3']")
    tab.type(f"{MARKUP}\n")
    assert tab.text("#work").count(MARKUP) == 3 and not tab.page.query_selector("img")
    tab.type("/ann\nh")
    assert "# Name: [hidden]" in tab.text("#work")
    assert "Ann" not in tab.text("body") and "ann" not in tab.page.url.partition("#")[2]


def test_two_tabs_and_a_spreadsheet_overwrite_nothing(out, start, open_tab):
    app = start(out)
    first, second = open_tab(app), open_tab(app)
    second.type("m2\tSecond")
    first.type("m4\n")
    fill_in(out, row("dee", "comment", reason="From the spreadsheet"), row("zed", "deduct", 1, "x"))
    second.type("\n")
    assert "changed elsewhere" in second.text("#editor")
    assert second.page.input_value("[name=reason]") == "Second"
    assert [one["points"] for one in rows(out, action="mark")] == ["4"]
    second.page.keyboard.press("Escape")
    second.type("c From the second tab\n")
    until(lambda: "From the second tab" in first.text("#work"))
    assert "no student has the id 'zed'" in first.text("#problems")
    first.page.click("#problems button")
    first.settle()
    assert "From the spreadsheet" in app.reported().page("dee")
    assert len(rows(out)) == 3


def test_a_killed_server_loses_nothing_and_the_page_says_so(out, start, open_tab):
    app = start(out)
    tab = open_tab(app)
    tab.type("m4\n")
    app.kill()
    tab.type("cTyped too late\n")
    assert "Not saved" in tab.text("#editor") and tab.text("#saved") == "Not saved"
    assert tab.page.input_value("[name=reason]") == "Typed too late"
    again = start(out)
    assert open_tab(again).text("#progress") == "1 of 6 done"
    assert again.reported().scores == AUTOMATIC | {"ann": 14}


def test_a_run_beside_the_app_and_the_queue_that_it_fills(course, out, start, open_tab):
    app = start(out)
    tab = open_tab(app)
    tab.type("jjjd1\tOn the return\n")
    app.reported()
    (course / "class/submission_100/work.py").write_text(f"# One\n# Two\n# Three\n{RIGHT}")
    tab.type("cStill typing")
    assert grade_again(course).scores["ann"] == 9
    tab.type("\n")
    assert "New work from this student" in tab.text("#editor")
    tab.page.keyboard.press("Escape")
    until(lambda: "has changed since" in tab.text("#work"))
    tab.view("Needs a person")
    assert tab.text("#progress") == "0 of 1 done"
    tab.type("y")
    assert tab.text("#progress") == "1 of 1 done"
    assert rows(out)[0]["line"] == "5"
    assert app.reported()["ann"]["attention"] == []


def test_a_team_marks_on_copies_and_settles_a_conflict(course, out, start, open_tab):
    assert run("share", out, "Kim", "Lee", "-o", course / "team").returncode == 0
    for marker in ("Kim", "Lee"):
        app = start(course / "team" / marker)
        tab = open_tab(app)
        tab.type("f\n" * 3)
        assert (tab.text("#progress"), tab.text("#saved")) == ("3 of 3 done", "All done")
        fill_in(app.output, row("", "item comment", reason=f"Says {marker}", criterion="terse"))
        app.stop()
    fill_in(out, row("ann", "mark", 2))
    done = run("merge", out, course / "team/Kim", course / "team/Lee")
    assert "2 conflicts" in done.stderr and "ann: this folder has mark 2" in done.stderr
    app = start(out)
    tab = open_tab(app)
    tab.view("Needs a person")
    assert tab.text(".score strong") == "12" and "by Kim" in tab.text(".proposed")
    tab.page.click(".proposed [data-key=y]")
    tab.type("y")
    tab.type("\n")
    assert tab.text("#items") == "1 Says Lee"
    assert app.reported().scores == {"ann": 15, "bob": 15, "cyd": 15, "dee": 12, "eve": 5, "fay": 5}
    assert {one["marked_by"] for one in rows(out)} == {"Kim", "Lee"}
