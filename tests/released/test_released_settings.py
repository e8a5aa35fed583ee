"""An assignment.toml of format 1 still means what it meant."""

import sys

from harness import write_tree
from released.stored_course import DATA

from grader.loading import load_assignment

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

KINDS = [
    "SuiteCriterion",
    "StyleCriterion",
    "TesterCriterion",
    "StructureCriterion",
    "ConventionsCriterion",
    "AnswersCriterion",
    "ManualCriterion",
]
FEW_KEYS = """
    title = "Few keys"
    files = ["till.py", "t.py", "notes.txt"]
    deadline = { due = 2026-02-06T23:59:00-06:00 }
    criteria = [
      { id = "a", points = 1, suite = "till_test.py", tests = { test_pay = {} } },
      { id = "b", points = 1, kind = "style" },
      { id = "c", points = 1, kind = "tester", tester = "t.py", subject = "till.T", bugs = "b" },
      { id = "d", points = 1, kind = "structure", private = ["till"] },
      { id = "e", points = 1, kind = "conventions", header = ["Name"] },
      { id = "f", points = 1, kind = "answers", file = "notes.txt", questions = 1 },
      { id = "g", points = 1, kind = "manual" },
    ]
"""
DEFAULTS = {
    "note_other_files": False,
    "gates": {"signatures": [], "forbidden_names": [], "may_open_files": True, "scripts": []},
    "limits": {
        "memory_mb": 512,
        "scratch_mb": 64,
        "output_mb": 16,
        "import_seconds": 5,
        "elapsed_seconds": None,
        "submission_seconds": 600,
    },
    "deadline": {
        "grace_minutes": 0,
        "percent": 0,
        "percent_per_day": 0,
        "percent_of": "maximum",
        "most_days": None,
    },
    "criteria": [
        {
            "required": False,
            "hidden": False,
            "all_or_nothing": True,
            "timeout": 5,
            "isolation": "auto",  # which is split wherever split worked
            "tests": {"test_pay": {"weight": None, "hidden": None}},
        },
        {"max_line_length": 79, "ignore": [], "select": []},
        {"all_or_nothing": True, "coverage_weight": 1, "timeout": 5},
        {"all_or_nothing": True, "timeout": 2, "inputs": [[]]},
        {"all_or_nothing": True, "docstrings": False, "files": []},
        {"all_or_nothing": True, "header": [], "pair_header": []},
        {"required": False},
    ],
}


def shaped_like(wanted, loaded):
    """The loaded settings as plain data, with only the keys that `wanted` has."""
    if isinstance(wanted, list):
        return [shaped_like(*pair) for pair in zip(wanted, loaded, strict=True)]
    if isinstance(wanted, dict):
        return {
            key: shaped_like(one, loaded[key] if isinstance(loaded, dict) else getattr(loaded, key))
            for key, one in wanted.items()
        }
    return loaded


def kinds_of(assignment):
    return [type(criterion).__name__ for criterion in assignment.settings.criteria]


def test_every_key_loads_with_the_value_written():
    folder = DATA / "every_key"
    written = tomllib.loads((folder / "assignment.toml").read_text("utf-8"))
    for criterion in written["criteria"]:
        del criterion["kind"]  # it chooses the class
    assignment = load_assignment(folder)
    assert kinds_of(assignment) == KINDS
    assert shaped_like(written, assignment.settings) == written
    assert assignment.max_score == 100
    assert assignment.boards == folder / "boards"


def test_keys_that_are_left_out_keep_their_defaults(tmp_path):
    assignment = load_assignment(write_tree(tmp_path, {"assignment.toml": FEW_KEYS}))
    assert kinds_of(assignment) == KINDS
    assert shaped_like(DEFAULTS, assignment.settings) == DEFAULTS
