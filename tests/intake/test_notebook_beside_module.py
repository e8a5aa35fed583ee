"""A notebook that is handed in beside the untouched module of its name. All is model-written."""

import json

import pytest
from harness import write_tree

from grader.intake import take_in
from grader.loading import load_assignment
from grader.submission import Entry

STARTER = "def f():\n    return 0\n"
TOML = 'title = "A"\nfiles = ["lab.py"]\n[[criteria]]\nid = "a"\npoints = 1\nsuite = "test_a.py"'


@pytest.mark.parametrize(
    ("code", "is_taken"),
    [("from lab import *", False), ("f = abs", True), ("%%writefile lab.py\nimport lab", True)],
)
def test_it_stands_for_the_module_unless_it_imports_it(tmp_path, code, is_taken):
    files = {"assignment.toml": TOML, "test_a.py": "def test_it(): pass", "starter/lab.py": STARTER}
    notebook = {"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": code}]}
    work = write_tree(tmp_path / "work", {"lab.py": STARTER, "lab.ipynb": json.dumps(notebook)})
    taken = take_in(Entry("a", work), load_assignment(write_tree(tmp_path / "a", files)))
    assert (taken.files["lab.py"] != STARTER.encode()) == is_taken


@pytest.mark.parametrize("module", [f"{STARTER}\n", "\n"])
def test_a_blank_line_in_the_module_is_no_work(tmp_path, module):
    """There is work in another file, so the submission as a whole is not the starter."""
    settings = TOML.replace('"lab.py"', '"lab.py", "other.py"')
    files = {"assignment.toml": settings, "test_a.py": "", "starter/lab.py": STARTER}
    cells = [{"cell_type": "code", "source": "f = abs"}]
    handed_in = {"lab.py": module, "lab.ipynb": json.dumps({"cells": cells}), "other.py": "x = 1"}
    work = tmp_path / "work"
    work.mkdir()
    for name, text in handed_in.items():
        (work / name).write_text(text)
    taken = take_in(Entry("a", work), load_assignment(write_tree(tmp_path / "a", files)))
    assert taken.files["lab.py"] == b"f = abs\n"
