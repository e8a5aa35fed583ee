"""The import gate needs no sandbox for a file in which nothing runs."""

import pytest
from harness import grade, settings

from grader.source.definitions_only import only_defines


def test_functions_constants_and_a_main_block_only_define():
    source = b'''"""Text."""
LIMIT = 3
def f(n: int, *rest, base: "Any" = 2) -> bool:
    return 1 / 0
if __name__ == "__main__":
    input()
'''
    assert only_defines(source)


@pytest.mark.parametrize(
    "source",
    [
        "import numpy",
        "x = y",
        "a, b = 1",
        "f()",
        "def f(n=LIMIT): pass",
        "def f(*, n=1 / 0): pass",
        "def f(n: Number): pass",
        "def f(*n: Number): pass",
        "def f() -> List[int]: pass",
        "@missing\ndef f(): pass",
        "class A(B): pass",
        "def __getattr__(name): pass",
        "__path__ = 1",
        "if __name__ == '__main__': pass\nelse: f()",
        "if __name__ != '__main__': f()",
        "# coding: nonsense\n",
    ],
)
def test_anything_that_could_fail_does_not(source):
    assert not only_defines(source.encode())


def test_the_package_above_such_a_file_is_still_imported(tmp_path):
    work = {"hw/work.py": "def f():\n    return 1\n", "hw/__init__.py": "1 / 0\n"}
    suite = "def test_nothing_of_theirs():\n    pass\n"
    graded = grade(tmp_path, suite, {"ann": work}, toml=settings(files=["hw/work.py"]))
    assert graded.scores == {"ann": 0}
