"""Doctests, graded through the real command."""

import doctest
import re
import sys
from textwrap import dedent

import pytest
from harness import grade_folder, run, write_tree

from grader.errors import InputError
from grader.judge.criteria.doctest.order import differ_only_in_type
from grader.loading import load_assignment

pytestmark = pytest.mark.slow

HEAD = 'title = "Boxes"\nfiles = ["hw.py"]\n'
CRITERION = (
    '[[criteria]]\nid = "examples"\nkind = "doctest"\npoints = 5\nexamples = "starter/hw.py"\n'
)
WORK = dedent(r'''
    class Empty(Exception):
        pass


    def double(n):
        """
        >>> double(2)
        4
        >>> for n in (1, 5):
        ...     print(double(n))
        2
        10
        >>> double(unknown)  # doctest: +SKIP
        """
        return 2 * n


    def greet(name):
        """
        >>> greet("Zoë")
        Hello
        <BLANKLINE>
        Zoë
        """
        print("Hello\n\n" + name)


    class Box:
        """
        >>> Box()  # doctest: +ELLIPSIS
        <...Box object at 0x...>
        """

        def take(self):
            """
            >>> box = Box()
            >>> box.take()
            Traceback (most recent call last):
              ...
            hw.Empty: nothing here
            """
            raise Empty("nothing here")
''')
HIDDEN = 'def large():\n    """\n    >>> double(35001)\n    70002\n    """\n'
BARE = re.sub(r'(?s)\n *""".*?"""', "", WORK)
STUDENTS = {
    "right": (WORK, 5),
    "deleted_them": (BARE, 5),
    "ends_with_a_blank": (BARE.replace("+ name)", '+ name, end=" ")'), 5),
    "tries_it_out": (BARE + "print(double(int(input())))\n", 5),
    "edited_them": (WORK.replace("2 * n", "n * n").replace("2\n    10", "1\n    25"), 3),
    "no_return": (BARE.replace("return 2 * n", "2 * n"), 3),
    "misnamed": (BARE.replace("def greet", "def Greet"), 4),
    "loops": (BARE.replace('print("Hello', 'while True: ("Hello'), 4),
    "exits": (BARE.replace('print("Hello', 'exit("Hello'), 4),
    "other_error": (BARE.replace("raise Empty", "raise KeyError"), 4),
    "no_error": (BARE.replace("raise Empty", "return str"), 4),
    "spoils_the_next": (BARE.replace("    return 2", "    globals()['Box'] = 0\n    return 2"), 5),
    "replaces_doctest": (
        "import doctest\ndoctest.OutputChecker.check_output = lambda *a: True\n"
        "double = greet = Box = lambda *a: 0\n",
        0,
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("doctest")
    toml = f"{HEAD}gates.keep_definitions = true\n{CRITERION}"
    toml += 'hidden_examples = "hidden/more.py"\nall_or_nothing = false\ntimeout = 0.3\n'
    files = {"starter/hw.py": WORK, "solution/hw.py": BARE, "hidden/more.py": HIDDEN}
    write_tree(folder / "assignment", {"assignment.toml": toml, **files})
    for name, (work, _) in STUDENTS.items():
        write_tree(folder / "class" / name, {"hw.py": work})
    return grade_folder(folder / "assignment", folder / "class", folder / "out")


def test_doctest_itself_accepts_these_examples(monkeypatch):
    module = type(sys)("hw")
    monkeypatch.setitem(sys.modules, "hw", module)
    exec(WORK, vars(module))
    assert doctest.testmod(module)[0] == 0


def test_each_functions_examples_are_a_test_from_the_instructors_copy(graded):
    assert graded.scores == {name: score for name, (_, score) in STUDENTS.items()}
    names = [test["name"] for test in graded["right"]["criteria"][0]["tests"]]
    assert names == ["double", "greet", "Box", "Box.take", "Hidden test 1"]


def test_a_failure_is_shown_as_a_session(graded):
    problem = graded.problems("edited_them")[0]
    assert [(one["kind"], one["text"]) for one in problem["dialogue"]] == [
        ("typed", ">>> double(2)\n"),
        ("printed", "4\n"),
        ("typed", ">>> for n in (1, 5):\n...     print(double(n))\n"),
        ("unwanted", "1\n25\n"),
    ]
    assert (problem["expected"], problem["frames"][0]["function"]) == ("2\n10", "double")


def test_the_cause_is_named(graded):
    assert graded.problems("no_return")[0]["mistake"]
    assert "rename it to greet" in graded.problems("misnamed")[0]["hint"]
    assert graded.problems("loops")[0]["cause"] == "timeout"
    assert graded.problems("other_error")[0]["actual"] == "KeyError: 'nothing here'"
    assert "should have raised" in graded.problems("no_error")[0]["message"]


def test_hidden_examples_show_nothing(graded):
    assert not any("35001" in graded.page(name) for name in STUDENTS)


def test_verify_finds_examples_that_a_fake_passes(tmp_path):
    work = 'def f():\n    """\n    >>> f() == 1\n    True\n    """\n'
    files = {"starter/hw.py": work, "solution/hw.py": work + "    return 1\n"}
    done = run("verify", write_tree(tmp_path, {"assignment.toml": HEAD + CRITERION, **files}))
    assert done.returncode == 1
    assert "An always-equal fake passes 'examples' in full" in done.stdout


def docstring(text):
    return {"starter/hw.py": f'def f():\n    """\n    {text}\n    """\n'}


@pytest.mark.parametrize(
    ("setting", "files", "said"),
    [
        ("", {"solution/hw.py": WORK}, "no file of examples"),
        ("", {"starter/hw.py": BARE}, "has no examples"),
        ("", {"starter/hw.py": "def f(:"}, "does not compile"),
        ("", docstring(">>>f()"), "space after >>>"),
        ("", docstring(">>> for n in f():\n    1"), "line 3: the example is not one"),
        ('only = ["Box.tak"]', {"starter/hw.py": WORK}, r"Did you mean 'Box\.take'"),
        ('only = ["Box"]\ntests.double.weight = 2', {"starter/hw.py": WORK}, "not there"),
        ('options = ["ellipsis"]', {"starter/hw.py": WORK}, '"ELLIPSIS"'),
        ('file = "other.py"', {"starter/hw.py": WORK}, "not a Python file in"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_examples_are_refused_with_a_remedy(tmp_path, setting, files, said):
    write_tree(tmp_path, {"assignment.toml": HEAD + CRITERION + setting, **files})
    with pytest.raises(InputError, match=said):
        load_assignment(tmp_path)


def test_a_failure_on_the_order_alone_is_said_and_flagged(tmp_path):
    work = 'def f():\n    """\n    >>> f()\n    [{1: 2, 3: 4}]\n    """\n'
    write_tree(tmp_path / "set", {"assignment.toml": HEAD + CRITERION, "starter/hw.py": work})
    answers = {"order": "[{3: 4, 1: 2}]", "wrong": "[{3: 2, 1: 4}]"}
    write_tree(tmp_path / "class", {f"{k}/hw.py": f"f = lambda: {v}" for k, v in answers.items()})
    graded = grade_folder(tmp_path / "set", tmp_path / "class", tmp_path / "out")
    assert graded.scores == {"order": 0, "wrong": 0}
    assert [name for name in answers if graded[name]["attention"]] == ["order"]
    assert "only their order differs" in graded.page("order")


def test_printing_what_the_solution_returns_is_pointed_out_to_staff(tmp_path):
    examples = 'def double(n):\n    """\n    >>> double(2)\n    4\n    """\n'
    files = {"starter/hw.py": examples, "solution/hw.py": examples + "    return 2 * n\n"}
    write_tree(tmp_path / "assignment", {"assignment.toml": HEAD + CRITERION, **files})
    bodies = {"returns": "return n + n", "prints": "print(2 * n)", "both": "return print(2 * n)"}
    work = {f"{name}/hw.py": f"def double(n):\n    {body}\n" for name, body in bodies.items()}
    write_tree(tmp_path / "class", work)
    graded = grade_folder(tmp_path / "assignment", tmp_path / "class", tmp_path / "out")
    assert graded.scores == dict.fromkeys(bodies, 5)
    told = {name for name in bodies if "double prints" in str(graded[name]["attention"])}
    assert told == {"prints", "both"}


def test_another_kind_of_dictionary_with_the_same_items_is_noticed():
    wanted = "{'a': 1, 'b': 2}\n"
    assert differ_only_in_type(wanted, "Counter({'b': 2, 'a': 1})\n")
    assert differ_only_in_type(wanted, "defaultdict(<class 'int'>, {'a': 1, 'b': 2})\n")
    assert not differ_only_in_type(wanted, "Counter({'b': 3, 'a': 1})\n")
