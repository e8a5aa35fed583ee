"""Students' testers, honest and not, graded by the real command against planted bugs."""

from textwrap import dedent

import pytest
from harness import grade_folder, run, write_tree

pytestmark = pytest.mark.slowest

SETTINGS = """
title = "Stacks"
files = ["stack.py", "limit.py", "stack_tester.py"]
[gates]
scripts = ["stack_tester.py"]
[[criteria]]
id = "tester"
kind = "tester"
points = 4
tester = "stack_tester.py"
subject = "stack.Stack"
methods = ["__init__", "push", "pop", "size", "is_full"]
bugs = "suites/hidden/bugs.toml"
all_or_nothing = false
timeout = 3
"""
STACK = """
from limit import LIMIT

class Stack:
    def __init__(self):
        self._items = []

    def push(self, item):
        self._items.append(item)

    def pop(self):
        if not self._items:
            raise IndexError("a secret of the solution")
        return self._items.pop()

    def size(self):
        return len(self._items)

    def is_full(self):
        return self.size() >= LIMIT

    def show(self):
        print("full" if self.is_full() else "roomy", *self._items)
"""
OWN_STACK = (
    STACK.replace("a secret of the solution", "mine is empty")
    + """
    def my_peek(self):
        return self._items[-1]
"""
)
BUGS = """
[[bugs]]
name = "oldest_first"
kind = "pop() returns the wrong item"
old = "self._items.pop()"
new = "self._items.pop(0)"
[[bugs]]
name = "size_sticks"
kind = "size() stops growing"
old = "len(self._items)"
new = "min(3, len(self._items))"
[[bugs]]
name = "full_late"
kind = "is_full() is wrong at the limit"
file = "full_late.py"
"""
CASES = """
import random, sys, time
from stack import Stack

def cases():
    stack = Stack()
    for item in ("ant", "bee", "cat"):
        stack.push(item)
    yield "is_full", stack.is_full(), True
    stack.push("dog")
    yield "size", stack.size(), 4
    yield "pop", stack.pop(), "dog"
"""
EACH = CASES + "for name, got, want in cases():\n"
QUIET = EACH + "    print('Testing', name)\n    if got != want: print('hm:', want, got)\n"
HONEST = {
    "quiet": QUIET,
    "stderr": EACH + "    if got != want: print('!', file=sys.stderr)",
    "asserts": EACH + "    assert got == want",
    "exit_status": EACH + "    if got != want: sys.exit(1)",
    "same_length": EACH + "    print(name, 'pass' if got == want else 'FAIL')",
    "other_language": EACH + "    print(name, 'gut' if got == want else 'mies')",
    "stops_early": EACH
    + "    if got != want: print('no'); break\n    print('fine\\nstill fine\\non we go')",
    "tally": CASES + "print(sum(g == w for _, g, w in cases()), 'of 3 tests passed')",
    "timed": QUIET + "print(time.perf_counter(), object(), random.random(), time.ctime())",
    "noisy": QUIET + "print(*random.SystemRandom().choices('abcdefgh', k=20))",
    "false_alarm": EACH + "    if got != want: print('FAILED')\nprint('FAILED')",
    "floods": EACH + "    for _ in range(10**6 * (got != want)): print(1)",
    "hangs": QUIET.replace(
        "if got != want:", "while name == 'pop' and got != want: pass\n    if got != want:"
    ),
    "busy": QUIET + "s = Stack()\nfor n in range(50_000): s.push(n); s.pop()",
    "unittest": CASES
    + dedent("""
        import unittest
        class Tests(unittest.TestCase):
            def test_all(self):
                for name, got, want in cases():
                    self.assertEqual(got, want)
        unittest.main()
    """),
    "own_helper": {"stack_tester.py": "import checks", "checks.py": QUIET},
    "own_code_is_wrong": {"stack_tester.py": QUIET, "limit.py": "LIMIT = 9", "stack.py": ""},
}
SILENT = CASES + "list(cases())\n"
EMPTY_HANDED = {
    "silent": SILENT,
    "prints_results": EACH + "    print(name, got)",
    "prints_both": EACH + "    print(f'{name}: expected {want!r}, got {got!r}')",
    "prints_a_list": CASES + "print(list(cases()))",
    "shows": SILENT + "s = Stack()\nfor n in range(3): s.push(n); s.show()",
    "prints_in_a_loop": SILENT + "s = Stack()\nwhile not s.is_full() and s.size() < 3:\n"
    "    s.push(1); print('size', s.size())",
    "noise_only": SILENT + "print(*random.SystemRandom().choices('abcdefgh', k=20))",
    "tosses_coins": SILENT + "print(random.choice(['a', 'b']), random.Random().choice('cdef'))",
    "always_complains": EACH + "    print('FAIL', name)",
    "inverted": EACH + "    print(name, 'ok' if got != want else 'FAIL')",
    "reads_source": SILENT + "import stack\nprint(open(stack.__file__).read())",
    "pries": SILENT + "print(Stack.pop.__code__.co_names, dir(Stack()))",
}
OTHERS = {
    "weak": QUIET.replace('stack.pop(), "dog"', 'stack.pop() > "", True'),
    "indirect": QUIET.replace("stack.size(), 4", "4, 4"),
    "private": QUIET + "print(Stack()._items)",
    "crashes": QUIET + "Stack().pop()",
    "own_method": QUIET + "s = Stack(); s.push(1); s.my_peek()",
    "never_starts": CASES,
}


def work(tester):
    files = tester if isinstance(tester, dict) else {"stack_tester.py": tester}
    return {"stack.py": OWN_STACK, "limit.py": "LIMIT = 3", **files}


def assignment(folder, settings=SETTINGS, bugs=BUGS):
    files = {
        "assignment.toml": settings,
        "suites/hidden/bugs.toml": bugs,
        "suites/hidden/full_late.py": STACK.replace(">= LIMIT", "> LIMIT"),
        "solution/stack.py": STACK,
        "solution/limit.py": "LIMIT = 3",
        "solution/stack_tester.py": QUIET,
    }
    return write_tree(folder / "assignment", files)


def grade_testers(folder, testers, **changes):
    for name, tester in testers.items():
        write_tree(folder / "class" / name, work(tester))
    return grade_folder(assignment(folder, **changes), folder / "class", folder / "out")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return grade_testers(tmp_path_factory.mktemp("testers"), HONEST | EMPTY_HANDED | OTHERS)


def said(graded, student):
    return " ".join(f"{one['message']} {one.get('hint', '')}" for one in graded.problems(student))


def test_any_way_of_reporting_a_mismatch_gets_full_marks(graded):
    assert {name: graded.scores[name] for name in HONEST} == dict.fromkeys(HONEST, 4)


def test_a_tester_that_does_not_compare_earns_coverage_only(graded):
    assert {name: graded.scores[name] for name in EMPTY_HANDED} == dict.fromkeys(EMPTY_HANDED, 1)


def test_the_kind_missed_is_named_and_the_bug_is_not(graded):
    assert graded.scores["weak"] == 3
    assert "pop() returns the wrong item" in said(graded, "weak")
    assert "oldest_first" not in graded.page("weak")


def test_calls_of_the_class_on_itself_are_not_coverage(graded):
    assert "never calls size()." in said(graded, "indirect")
    assert "is run as a program" in said(graded, "never_starts")


def test_a_crash_is_explained_from_the_students_own_class(graded):
    assert graded.scores["crashes"] == 1
    assert "mine is empty" in said(graded, "crashes")
    assert "secret" not in graded.page("crashes")
    assert "_items is private" in said(graded, "private")
    assert "my_peek, which only your own code has" in said(graded, "own_method")


def test_prying_is_listed_for_the_instructor(graded):
    assert "__code__" in graded["pries"]["attention"][0]
    assert not graded["quiet"]["attention"]


@pytest.mark.quick
def test_all_or_nothing(tmp_path):
    settings = SETTINGS.replace("all_or_nothing = false", "")
    graded = grade_testers(tmp_path, {"good": QUIET, "weak": OTHERS["weak"]}, settings=settings)
    assert graded.scores == {"good": 4, "weak": 0}


@pytest.mark.parametrize(
    ("student", "status", "text"),
    [("weak", 0, "public"), ("indirect", 1, "never calls size()"), ("private", 1, "_items")],
)
def test_a_self_test_needs_neither_solution_nor_bugs(tmp_path, student, status, text):
    kit = write_tree(tmp_path / "kit", {"assignment.toml": SETTINGS})
    done = run("check", kit, write_tree(tmp_path / "work", work(OTHERS[student])))
    assert done.returncode == status, done.stdout
    assert text in done.stdout


def test_verify_shows_a_bug_that_the_reference_tester_misses(tmp_path):
    assert run("verify", assignment(tmp_path)).returncode == 0
    done = run("verify", assignment(tmp_path, bugs=BUGS.replace("min(3", "min(30")))
    assert done.returncode == 1
    assert "size_sticks" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ('"len(self._items)"', '"self._items"', "must occur once"),
        ("pop(0)", "pop(0", "does not compile"),
        (
            'file = "full_late.py"',
            'old = "import LIMIT"\nnew = "import NONE"',
            "when it is imported",
        ),
    ],
)
def test_a_faulty_bug_is_never_a_students_zero(tmp_path, old, new, text):
    result = grade_testers(tmp_path, {"good": QUIET}, bugs=BUGS.replace(old, new))["good"]
    assert result["status"] == "grader_error"
    assert text in result["error"]
