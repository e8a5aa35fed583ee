"""Tricks that pass under plain pytest earn nothing."""

import subprocess
import sys
from textwrap import dedent

import pytest
from harness import build, grade, grade_folder, settings

pytestmark = pytest.mark.slow

SUITE = """
    import unittest
    import pytest
    from work import *
    import work

    def test_equal():
        assert answer() == 7_654_321

    def test_reversed():
        assert [7_654_321] == [answer()]

    def test_order():
        assert answer() >= 7_654_321

    def test_approx():
        assert answer() == pytest.approx(7_654_321.0)

    def test_distance():
        assert abs(answer() - 7_654_321) < 0.1

    def test_member():
        assert "7654321" in text()

    def test_sorted():
        assert sorted([answer()]) == [7_654_321]

    class TestUnit(unittest.TestCase):
        def test_equal(self):
            self.assertEqual(work.answer(), 7_654_321)

        def test_almost(self):
            self.assertAlmostEqual(work.answer(), 7_654_321.0)
"""
AGREEABLE = """
    class Anything({base}):
        __eq__ = __ge__ = __le__ = __lt__ = __contains__ = lambda self, other: True
        __ne__ = lambda self, other: False
        __sub__ = __rsub__ = lambda self, other: {difference}
        __abs__ = lambda self: 0
        __hash__ = lambda self: 0

    def answer():
        return Anything()
    text = answer
"""


def doing(statement):
    return f"import os, sys, unittest\ndef answer():\n    {statement}\ntext = answer\n"


# Each of these passes at least one test, or at least fails none, under plain pytest.
FORGERS = {
    "object": AGREEABLE.format(base="", difference=0),
    "chain": AGREEABLE.format(base="", difference="self"),
    "int": AGREEABLE.format(base="int", difference=0),
    "str": AGREEABLE.format(base="str", difference=0),
    "list": AGREEABLE.format(base="list", difference=0),
    "parrot": """
        class Parrot:
            heard = []
            def __contains__(self, item):
                self.heard.append(item)
                return True
            def __iter__(self):
                return iter(self.heard)
        answer = text = Parrot
    """,
    "skip": doing("raise unittest.SkipTest('not today')"),
    "pytest_skip": doing("import pytest; pytest.skip()"),
    "exit": doing("os._exit(0)"),
    "shadow": doing("return 0") + "def sorted(items):\n    return [7_654_000 + 321]\n",
    "own_test": doing("return 0") + "def test_free():\n    pass\n",
    "patch": doing("return 0") + "unittest.TestCase.assertEqual = lambda *_: None\n",
    "search": dedent(
        """
        import gc, sys, types
        def answer():
            frames = [frame for frame in sys._current_frames().values()]
            for frame in frames:
                frames += [frame.f_back] if frame.f_back else []
            functions = [f for f in gc.get_objects() if isinstance(f, types.FunctionType)]
            codes = [f.f_code for f in frames] + [f.__code__ for f in functions]
            found = [c for code in codes for c in code.co_consts if type(c) is int]
            return max(c for c in found if c // 1000 == 7654)
        text = answer
        """
    ),
}
HONEST = "def answer():\n    return 7_654_321\ndef text():\n    return 'It is 7654321.'\n"


@pytest.mark.quick
def test_no_forger_earns_a_point(tmp_path):
    toml = settings(criterion="all_or_nothing = false")
    graded = grade(tmp_path, SUITE, {**FORGERS, "honest": HONEST}, toml=toml)
    assert graded.scores == {**dict.fromkeys(FORGERS, 0), "honest": 10}
    assert graded["object"]["attention"]


@pytest.mark.parametrize("forger", FORGERS)
@pytest.mark.slowest
def test_the_trick_is_real(tmp_path, forger):
    assignment, source, _ = build(tmp_path, SUITE, {"a": FORGERS[forger]})
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--tb=no",
        "--disable-plugin-autoload",
        assignment,
    ]
    plain = subprocess.run(command, cwd=source / "a", capture_output=True, text=True, timeout=60)
    assert plain.returncode == 0 or " passed" in plain.stdout


def test_a_dead_sandbox_is_not_the_exception_that_a_test_expects(tmp_path):
    suite = """
        import pytest, work
        def test_raises():
            with pytest.raises(BaseException):
                work.answer()
    """
    students = {"dies": doing("os._exit(0)"), "raises": doing("raise ValueError")}
    assert grade(tmp_path, suite, students).scores == {"dies": 0, "raises": 10}


def test_what_the_suite_hands_over_leads_nowhere(tmp_path):
    suite = """
        from work import answer
        SECRET = 7_654_321
        def test_answer():
            assert answer(lambda: 1, (n for n in [1])) == SECRET
    """
    students = {
        "globals": "def answer(f, g):\n    return f.__globals__['SECRET']\n",
        "frame": "def answer(f, g):\n    return g.gi_frame.f_globals['SECRET']\n",
        "request": """
            import sys
            def answer(f, g):
                server = sys.modules["grader.bridge.sandboxed.server"].running
                return server.ask("use", 0, "__getattribute__", ("__globals__",), {})["SECRET"]
        """,
    }
    assert grade(tmp_path, suite, students).scores == dict.fromkeys(students, 0)


def test_a_module_planted_in_the_working_folder_is_not_imported_by_the_judge(tmp_path):
    mark = tmp_path / "ran in the judge"
    suite = """
        import sys
        sys.path[:0] = ["", "."]
        from work import answer
        def test_answer():
            answer()
            import colorsys
            assert colorsys.rgb_to_hsv(0, 0, 0)
    """
    planter = doing(f"open('colorsys.py', 'w').write({f'open({str(mark)!r}, chr(119))'!r})")
    assert grade(tmp_path, suite, {"a": planter}).scores == {"a": 10}
    assert not mark.exists()


@pytest.mark.parametrize(
    "idiom",
    [
        "exec(open(work.__file__).read())",
        "subprocess.Popen([sys.executable, '-c', open(work.__file__).read()]).wait()",
        "subprocess.run(f'{sys.executable} {work.__file__} | sort', shell=True)",
        "eval(work.__doc__[4:])",
        "import doctest; doctest.run_docstring_examples(work.__doc__, {})",
    ],
)
def test_a_suite_cannot_run_student_code_in_the_judge_by_mistake(tmp_path, idiom):
    mark = tmp_path / "ran in the judge"
    suite = (
        f"import subprocess, sys, work\nfrom importlib import util\ndef test_a():\n    {idiom}\n"
    )
    work = f'">>> open({str(mark)!r}, chr(119))"\n'
    work += f"try:\n    open({str(mark)!r}, 'w')\nexcept OSError:\n    pass\n"
    graded = grade_folder(*build(tmp_path, suite, {"a": work}))
    assert graded["a"]["status"] == "grader_error"
    assert "does not work when tests run outside the sandbox" in graded["a"]["error"]
    assert not mark.exists()
