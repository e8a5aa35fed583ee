"""The replay of a real failing walk, in a real Chromium."""

import shutil

import pytest
from harness import ROOT, grade_folder
from report import sample_results as samples
from report.test_pages_in_browser import FAINT_TEXT, browser, phone  # noqa: F401

from grader.report.html.student_page import render_student
from grader.results import Frame, Picture, Replay, Step

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    shutil.copytree(ROOT / "reference/littlejohns/wrong/never_marks_a_tile", folder / "class/s")
    shutil.copytree(
        ROOT / "reference/littlejohns/solution",
        folder / "class/s",
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns("reverse*"),
    )
    grade_folder("littlejohns", folder / "class", folder / "out")
    return (folder / "out/students/s.html").as_uri()


def test_the_walk_can_be_followed_in_every_medium(phone, browser, address):  # noqa: F811
    complaints = []
    phone.on("console", lambda message: complaints.append(message.text))
    phone.on("pageerror", lambda error: complaints.append(error))
    phone.emulate_media(reduced_motion="reduce")
    phone.goto(address)
    assert phone.inner_text(".position") == "1 of 400"
    assert (
        phone.evaluate("getComputedStyle(document.querySelector('.spot')).transitionDuration")
        == "0s"
    )
    # The walk begins on the tile that the drawing rings.
    spot, ring = (phone.locator(s).first.bounding_box() for s in (".spot", ".drawing circle"))
    assert spot["x"] + spot["width"] / 2 == pytest.approx(ring["x"] + ring["width"] / 2, abs=1)
    assert spot["y"] + spot["height"] / 2 == pytest.approx(ring["y"] + ring["height"] / 2, abs=1)

    phone.press(".next", "Enter")
    assert "Looks north" in phone.inner_text(".now") and "get_adjacent" in phone.inner_text(".now")
    phone.press(".play", "Space")
    phone.get_by_text("3 of 400").wait_for()
    phone.press(".timeline input", "End")
    assert (phone.inner_text(".position"), phone.inner_text(".play")) == ("400 of 400", "Play")
    assert len(phone.get_attribute(".trail", "points").split()) > 10

    phone.evaluate("document.querySelector('.drawing title').remove()")  # it is never painted
    for scheme in ("light", "dark"):
        phone.emulate_media(color_scheme=scheme)
        assert phone.evaluate(FAINT_TEXT) == []
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    phone.emulate_media(media="print")
    assert phone.is_visible(".depths") and not phone.is_visible(".controls")
    assert complaints == []

    still = browser.new_page(java_script_enabled=False)
    still.goto(address)
    assert still.is_visible(".depths") and not still.is_visible(".controls")
    still.get_by_text("400 steps as a list").click()
    assert "Depth 1" in still.locator(".replay li").first.inner_text()
    assert "still going" in still.inner_text(".replay")
    still.close()


def test_forged_steps_stay_text_and_stay_small(phone, tmp_path):  # noqa: F811
    step = Step(samples.MARKUP * 50, 10**30, Frame(samples.MARKUP, -4), (1, 1, 2, 2))
    result = samples.wrong()
    problem = next(t.problem for one in result.criteria for t in one.tests if t.problem)
    problem.pictures = [Picture("not a drawing", "text", replay=Replay((step,) * 2000))]
    (tmp_path / "page.html").write_text(render_student(samples.RUN, result), encoding="utf-8")
    phone.goto((tmp_path / "page.html").as_uri())
    assert phone.inner_text(".position") == "1 of 400"
    assert samples.MARKUP in phone.inner_text(".now") and len(phone.inner_text(".now")) < 300
    assert phone.locator("script, img").count() == 1
