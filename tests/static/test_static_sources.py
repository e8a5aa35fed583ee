"""Which files count, and what a student is told when one does not compile."""

import time
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.judge.gates.static import forbidden_names, opened_files

MAIN = "pack/rules/main.py"


@pytest.mark.parametrize(
    ("line", "helper"),
    [
        ("import helper", "helper.py"),
        ("import helper", "pack/rules/helper.py"),
        ("def f():\n    from helper import x", "helper/__init__.py"),
        ("from . import helper", "pack/rules/helper.py"),
        ("from ..tools.helper import x", "pack/tools/helper.py"),
        ("from pack.rules import helper as h", "pack/rules/helper.py"),
        ("import pack.helper", "pack/helper.py"),
        ("importlib.import_module('pack.' + 'helper')", "pack/helper.py"),
        ("import_module('.helper', __package__)", "pack/rules/helper.py"),
        ("import_module('.helper', package='pack')", "pack/helper.py"),
        ("__import__('pack', fromlist=['helper'])", "pack/helper.py"),
        ("", "pack/__init__.py"),
    ],
)
def test_what_is_imported_counts_and_scratch_does_not(sources_of, line, helper):
    others = {helper: "import deeper", "deeper.py": "import pack.rules.main", "scratch.py": "(("}
    sources = sources_of(line, others)
    assert list(sources.texts) == list(sources.trees) == [MAIN, helper, "deeper.py"]
    assert sources.problems == []


def test_a_star_import_loads_what_the_package_lists(sources_of):
    package = {"kit/__init__.py": "__all__ = ['used']", "kit/used.py": "", "kit/spare.py": ""}
    assert set(sources_of("from kit import *", package).texts) == {
        MAIN,
        "kit/__init__.py",
        "kit/used.py",
    }


def test_other_modules_are_listed_but_not_read(sources_of):
    main = "import os.path, sys, json\nfrom pack import game\nfrom numpy.linalg import norm"
    sources = sources_of(main, {"sys.py": "((", "json/notes.txt": ""})
    assert sources.imported == {"os.path", "sys", "json", "pack.game", "numpy.linalg"}
    assert list(sources.texts) == [MAIN]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x = 1\nprint 'hello'\n", 2, "Python 2"),
        ("x = 1\nreturn x\n", 2, "inside a function"),
        ("if x:\n        a = 1\n\tb = 2\n", 3, "tabs and spaces"),
        ("x = 1\ny = \0\n", 2, "NUL"),
        ("x = \u201chello\u201d\n", 1, "curly quote"),
        ("x =\u00a01\n", 1, "invisible"),
        ("x = 1\x1b[2J\n", 1, "Python cannot read"),
        ("def f(\n", 1, "closing partner"),
        ("x = 1\n<<<<<<< HEAD\n", 2, "merge conflict"),
        ("{\\rtf1\\ansi x = 1}", 1, "plain text"),
    ],
)
def test_a_file_that_does_not_compile_is_explained(sources_of, text, line, words):
    sources = sources_of("import helper", {"helper.py": text})
    [problem] = sources.problems
    [frame] = problem.frames
    assert (frame.file, frame.line) == ("helper.py", line)
    assert words in problem.message + problem.hint
    assert problem.message.isprintable()
    assert "helper.py" in sources.texts and "helper.py" not in sources.trees


def test_the_column_counts_characters(sources_of):
    [problem] = sources_of("é = \u201cx\u201d\n").problems
    assert problem.frames[0].column == 5


def test_warnings_neither_leak_nor_fail(sources_of):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert sources_of("x = '\\d' is 1\nassert (1, 2)\n").problems == []
    assert caught == []


def nested_finally(depth):
    return "".join(f"{' ' * n}try: f()\n{' ' * n}finally:\n" for n in range(depth)) + (
        " " * depth + "f()\n"
    )


EXHAUSTING = {
    "brackets": "x = " + "(" * 5000 + ")" * 5000,
    "sum": "x = " + "1 + " * 100_000 + "1",
    "sum over lines": "x = (" + "a+\n" * 50_000 + "a)",
    "signs": "x = " + "-" * 100_000 + "1",
    "attributes": "x" + ".a" * 100_000,
    "lambdas": "x = (" + "lambda:\n" * 3500 + "1)",
    "blocks": "".join(" " * n + "if x:\n" for n in range(150)) + " " * 150 + "pass",
    "unclosed": "{" * 60 + ":",
    "finally": nested_finally(40),
    "length": "x = 1\n" * 200_000,
}


@pytest.mark.parametrize("text", EXHAUSTING.values(), ids=EXHAUSTING)
def test_source_that_exhausts_python_is_a_problem_not_a_stall(sources_of, text):
    start = time.process_time()
    assert [problem.cause for problem in sources_of(text).problems] == ["syntax"]
    assert time.process_time() - start < 3


def test_large_honest_source_compiles_and_is_checked(sources_of):
    branches = "".join(f"elif x == {number}:\n    pass\n" for number in range(400))
    table = "WORDS = [\n" + "    'word',\n" * 4000 + "]\n"
    sources = sources_of(f"{table}if x:\n    pass\n{branches}else:\n    open(x)\n")
    assert sources.problems == []
    assert len(opened_files(sources)) == 1


PIECES = ["import ", "from ", ".", "a", "open", "(", ")", "=", "\n", " ", "'", "\\", "\f", "é", ":"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_gives_a_tree_or_a_problem_inside_the_file(sources_of, text):
    sources = sources_of(text)
    assert len(sources.trees) + len(sources.problems) == 1
    for problem in sources.problems + opened_files(sources) + forbidden_names(sources, ["a.a"]):
        assert all(1 <= frame.line <= text.count("\n") + 1 for frame in problem.frames)
