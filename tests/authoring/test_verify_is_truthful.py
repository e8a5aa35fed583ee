"""`grader verify` does not call sound what passes anything, and warns of what `kit` refuses."""

import ast
import re

import pytest
from harness import run, settings, write_tree

from grader.source.checks import has_a_check

SUITES = {
    "prints": "print('ok' if double(2) == 4 else 'FAIL')",
    "catches": "try: assert double(2) + 0 == 4\n    except Exception: print('FAIL')",
    "no_cases": "for n in []: assert double(n) == 4",
    "hidden": "assert double(2) == 4",
}


@pytest.mark.slowest
def test_suites_that_pass_anything_and_one_that_no_kit_can_hold(tmp_path):
    files = {"solution/work.py": "def double(n):\n    return n * 2\n"}
    toml = 'title = "Idle"\nfiles = ["work.py"]\n'
    for name, body in SUITES.items():
        suite = f"suites/{name}/{name}_test.py"
        files[suite] = f"from work import double\ndef test_it():\n    {body}\n"
        toml += f'[[criteria]]\nid = "{name}"\npoints = 1\nsuite = "{suite}"\n'
    done = run("verify", write_tree(tmp_path, {**files, "assignment.toml": toml}))
    assert done.returncode == 1
    assert re.findall(r"^fault +(.*)", done.stdout, re.MULTILINE) == [
        "The tests of 'prints' check nothing, so wrong work passes.",
        "The tests of 'catches' check nothing, so wrong work passes.",
        "Work whose functions do nothing passes 'no_cases' in full.",
    ]
    assert re.search(r"`grader kit` would refuse.*\n.*hidden_test.py", done.stdout)


@pytest.mark.slowest
def test_a_suite_on_which_wrong_work_gets_no_score(tmp_path):
    suite = """
        import pickle, work
        def test_it():
            if (box := work.Box()).size() != 1:
                pickle.dumps(box)
            assert box
    """
    files = {
        "assignment.toml": 'title = "Box"\nfiles = ["work.py"]\n'
        '[[criteria]]\nid = "box"\npoints = 1\nsuite = "box_test.py"\n',
        "box_test.py": suite,
        "solution/work.py": "class Box:\n    def size(self):\n        return 1\n",
    }
    done = run("verify", write_tree(tmp_path, files))
    assert done.returncode == 1
    assert "fault  Work whose functions do nothing gets a grader error" in done.stdout


@pytest.mark.parametrize(
    ("source", "is_check"),
    [
        ("self.assertEqual(f(), 1)", True),
        ("with pytest.raises(KeyError): f()", True),
        ("subprocess.run(command, check=True)", True),
        ("try: assert f()\nexcept Exception: self.fail('no')", True),
        ("try: assert f()\nexcept KeyError: pass", True),
        ("try: set_score(f())\nexcept Exception: pass", True),
        ("try: assert f()\nexcept (KeyError, AssertionError): print('no')", False),
        ("try: self.assertTrue(f())\nexcept: pass", False),
        ("expected = 1; print(f() == expected, 'assert')  # assert", False),
    ],
)
def test_what_counts_as_a_check(source, is_check):
    assert has_a_check(ast.parse(source)) is is_check


@pytest.mark.slow
@pytest.mark.slowest
def test_a_solution_in_a_nested_folder_is_no_fault(tmp_path):
    files = {
        "assignment.toml": settings(),
        "suites/work_test.py": "from work import f\ndef test_it():\n    assert f() == 1\n",
        "solution/lib/work.py": "def f():\n    return 1\n",
    }
    done = run("verify", write_tree(tmp_path, files))
    assert done.returncode == 0, done.stdout
    assert "Plain pytest gives the same verdicts" in done.stdout


@pytest.mark.slowest
def test_plain_pytest_takes_files_of_one_name_and_a_module_named_like_a_standard_one(tmp_path):
    suite = "from queue import size\ndef test_{}():\n    assert size() == 1\n"
    files = {
        "assignment.toml": settings("", 'hidden_suite = "hidden/work_test.py"', ["queue.py"]),
        "suites/work_test.py": suite.format("public"),
        "hidden/work_test.py": suite.format("hidden"),
        "solution/queue.py": "def size():\n    return 1\n",
    }
    done = run("verify", write_tree(tmp_path, files))
    assert "Plain pytest gives the same verdicts on 2 tests" in done.stdout, done.stdout


@pytest.mark.slowest
def test_a_stray_file_that_does_not_compile_beside_extra_credit(tmp_path):
    files = {
        "assignment.toml": settings(criterion="tests.test_g = { extra_credit = true, weight = 1 }"),
        "suites/work_test.py": "import work\ndef test_f():\n    assert work.f() == 1\n"
        "def test_g():\n    assert work.g() == 2\n",
        "solution/work.py": "def f():\n    return 1\ndef g():\n    return 2\n",
        "solution/old.py": 'print "Python 2"\n',
    }
    done = run("verify", write_tree(tmp_path, files))
    assert "leaves out the extra credit (g) passes the other tests" in done.stdout
