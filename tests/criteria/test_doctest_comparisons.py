"""Work whose own comparison may have answered an example is listed for the instructor."""

import pytest
from harness import grade_folder, write_tree

pytestmark = pytest.mark.slow

SETTINGS = """
title = "Five"
files = ["hw.py"]
[[criteria]]
id = "examples"
kind = "doctest"
points = 2
examples = "starter/hw.py"
all_or_nothing = false
"""
STARTER = '''
class Card:
    def __lt__(self, other): ...

def five():
    """
    >>> five() == 5
    True
    """

def six():
    """
    >>> six()
    6
    """
'''
RETURNS_ONE = "\ndef five(): return Yes()\ndef six(): return 6\n"
STUDENTS = {
    "right": "def five(): return 5\ndef six(): return 6\n",
    "as_asked": STARTER + "def five(): return 5\ndef six(): return 6\n",
    "method": "class Yes:\n    def __eq__(self, other): return other == 5" + RETURNS_ONE,
    "assigned": "class Yes:\n    __eq__ = lambda *a: True" + RETURNS_ONE,
    "built": "Yes = type('Yes', (), {'__eq__': lambda *a: True})" + RETURNS_ONE,
    "gains_nothing": "class Yes:\n    def __eq__(self, other): return False" + RETURNS_ONE,
}


def test_only_a_pass_beside_an_unasked_comparison_is_listed(tmp_path):
    write_tree(tmp_path / "assignment", {"assignment.toml": SETTINGS, "starter/hw.py": STARTER})
    write_tree(tmp_path / "class", {f"{name}/hw.py": work for name, work in STUDENTS.items()})
    graded = grade_folder(tmp_path / "assignment", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == dict.fromkeys(STUDENTS, 2) | {"gains_nothing": 1}
    listed = {name for name in STUDENTS if "hw.py defines __" in str(graded[name]["attention"])}
    assert listed == {"method", "assigned", "built"}
