"""A tester in the self-test of a real kit, which has neither the solution nor the hidden bugs."""

import pytest
from criteria.test_tester_criterion import (
    EACH,
    EMPTY_HANDED,
    HONEST,
    OTHERS,
    OWN_STACK,
    QUIET,
    SETTINGS,
    assignment,
    work,
)
from harness import write_tree

from grader.grading.unstored import judge_unstored
from grader.grading.workers.messages import Setup
from grader.handout.kit import layout
from grader.handout.kit.contents import kit_files
from grader.loading import load_assignment
from grader.sandbox.machine import probe
from grader.submission import Entry

pytestmark = pytest.mark.slow

STACK_CRITERION = '[[criteria]]\nid = "stack"\npoints = 1\nsuite = "suites/stack_test.py"\n'
PUBLIC_BUGS = """
subject_tested_by = ["stack"]
[[criteria.public_bugs]]
kind = "size() stops growing"
code = "def size(self): return min(3, self.size())"
"""
TOML = SETTINGS.replace("[[criteria]]", STACK_CRITERION + "[[criteria]]") + PUBLIC_BUGS
SUITE = """
from stack import Stack
def test_size():
    stack = Stack()
    for n in range(4): stack.push(n)
    assert stack.size() == 4
"""
STOPS = EACH + "    if got != want: print('FAILED', got); break"


def with_stack(tester, old, new):
    assert old in OWN_STACK
    return {"stack_tester.py": tester, "stack.py": OWN_STACK.replace(old, new)}


# The status, the score, and the points that were not tried.
CASES = {
    "right": (QUIET, ("passed", 2, 2)),
    "only_prints": (EMPTY_HANDED["prints_both"], ("failed", 1, 2)),
    "unfinished": (with_stack(QUIET, "self._items.append(item)", "1 / 0"), ("skipped", 0, 4)),
    "has_the_bug": (with_stack(QUIET, "len(self._items)", "3"), ("passed", 1, 3)),
    "stops_early": (with_stack(STOPS, "len(self._items)", "3"), ("skipped", 0, 4)),
    "unseen_bug": (with_stack(HONEST["asserts"], "s.pop()", "s.pop(0)"), ("passed", 1, 3)),
    "always_complains": (EMPTY_HANDED["always_complains"], ("passed", 1, 3)),
    "private": (with_stack(OTHERS["private"], "len(self._items)", "3"), ("failed", 0, 3)),
}


def self_test(folder, testers, toml=TOML):
    whole = write_tree(assignment(folder, toml), {"suites/stack_test.py": SUITE})
    kit = write_tree(folder / "kit", kit_files(load_assignment(whole)))
    setup = Setup(
        assignment=load_assignment(kit / layout.ASSIGNMENT), machine=probe(), public_only=True
    )
    entries = [Entry(name, write_tree(folder / name, work(one))) for name, one in testers.items()]
    return {result.id: result.criteria[-1] for result in judge_unstored(entries, setup)}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return self_test(tmp_path_factory.mktemp("kit"), {n: case[0] for n, case in CASES.items()})


def test_only_points_that_were_tried_are_earned_or_lost(results):
    found = {name: (one.status, one.score, one.untested) for name, one in results.items()}
    assert found == {name: case[1] for name, case in CASES.items()}


def test_the_student_is_told_why(results):
    assert "size() stops growing" in results["only_prints"].tests[1].problem.message
    assert "once your work passes stack" in results["unfinished"].reason.lower()
    assert "seems to fail on your own Stack" in results["unseen_bug"].reason
    assert results["right"].tests[-1].name == "Notices 2 more kinds of bug"


@pytest.mark.slowest
def test_all_or_nothing_is_untested_until_something_fails(tmp_path):
    testers = {name: CASES[name][0] for name in ("right", "only_prints")}
    results = self_test(tmp_path, testers, TOML.replace("all_or_nothing = false", ""))
    assert [(one.status, one.score, one.untested) for one in results.values()] == [
        ("passed", 0, 4),
        ("failed", 0, 0),
    ]
