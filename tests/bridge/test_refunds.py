"""The bridge's time is not the student's, and a lie about it buys little."""

import pytest
from harness import grade, settings

from grader.bridge.trusted import refunds

WORK = """
    import sys, time
    ROWS = [[n] for n in range(60_000)]

    def after(n):
        return n + 1

    def rows():
        return ROWS

    def total(f, count):
        return sum(map(f, range(count)))

    def think(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass

    def lie():
        server = sys.modules["grader.bridge.sandboxed.server"].running
        server._spent = 1000.0
        server._notify("long", [])
        think(0.6)
"""
SUITE = """
    import work

    # These come first: what is believed grows with the containers that a sandbox already shares.
    def test_a_little_slow():
        work.think(0.2)

    def test_lie():
        work.lie()

    def test_many_calls():
        assert all(work.after(n) == n + 1 for n in range(6000))

    def test_many_callbacks():
        assert work.total(lambda n: 1, 5000) == 5000

    def test_large_answer():
        assert len(work.rows()) == 60_000
"""


@pytest.mark.slow
@pytest.mark.slowest
def test_only_the_students_own_time_counts(tmp_path):
    toml = settings(criterion="all_or_nothing = false\ntimeout = 0.15")
    tests = grade(tmp_path, SUITE, {"a": WORK}, toml=toml).tests("a")
    assert {name: test.get("problem", {}).get("cause") for name, test in tests.items()} == {
        **dict.fromkeys(["test_many_calls", "test_many_callbacks", "test_large_answer"]),
        **dict.fromkeys(["test_a_little_slow", "test_lie"], "timeout"),
    }


def refunded(*, by_suite, claimed, judges_seconds):
    """After a hundred round trips."""
    given = []
    account = refunds.Refunds(given.append)
    for _ in range(100):
        account.sent(100, judges_seconds, 0, by_suite=by_suite)
        account.received(100, judges_seconds, claimed, has_turn=True)
    return sum(given)


def test_a_claim_is_believed_only_up_to_a_multiple_of_the_judges_own_time():
    assert refunded(by_suite=True, claimed=0.003, judges_seconds=0.001) == pytest.approx(0.301)
    assert refunded(by_suite=True, claimed=1000, judges_seconds=0.001) < 1


def test_a_loop_that_keeps_crossing_the_bridge_runs_out_of_refunds():
    assert refunded(by_suite=False, claimed=10, judges_seconds=10) == pytest.approx(5, abs=0.1)
    assert refunded(by_suite=True, claimed=10, judges_seconds=10) == pytest.approx(20)
