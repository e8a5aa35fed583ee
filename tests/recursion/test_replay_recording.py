"""Recording the student's calls for a replay, under the grader and under plain pytest."""

import runpy

import pytest
from harness import grade, settings, write_tree

from grader.testing import record_calls, replayable

SUITE = """
    import os
    from grader.testing import Picture, illustrate, replayable
    from work import total

    def ask(numbers, expected):
        with illustrate(lambda: Picture('<svg viewBox="0 0 9 9"/>', "text", str(numbers))):
            assert replayable(lambda: total(numbers)) == expected

    def test_first():
        ask([], 0)

    def test_second():
        ask([1], 1)
        ask([1, 2], 3)

    def test_third():
        ask([], 0)
"""
WRONG = "def total(xs):\n    return max(xs[0], total(xs[1:])) if xs else 0\n"
STUDENTS = {
    "wrong": WRONG,
    # Fails on its third call and no other, so a repeat in the same sandbox would fare differently.
    "leaky": """
        calls = []
        def total(xs):
            calls.append(xs)
            return -1 if len(calls) == 3 else sum(xs)
    """,
    "shy": "import sys\ndef total(xs):\n    return sum(xs[:1]) - 9 * bool(sys.gettrace())\n",
    "endless": "def total(xs):\n    return total(xs) if len(xs) > 1 else sum(xs)\n",
    "loop": "def total(xs):\n    while len(xs) > 1:\n        pass\n    return sum(xs)\n",
    "untraced": "import sys\ndef total(xs):\n    assert not sys.gettrace()\n    return sum(xs)\n",
}


@pytest.fixture(scope="module", params=["split", "shared"])
def graded(request, tmp_path_factory):
    options = f'isolation = "{request.param}"\nall_or_nothing = false\ntimeout = 0.5'
    toml = settings(criterion=options).replace("points = 10", "points = 3")
    students = {
        id: work for id, work in STUDENTS.items() if (id, request.param) != ("loop", "shared")
    }
    return grade(tmp_path_factory.mktemp("replay"), SUITE, students, "-j1", toml=toml)


def replay_of(graded, student):
    return graded.tests(student)["test_second"]["problem"]["pictures"][0].get("replay")


@pytest.mark.slowest
def test_each_way_of_failing_is_replayed_as_it_happened(graded):
    steps = replay_of(graded, "wrong")["steps"]
    assert [step["depth"] for step in steps] == [1, 2, 3, 2, 1, 0]
    assert steps[-1]["words"] == "total([1, 2]) returns 2"
    assert steps[-1]["frame"] == {"file": "work.py", "line": 2}
    assert replay_of(graded, "leaky")["steps"][-1]["words"].endswith("returns -1")
    assert replay_of(graded, "shy") is None, "its second run gave another answer"
    endless = replay_of(graded, "endless")
    assert [s["depth"] for s in endless["steps"][:100]] == list(range(1, 101))
    assert "already under way" in endless["steps"][1]["decides"] and endless["deepest"] > 900
    if "loop" in graded.scores:
        assert replay_of(graded, "loop")["cut_short"]
        assert replay_of(graded, "loop")["steps"][-1]["frame"]["line"] in (2, 3)
    scores = graded.scores
    assert scores.pop("untraced") == 3 and set(scores.values()) == {2}
    assert "<script" not in graded.page("untraced")


def test_plain_pytest_records_on_request_only(tmp_path):
    files = {
        "tools.py": "def look(x):\n    return -x\n",
        "walk.py": """
            class Loud:
                def __repr__(self):
                    raise SystemExit
            def walk(n, look, extra=Loud()):
                return all(walk(n - 1, look) for _ in [look(n)]) if n else 1 / 0
        """,
    }
    write_tree(tmp_path, files)
    look, walk = (
        runpy.run_path(str(tmp_path / n))[f] for n, f in zip(files, ["look", "walk"], strict=True)
    )
    recording = record_calls(lambda: walk(1, look), watch=[look])
    assert [(e.kind, e.function, e.result, e.depth) for e in recording.events] == [
        ("call", "walk", None, 1),
        ("use", "look", "-1", 1),
        ("call", "walk", None, 2),
        ("return", "walk", None, 1),
        ("return", "walk", None, 0),
    ]
    assert recording.events[0].arguments == ("1", "<function>", "<Loud>")
    assert isinstance(recording.error, ZeroDivisionError)
    assert replayable(lambda: look(2), describe=pytest.fail) == -2


def test_a_comprehension_is_no_call_in_the_recursion_evidence(tmp_path):
    suite = """
        from grader.testing import assert_recursive
        from work import size
        def test_it():
            assert_recursive(lambda: size(2), lambda: size(30))
    """
    work = "def size(n):\n    return 1 + sum(size(m) for m in [n - 1] if m)\n"
    (evidence,) = grade(tmp_path, suite, {"s": work})["s"]["criteria"][0]["recursion"]
    assert evidence["recursive"] and [frame["function"] for frame in evidence["cycle"]] == ["size"]
