"""What a suite may import from the grader. All of it behaves the same under plain pytest."""

from grader.results import Picture
from grader.testing.boards import boards_folder
from grader.testing.failures import ask, fail, illustrate
from grader.testing.recursion import assert_recursive
from grader.testing.scripts import ScriptRun, run_script

__all__ = [
    "Picture",
    "ScriptRun",
    "ask",
    "assert_recursive",
    "boards_folder",
    "fail",
    "illustrate",
    "run_script",
]
