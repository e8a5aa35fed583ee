"""Reports that are rendered for the export: a group's page, and Markdown for repositories."""

import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.report.markdown import blocks

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
ODD = "<img src=x> [a](b) ![c](d) *e* _f_ `g` | h &amp;\n# i\n```\n- j\n===\n1. k\n    l"
SHARED = {"kind": "deduction", "points": -2, "reason": "No docstrings"}
OWN = {"kind": "deduction", "points": -5, "reason": "Missed the demo"}


def group(label):
    hand_in = {"label": label, "group": "Team"}
    both = {"hand_in": hand_in, "automatic_score": 35}
    return (
        both | {"id": "ben", "score": 28, "adjustments": [SHARED, OWN]},
        both | {"id": "ida", "score": 33, "adjustments": [SHARED], "work_of": "ben"},
    )


def packed(exporter):
    done = exporter.run("--feedback", "back.zip")
    assert done.status == 0, done.printed
    with zipfile.ZipFile(exporter.home / "back.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    ("download", "label", "file"),
    [
        ("Moodle", "Team_77_assignsubmission_file", "feedback.html"),
        ("git clones", "lab-2-team", "FEEDBACK.md"),
    ],
)
def test_a_group_gets_one_report_without_a_members_own_changes(exporter, download, label, file):
    exporter.results(*group(label), download=download)
    ((name, report),) = packed(exporter).items()
    assert name == f"{label}/{file}"
    assert "No docstrings" in report and "33 / 40" in report
    assert not re.search(r"Missed the demo|28 / 40|\bben\b", report)


def test_moodles_default_group_has_no_place(exporter):
    exporter.results(*group("Default group_assignsubmission_file"), download="Moodle")
    assert packed(exporter) == {}


def test_markdown_says_what_the_page_does_and_nothing_for_staff(exporter):
    seen = {"cause": "wrong_answer", "message": ODD, "hint": ODD, "call": ODD, "output": ODD}
    seen |= {"expected": "4", "actual": ODD, "frames": [{"file": "hw.py", "line": 3}]}
    hidden = {"problem": {"cause": "hidden", "message": "A hidden test failed."}, "hidden": True}
    hidden["staff_problem"] = {"cause": "wrong_answer", "message": "SECRET"}
    failed = {"status": "failed", "score": 0, "max_score": 20}
    tests = [failed | {"id": "a", "name": ODD, "problem": seen}]
    tests.append(failed | {"id": "SECRET", "name": "Hidden test 1", **hidden})
    part = failed | {"id": "t", "title": "Tests", "tests": tests, "for_marker": ["SECRET"]}
    ann = {"id": "ann", "hand_in": {"label": "lab-ann"}, "identity": {"name": ODD}, "notes": [ODD]}
    ann |= {"score": 8.125, "criteria": [part], "attention": ["SECRET"], "sources": {"hw.py": ODD}}
    exporter.results(ann, download="git clones")
    report = packed(exporter)["lab-ann/FEEDBACK.md"]
    assert "8.13 / 40" in report and "A hidden test failed." in report and "SECRET" not in report
    page = MARKDOWN.render(report)
    assert not re.search(r"<(img|a|em|ol)\b", page) and page.count("<h1>") == 1
    assert page.endswith("<p>Made by grader 1.</p>\n")


@settings(max_examples=150)
@given(st.text("\\`*_[]()<>&|~#!-+=:.1 a\n", max_size=12))
def test_any_text_stays_text(text):
    for block in (blocks.paragraph(text), blocks.inline(text)):
        tokens = MARKDOWN.parse(block)
        assert [one.type for one in tokens[::2]] in ([], ["paragraph_open", "paragraph_close"])
        inner = tokens[1].children if tokens else []
        assert {one.type for one in inner} <= {"text", "hardbreak"}
        assert " ".join(one.content for one in inner).split() == text.split()
    assert [one.type for one in MARKDOWN.parse(blocks.code(text) + "\n\n---")] == ["fence", "hr"]


def test_a_folder_of_reports_replaces_only_earlier_ones(exporter):
    def repositories(*names):
        people = ({"id": name, "hand_in": {"repository": f"lab-{name}"}} for name in names)
        exporter.results(*people)
        return exporter.run("--feedback", "back").status

    back = exporter.home / "back"
    assert repositories("ann", "ben") == repositories("ann", "../up") == 0
    assert [path.relative_to(back).as_posix() for path in back.rglob("*")] == [
        "lab-ann",
        "lab-ann/FEEDBACK.md",
    ]
    assert "packed by" not in MARKDOWN.render((back / "lab-ann/FEEDBACK.md").read_text("utf-8"))
    (back / "lab-ann/hw.py").write_text("precious")
    assert repositories("ann") == 2 and (back / "lab-ann/FEEDBACK.md").exists()
