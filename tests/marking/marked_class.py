"""A small graded class, and the marking app on it as a real process."""

import csv
import json
import re
import subprocess
import time
import urllib.error
import urllib.request

from harness import GRADER, Graded, grade_folder, settings, write_tree
from review.review_course import MANUAL, RIGHT, SUITE, WRONG, write_gradescope

TOP = """
    [deadline]
    due = 2031-03-05T23:59:00Z
    percent = 20
    percent_of = "score"
    [[rubric_items]]
    id = "terse"
    reason = "Say more."
    deduct = 1
"""
ANSWERS = (
    '[[criteria]]\nid = "sheet"\nkind = "answers"\npoints = 0\nfile = "a.txt"\nquestions = 2\n'
)
TOML = settings(TOP, MANUAL + ANSWERS, files=["work.py", "a.txt"])
MARKUP = "<img src=x onerror=\"document.title='ran'\">"
ON_TIME, LATE = "2031-03-05T10:00:00Z", "2031-03-07T10:00:00Z"
# Each submission's code, time, logins and second answer.
WORK = [
    (f"# Name: Student Ann\n{RIGHT}", ON_TIME, ["ann"], "Blue"),
    (RIGHT, ON_TIME, ["bob", "cyd"], "Blue"),
    (RIGHT, LATE, ["dee"], "Red"),
    (f"{WRONG}# {MARKUP}\n", ON_TIME, ["eve"], f"It is {MARKUP}"),
    (f"# Slowly.\n{WRONG}", ON_TIME, ["fay"], ""),
]
AUTOMATIC = {"ann": 10, "bob": 10, "cyd": 10, "dee": 8, "eve": 0, "fay": 0}


def build_class(folder):
    write_tree(folder / "assignment", {"assignment.toml": TOML, "suites/work_test.py": SUITE})
    write_gradescope(folder / "class", [one[:3] for one in WORK])
    listing = folder / "class/submission_metadata.yml"
    listing.write_text(listing.read_text().replace("@example.edu", ""))  # for short ids
    for number, (*_, answer) in enumerate(WORK, 100):
        (folder / f"class/submission_{number}/a.txt").write_text(f"1. Yes\n2. {answer}\n")
    assert grade_again(folder).scores == AUTOMATIC


def grade_again(folder):
    return grade_folder(folder / "assignment", folder / "class", folder / "out")


def rows(output, **wanted):
    """The sheet's rows that decide something, without their empty cells."""
    with (output / "review.csv").open(encoding="utf-8-sig", newline="") as sheet:
        found = [{k: v for k, v in one.items() if v} for one in csv.DictReader(sheet)]
    filled = [
        r
        for r in found
        if r.keys() & {"points", "reason", "when"} or r["action"] not in ("mark", "deduct")
    ]
    return [one for one in filled if wanted.items() <= one.items()]


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class App:
    def __init__(self, output, *flags):
        self.output = output
        command = [*GRADER, "mark", output, "--no-browser", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = re.search(r"http\S+", self.process.stdout.readline())[0]

    def ask(self, path, body=None, headers=None):
        """The status, and the answer's text."""
        data = None if body is None else json.dumps(body).encode()
        address = path if path.startswith("http") else self.address + path
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(urllib.request.Request(address, data, headers or {})) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()

    def reported(self):
        until(lambda: json.loads(self.ask("status")[1])["current"])
        return Graded(0, "", self.output)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=120)


class Tab:
    def __init__(self, browser, app):
        self.page = browser.new_page()
        self.page.set_default_timeout(120_000)
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(app.address)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def type(self, text):
        """Without waiting for an answer between the keys. \\n is Enter, and \\t is Tab."""
        for part in re.split("(\t)", text):
            self.page.keyboard.press("Tab") if part == "\t" else self.page.keyboard.type(part)
        self.settle()

    def view(self, title):
        self.page.select_option("#view", label=title)
        self.settle()

    def text(self, selector):
        return " ".join(self.page.inner_text(selector).split())
