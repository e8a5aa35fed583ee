"""The replay of a real failing walk, in a real Chromium."""

import shutil
from pathlib import Path

import pytest
from harness import ROOT, grade_folder, run, write_tree
from report import sample_results as samples
from report.test_pages_in_browser import FAINT_TEXT, browser, phone  # noqa: F401

from grader.report.html.student_page import render_student
from grader.results import Frame, Picture, Replay, Step

pytestmark = pytest.mark.slow


LITTLEJOHNS = ROOT / "reference/littlejohns"
REVERSE = "pa3/controller/reverse_status_checker.py"
CAME_FROM = """
    from pa3.game import Direction
    class ReverseStatusChecker:
        def __init__(self, board):
            self.board = board
        def check(self, tile):
            return self.walk(tile, tile)
        def walk(self, came_from, tile):
            self.board.set_checked(tile)
            near = filter(None, [self.board.get_adjacent(tile, way) for way in Direction])
            return all([self.walk(tile, one) for one in near if not self.board.is_checked(one)])
"""


def work_with(folder, reverse):
    shutil.copytree(LITTLEJOHNS / "solution", folder)
    return write_tree(folder, {REVERSE: reverse})


def middle_of(page, selector):
    box = page.locator(selector).first.bounding_box()
    return pytest.approx([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2], abs=1)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    wrong = LITTLEJOHNS / "wrong/gives_up_at_depth_50" / REVERSE
    work_with(folder / "class/s", wrong.read_bytes())
    grade_folder("littlejohns", folder / "class", folder / "out")
    return (folder / "out/students/s.html").as_uri()


@pytest.mark.slowest
def test_a_long_walk_opens_where_it_went_wrong_in_every_medium(phone, browser, address):  # noqa: F811
    complaints = []
    phone.on("console", lambda message: complaints.append(message.text))
    phone.on("pageerror", lambda error: complaints.append(error))
    phone.emulate_media(reduced_motion="reduce")
    phone.goto(address)
    deciding, steps = map(int, phone.inner_text(".position").split(" of "))
    assert 400 < deciding < steps and "turns back here" in phone.inner_text(".now")
    assert phone.inner_text(".call .depth") == "52" and "52 at most" in phone.inner_text(".legend")
    assert len(phone.get_attribute(".trail", "points").split()) == 52
    assert phone.locator(".shade:not(.later)").count() == 51
    assert "return True" in phone.inner_text(".files .at-fault")
    assert "still going" not in phone.inner_text(".replay")

    phone.click(".first")
    assert phone.locator(".shade:not(.later)").count() == 0
    assert middle_of(phone, ".spot").expected == middle_of(phone, ".board circle")
    phone.press(".next", "Enter")
    assert phone.locator(".shade:not(.later)").count() == 1
    phone.press(".play", "Space")
    phone.get_by_text(f"3 of {steps}").wait_for()
    phone.press(".timeline input", "End")
    assert phone.inner_text(".position") == f"{steps} of {steps}"
    assert phone.inner_text(".play") == "Play" and "gives back True" in phone.inner_text(".stack")
    phone.click(".deciding")
    assert phone.inner_text(".position") == f"{deciding} of {steps}"

    phone.evaluate("document.querySelectorAll('svg title').forEach(one => one.remove())")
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
    assert "turns back here" in still.inner_text(".verdict") and still.is_visible(".drawing")
    still.close()


def test_watching_fits_a_laptop_and_follows_the_tile_that_a_call_is_about(browser, tmp_path):  # noqa: F811
    work = work_with(tmp_path / "work", CAME_FROM)
    (tmp_path / "mine.txt").write_text("1 - 2   2 - 3*", "utf-16")
    done = run("watch", "littlejohns", "--work", work, tmp_path / "mine.txt", 1, 1, "--no-open")
    assert "returned True, which is right" in " ".join(done.stdout.split())
    written = Path(done.stdout.splitlines()[-1].strip())
    page = browser.new_page(viewport={"width": 1366, "height": 650}, reduced_motion="reduce")
    page.goto(written.as_uri())
    for panel in (".controls", ".board", ".stack", ".files"):
        box = page.locator(panel).bounding_box()
        assert box["y"] + box["height"] <= 650 and box["width"] > 250, panel
    start = middle_of(page, ".spot")
    while "walk(row 1 column 1, row 1 column 2) begins" not in page.inner_text(".now"):
        assert not page.inner_text(".now").startswith("check(row 1 column 1) returns")
        page.keyboard.press("ArrowRight")
    assert middle_of(page, ".spot").expected[0] > start.expected[0] + 20
    assert "def walk" in page.inner_text(".files .at-fault")
    page.close()
    shutil.rmtree(written.parent)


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
