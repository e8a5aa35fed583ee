"""The pages in a real Chromium: offline, on a phone, in the dark and on paper."""

import os
import shutil

import pytest
from msgspec.structs import replace
from report import sample_results as samples

from grader.report.html.class_page import render_class
from grader.report.html.student_page import render_student
from grader.report.summary import summarise

pytestmark = pytest.mark.slow

# The first has no window to draw, and takes half the time.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")

# The text whose contrast with the nearest background is under WCAG's 4.5 to 1.
FAINT_TEXT = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const luminance = colour => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
    const c = channels(colour)[i] / 255;
    return sum + weight * (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  }, 0.05);
  const background = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? background(element.parentElement) : colour;
  };
  return [...document.body.querySelectorAll("*")]
    .filter(e => [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim()))
    .filter(e => {
      const ink = getComputedStyle(e)[e instanceof SVGElement ? "fill" : "color"];
      const ratio = luminance(ink) / luminance(background(e));
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map(e => e.textContent);
}"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if chromium is None:
        unavailable("browser tests need Chromium on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("browser tests need playwright")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    results = {result.id: result for result in samples.whole_class() if result.id != "s9"}
    results |= {"hostile": samples.hostile(), "wide": samples.wrong(tiles=40)}
    texts = {name: render_student(samples.RUN, result) for name, result in results.items()}
    texts["staff"] = render_student(samples.RUN, results["hostile"], staff=True)
    results["twin"] = replace(results["hostile"], id="twin")  # so that its mistake is shared
    by_id = {result.id: result for result in results.values()}
    texts["index"] = render_class(samples.RUN, list(map(summarise, results.values())), by_id.get)
    folder = tmp_path_factory.mktemp("pages")
    for name, text in texts.items():
        (folder / f"{name}.html").write_text(text, encoding="utf-8")
    return {name: (folder / f"{name}.html").as_uri() for name in texts}


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
    yield page
    page.close()


def test_pages_ask_for_nothing_and_fit_a_phone(phone, pages):
    requests, complaints = [], []
    phone.on("request", lambda request: requests.append(request.url))
    phone.on("console", lambda message: complaints.append(message.text))
    for name, address in pages.items():
        phone.goto(address)
        phone.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, name
    assert requests == list(pages.values())
    assert complaints == []


@pytest.mark.parametrize("name", ["hostile", "staff", "index"])
def test_markup_is_shown_literally(phone, pages, name):
    phone.goto(pages[name])
    assert phone.locator("main script, img").count() == 0
    assert samples.MARKUP + r"\x1b[2J" in phone.inner_text("main")


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_all_text_has_enough_contrast(phone, pages, scheme, is_dark):
    phone.emulate_media(color_scheme=scheme)
    for name, address in pages.items():
        phone.goto(address)
        assert phone.evaluate(FAINT_TEXT) == [], name
    red = phone.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 128) == is_dark


def test_a_wide_picture_stays_readable_on_a_phone_and_whole_on_paper(phone, pages):
    phone.goto(pages["wide"])
    assert phone.locator(".drawing rect").first.bounding_box()["width"] >= 30
    phone.emulate_media(media="print")
    assert phone.locator(".drawing").bounding_box()["width"] <= 360


def test_paper_is_white_even_in_dark_mode(phone, pages):
    phone.emulate_media(media="print", color_scheme="dark")
    phone.goto(pages["wrong"])
    assert phone.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_a_trailing_space_can_be_seen(phone, pages):
    phone.goto(pages["partial"])
    mark = phone.locator(".actual mark")
    assert mark.inner_text() == "·"
    assert mark.is_visible()
