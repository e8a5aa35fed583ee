"""A report says what the test looked at, and never that a call gave what it did not."""

import pytest
from harness import grade, settings

pytestmark = pytest.mark.slow

WORK = """
    class Table:
        size = 0
        def length(self):
            return 3
    def pair():
        return [1, 2]
    def shown():
        print(1, 2)
"""
SUITE = """
    import unittest, work
    from work import Table, pair, shown
    def test_returned():
        assert Table().length() == 4
    def test_attribute():
        table = Table()
        table.length()
        assert table.size == 3
    def test_part():
        assert pair()[0] == 7
    def test_named():
        best = pair()
        assert isinstance(best, tuple)
    def test_called():
        assert isinstance(work.shown(), (tuple, str))
    def wrapped():
        return str(pair())
    def test_helper():
        assert isinstance(wrapped(), tuple)
    class Test(unittest.TestCase):
        def test_unit(self):
            self.assertIsInstance(pair(), tuple, "Give a tuple.")
"""


def test_values_are_told_from_what_was_returned(tmp_path):
    graded = grade(tmp_path, SUITE, {"a": WORK}, toml=settings(criterion="all_or_nothing = false"))
    found = {name: test["problem"] for name, test in graded.tests("a").items()}
    after = {name for name, problem in found.items() if problem.get("is_after_call")}
    assert after == {"test_attribute", "test_part"}
    assert "gave 0, not 3" not in graded.page("a")
    assert "of type tuple, but your code gave one of type list" in found["test_named"]["message"]
    assert "of type tuple or str, but your code gave None" in found["test_called"]["symptom"]
    assert found["test_called"]["mistake"] == "print_for_return"
    assert "actual" not in found["test_helper"]
    unit = found["Test::test_unit"]
    assert (unit["message"], unit["actual"]) == ("Give a tuple.", "[1, 2]")


def test_shared_isolation_is_not_advised_where_it_fails_too(tmp_path):
    suite = """
        import multiprocessing, sys, work
        def test_it():
            sys.settrace(lambda *_: None)
            work.pair()
            sys.settrace(None)
            multiprocessing.get_context("fork").Process(target=work.pair).start()
    """
    graded = grade(tmp_path, suite, {"a": WORK}, extra={"solution/work.py": WORK})
    fault = graded.results["solution"]["criteria"]["tests"]["fault"]
    assert "multiprocessing" in fault and 'isolation = "shared"' not in fault
