"""A cycle of calls that the sandbox reports counts only if the source allows it."""

import ast

import pytest

from grader.results import Frame
from grader.source.recursion import is_possible

SOURCE = """\
class Checker:
    def __init__(self, items): self.items = list(items)
    def loop(self): return [len(item) for item in self.items]
    def direct(self): return self.direct()
def ping(): return pong()
def pong(): return ping()
def tabled(n): return TABLE[n](n)
def plain(n): return ping()
TABLE = [tabled, plain, Checker.loop, "loop", lambda n: abs(n)]
"""


@pytest.mark.parametrize(
    ("cycle", "possible"),
    [
        ([(4, "direct")], True),
        ([(5, "ping"), (6, "pong")], True),
        ([(7, "tabled")], True),
        ([(3, "loop")], False),
        ([(2, "__init__")], False),
        ([(9, "<lambda>")], False),
        ([(5, "ping"), (8, "plain")], False),
        ([(3, "direct")], False),
        ([(4, "absent")], False),
        ([], False),
    ],
)
def test_cycle_against_source(cycle, possible):
    frames = [Frame("work.py", line, function) for line, function in cycle]
    assert is_possible(frames, {"work.py": ast.parse(SOURCE)}) is possible
