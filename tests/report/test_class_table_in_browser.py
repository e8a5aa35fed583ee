"""Sorting and filtering the class table, in a real Chromium."""

import re

import pytest
from msgspec.structs import replace
from report import sample_results as samples
from report.test_pages_in_browser import browser, phone  # noqa: F401

from grader.report.html.class_page import render_class
from grader.report.summary import summarise
from grader.results import Identity

pytestmark = pytest.mark.slow


def address(folder, summaries, run=samples.RUN):
    path = folder / "index.html"
    path.write_text(render_class(run, summaries), encoding="utf-8")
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


PEOPLE = {
    "Łukasz Nowak": "lukasz",
    "Søren Holm": "soren",
    "Đặng Minh": "dang",
    "Weiß, Jan": "weiss jan",
    "Pat O\u2019Brien": "O'Brien",
    "D'Arcy Lee-Smith": "darcy smith",
    "Müller, Eva": "mueller",
    "IŞIK Y\u0131lmaz": "isik yilmaz",
    "王小明": "小明",
    "Ann Ray": "Ann",
}


def test_find_takes_plain_letters_logins_and_numbers(phone, tmp_path):  # noqa: F811
    crash = samples.failing(samples.Problem(cause="exception", message="KeyError: cannot (go)"))
    people = [Identity(name=name) for name in PEOPLE]
    people += [Identity(name="Joanna", login="jq7", number="0071234", email="j.q@example.edu")]
    results = [replace(crash, id=f"s{n}", identity=who) for n, who in enumerate(people)]
    phone.goto(address(tmp_path, list(map(summarise, results))))
    others = [("Joanna", typed) for typed in ("JQ7", "0071234", "71234", "j.q@example.edu")]
    for name, typed in [*PEOPLE.items(), *others]:
        phone.fill("#find", typed)
        assert names(phone) == [name], typed
    for typed, count in [("cannot", 11), ("error", 11), ("(go", 11), ("not", 0), ("ann keye", 1)]:
        phone.fill("#find", typed)
        assert len(names(phone)) == count, typed


def test_a_student_is_under_each_of_their_sections(phone, tmp_path):  # noqa: F811
    one, cells = summarise(samples.perfect()), ["Lab 10", "Lab 1 and Lab 2", "Lab 2"]
    phone.goto(address(tmp_path, [replace(one, id=cell, section=cell) for cell in cells]))
    offered = phone.locator("#section option").all_text_contents()
    assert offered == ["All", "Lab 1", "Lab 2", "Lab 10"]
    phone.get_by_role("button", name="Section").click()
    assert names(phone) == ["Lab 1 and Lab 2", "Lab 2", "Lab 10"]
    for section, kept in [("Lab 1", cells[1:2]), ("Lab 2", cells[1:])]:
        phone.select_option("#section", section)
        assert names(phone) == kept


@pytest.fixture
def large(tmp_path):
    one = summarise(samples.untidy())
    students = [replace(one, id=f"s{n}", score=n % 101, section=f"Lab {n % 2}") for n in range(450)]
    (tmp_path / "students").mkdir()
    for student in students[::2]:
        (tmp_path / f"students/{student.id}.html").write_text("A page")
    return address(tmp_path, students)


@pytest.mark.parametrize("width", [360, 1920])
@pytest.mark.slowest
def test_the_view_outlives_a_reload_and_a_visit_to_a_student(phone, large, width):  # noqa: F811
    phone.set_viewport_size({"width": width, "height": 700})
    phone.goto(large)
    assert phone.inner_text("#shown") == "First 200 of 450"
    phone.fill("#find", "s")
    phone.select_option("#show", label="Not passed: Style")
    phone.select_option("#section", "Lab 0")
    assert phone.inner_text("#shown") == "First 200 of 225 that match"
    phone.get_by_role("button", name="Score").dblclick()
    phone.click("#more")
    phone.click("nav a:text('Students')")
    link = phone.locator(".class tbody th > a").nth(210)
    link.scroll_into_view_if_needed()
    before, place = names(phone), link.bounding_box()["y"]
    link.click()
    for come_back in (phone.go_back, phone.reload):
        come_back()
        assert (names(phone), phone.input_value("#find")) == (before, "s")
        assert phone.locator("[aria-sort=descending]").text_content() == "Score"
        assert link.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_an_address_that_no_longer_fits_shows_everyone(phone, small):  # noqa: F811
    phone.goto(f"{small}#show=gone&section=gone&sort=gone&at=x_%&open=99")
    assert phone.inner_text("#shown") == "4 of 4"


def test_every_count_leads_to_as_many_students(phone, tmp_path):  # noqa: F811
    waiting = samples.submission(samples.criterion("forward", "unmarked"), id="waiting")
    twins = [replace(one, id=f"{one.id}2") for one in (samples.wrong(), samples.untidy())]
    partner = replace(waiting, id="partner", work_of="waiting")
    results = [*samples.whole_class(), waiting, partner, *twins]
    phone.goto(address(tmp_path, list(map(summarise, results))))
    counts = phone.locator("a[href^='#show=']").all()
    kinds = {one.get_attribute("href")[6:].partition("-")[0] for one in counts}
    assert kinds >= {"graded", "missing", "band", "passed", "error", "unmarked", "mistake", "style"}
    phone.fill("#find", "nobody")
    for count in counts:
        count.dispatch_event("click")
        assert len(names(phone)) == int(re.findall(r"\d+", count.inner_text())[0])
    assert names(phone) == ["untidy", "untidy2"]
    assert 0 < phone.locator(".class tbody tr").first.bounding_box()["y"] < 700
    phone.reload()
    assert names(phone) == ["untidy", "untidy2"]


@pytest.mark.parametrize(("width", "criteria"), [(1920, 9), (1920, 40), (360, 9)])
def test_names_and_headings_stay_in_view(phone, tmp_path, width, criteria):  # noqa: F811
    titles = {f"c{n}": f"The documentation of part {n}" for n in range(criteria)}
    one = summarise(samples.wrong())
    one = replace(one, criteria=dict.fromkeys(titles, one.criteria["style"]))
    students = [replace(one, id=f"s{n}") for n in range(40)]
    phone.set_viewport_size({"width": width, "height": 700})
    phone.goto(address(tmp_path, students, replace(samples.RUN, criteria=titles)))
    assert phone.evaluate("document.documentElement.scrollWidth") <= width
    frame = phone.get_by_role("region", name="The class table")
    fits = frame.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert fits == ((width, criteria) == (1920, 9))
    frame.evaluate("e => { e.scrollTo(1e5, 1e5); scrollTo(0, 1e5); }")
    for cell in ("thead th:last-child", "tbody tr:last-child th"):
        box = phone.locator(f".class {cell}").bounding_box()
        assert 0 <= box["x"] < width and -1 <= box["y"] < 700, cell
