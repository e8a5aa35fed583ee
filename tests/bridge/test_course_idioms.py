"""Model-written idioms of ordinary courses, which work in both isolations."""

import pytest
from both_isolations import agrees_with_plain_pytest, both_ways, failures
from harness import grade

pytestmark = pytest.mark.slow

WORK = """
    import argparse, csv, logging

    def options(words):
        parser = argparse.ArgumentParser()
        parser.add_argument("n", type=int)
        return parser.parse_args(words)

    def double(options):
        return 2 * options.n

    def save(rows, file):
        csv.writer(file).writerows(rows)

    def count():
        total = 0
        try:
            while True:
                total += int(input())
        except KeyboardInterrupt:
            return total

    def divide(n):
        try:
            return 1 / n
        except ZeroDivisionError:
            logging.getLogger("work").exception("failed", extra={"n": n})

    class Box:
        side = property(lambda self: 1)
        scale = staticmethod(lambda n: n)
        name = classmethod(lambda cls: "")

        def describe(self):
            return self.name(), self.scale(self.side)
"""
SUITE = """
    import argparse, tempfile, pytest, work
    from unittest import mock

    def test_namespace():
        assert work.options(["3"]) == argparse.Namespace(n=3)
        assert work.double(argparse.Namespace(n=4)) == 8

    def test_temporary_file():
        with tempfile.NamedTemporaryFile("w+", newline="") as file:
            work.save([[1, 2]], file)
            file.seek(0)
            assert file.read() == "1,2\\r\\n"

    def test_ctrl_c():
        with mock.patch("builtins.input", side_effect=["1", "2", KeyboardInterrupt]):
            assert work.count() == 3

    def test_own_way_out():
        class Enough(BaseException):
            pass
        with mock.patch("builtins.input", side_effect=["1", Enough]), pytest.raises(Enough):
            work.count()

    def test_log_record(caplog):
        work.divide(0)
        (record,) = caplog.records
        assert (record.funcName, record.filename, record.n) == ("divide", "work.py", 0)
        assert "ZeroDivisionError" in caplog.text

    @pytest.mark.parametrize("side", [mock.PropertyMock(return_value=7), property(lambda box: 7)])
    def test_descriptors(monkeypatch, side):
        monkeypatch.setattr(work.Box, "side", side)
        monkeypatch.setattr(work.Box, "scale", staticmethod(lambda n: -n))
        monkeypatch.setattr(work.Box, "name", classmethod(lambda cls: cls.__name__))
        assert work.Box().describe() == ("Box", -7)
"""
MISTAKES = {
    "2 * options": "3 * options",
    "writerows(": "writerow(",
    "KeyboardInterrupt": "EOFError",
    "exception(": "error(",
    "self.scale(self.side)": "-self.scale(7)",
}


def test_right_work_passes_and_wrong_work_fails(tmp_path):
    wrong = WORK
    for old, new in MISTAKES.items():
        wrong = wrong.replace(old, new)
    toml = both_ways("suites/work_test.py", ["work.py"])
    graded = grade(tmp_path, SUITE, {"right": WORK, "wrong": wrong}, "-j", "1", toml=toml)
    assert failures(graded, "right") == {"split": {}, "shared": {}}
    for failed in failures(graded, "wrong").values():
        assert len(failed) == 6 and "test_own_way_out" not in failed, failed


@pytest.mark.slowest
def test_pytest_mock_needs_no_conftest(tmp_path):
    pytest.importorskip("pytest_mock")
    suite = """
        import work
        def test_spy(mocker):
            spy = mocker.spy(work, "one")
            assert work.two() == 2 * spy.spy_return
    """
    work = "def one(): return 1\ndef two(): return one() + 1\n"
    toml = both_ways("suites/work_test.py", ["work.py"])
    students = {"right": work, "wrong": work.replace("one() + 1", "2")}
    assert grade(tmp_path, suite, students, "-j", "1", toml=toml).scores == {
        "right": 20,
        "wrong": 0,
    }
    agrees_with_plain_pytest(tmp_path, "right")
