"""A small graded class, and ways to fill in its review sheet."""

import csv
import json
import re
from html import unescape

from harness import Graded, settings

from grader.grading.reporting import report_again

SUITE = "from work import double\n\ndef test_double():\n    assert double(2) == 4\n"
RIGHT = "def double(n):\n    return 2 * n\n"
WRONG = "def double(n):\n    return n\n"
MANUAL = '[[criteria]]\nid = "essay"\nkind = "manual"\ntitle = "The essay"\npoints = 5\n'
TOML = settings(criterion=MANUAL)


def fill_in(output, *rows):
    """Add rows, each a dict by column, below those that the sheet has."""
    path = output / "review.csv"
    header = path.read_text("utf-8-sig").splitlines()[0].split(",")
    with path.open("a", encoding="utf-8", newline="") as sheet:
        csv.DictWriter(sheet, header).writerows(rows)


def row(id, action, points="", reason="", **more):
    return {"id": id, "action": action, "points": points, "reason": reason, **more}


def reported(output):
    done = report_again(output)
    return Graded(0, "\n".join([*done.moves, *done.run.warnings]), output)


def changes(graded, student):
    return [(one["kind"], one.get("points", 0)) for one in graded[student]["adjustments"]]


def words(page):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", page)).split())


def write_gradescope(folder, submissions):
    """Each submission is its code, its time and the logins of those who handed it in."""
    metadata = {}
    for number, (code, time, logins) in enumerate(submissions, 100):
        (folder / f"submission_{number}").mkdir(parents=True)
        (folder / f"submission_{number}" / "work.py").write_text(code)
        people = [
            {":name": f"Student {login.title()}", ":email": f"{login}@example.edu", ":sid": login}
            for login in logins
        ]
        metadata[f"submission_{number}"] = {":submitters": people, ":created_at": time}
    (folder / "submission_metadata.yml").write_text(json.dumps(metadata, indent=2))
    return folder
