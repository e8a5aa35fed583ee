"""A model-written problem set with every kind of rubric, for trying in each place that grades."""

from harness import write_tree
from ipynb import notebook

SETTINGS = """
    title = "Problem set"
    files = ["sums.py", "words.py", "notes.ipynb"]
    optional_files = ["bonus.py"]
    extra_credit_cap = 2
    [gates]
    scope = "criterion"
    keep_definitions = true
    [[criteria]]
    id = "sums"
    kind = "io"
    points = 4
    program = "sums.py"
    cases = "cases"
    prompts = "ignored"
    all_or_nothing = false
    tests.SECRET.hint = "Think of SECRET numbers."
    tests.three.extra_credit = true
    [[criteria]]
    id = "words"
    kind = "doctest"
    points = 2
    examples = "solution/words.py"
    hidden_examples = "more/words.py"
    all_or_nothing = false
    [[criteria]]
    id = "notes"
    suite = "tests/test_*.py"
    tests.test_half.weight = 3
    [[criteria]]
    id = "cells"
    kind = "doctest"
    points = 1
    examples = "starter/notes.ipynb"
    [[criteria]]
    id = "bonus"
    points = 2
    extra_credit = true
    suite = "tests/bonus_test.py"
"""
SUMS = """
import sys

total = int(input("First: ")) + int(input("Second: "))
print(total + sum(map(int, sys.argv[1:])))
"""
SHOUT = 'def shout(word):\n    """\n    >>> shout("hi")\n    \'HI\'\n    """\n'
HALF = 'def half(n):\n    """\n    >>> half(3)\n    1.5\n    """\n'
RIGHT = {
    "sums.py": SUMS.lstrip(),
    "words.py": SHOUT + "    return word.upper()\n",
    "notes.ipynb": notebook("%matplotlib inline", HALF + "    return n / 2"),
    "bonus.py": "ONE = 1\n",
}
# 2 for one of two cases, 2 for words despite its last line, and nothing for the rest.
PARTLY = {
    "sums.py": "print(int(input()) * int(input()))\n",
    "words.py": RIGHT["words.py"] + "\n\nprint(shout(input()))\n",
}
FILES = {
    "cases/two.in": "2\n2\n",
    "cases/two.out": "4\n",
    "cases/three.in": "1\n2\n",
    "cases/three.args": "3",
    "cases/three.out": "6\n",
    "cases/hidden/SECRET.in": "70001\n2\n",
    "cases/hidden/SECRET.out": "70003\n",
    "more/words.py": '"""\n>>> shout("secret")\n\'SECRET\'\n"""\n',
    "tests/test_notes.py": "from notes import half\ndef test_half():\n    assert half(1) == 0.5\n",
    "tests/bonus_test.py": "import bonus\ndef test_one():\n    assert bonus.ONE == 1\n",
    "starter/notes.ipynb": notebook(HALF),
    **{f"solution/{name}": text for name, text in RIGHT.items()},
    "solution/words.py": RIGHT["words.py"] + "# SECRET\n",
}


def write_problem_set(folder, more=""):
    """It is out of 10, and `RIGHT` gets 12. `more` holds further criteria."""
    return write_tree(folder, {"assignment.toml": SETTINGS + more, **FILES})
