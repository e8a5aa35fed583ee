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
