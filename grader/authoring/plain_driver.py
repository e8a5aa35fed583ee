"""The program that `plain_pytest` starts: pytest, and a record of its verdicts."""

import json
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

import pytest

from grader.probes.standard_first import standard_first

with standard_first():
    from grader.assignment.selection import is_selected
    from grader.testing import plain_plugin


class SolutionFirst:
    """pytest puts a suite's folder first on the path, where a stub may share a module's name."""

    def __init__(self, modules: list[str], path: list[str]) -> None:
        self._modules, self._path = modules, path

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self._path) if name in self._modules else None


class Selection:
    def __init__(self, only: list[str]) -> None:
        self._only = only

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [one for one in items if is_selected(self._only, *one.nodeid.split("::", 1))]


class VerdictRecorder:
    def __init__(self) -> None:
        self.verdicts: dict[str, str] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Called for set-up, the test, each subtest and tear-down. Any failure stands."""
        if report.failed:
            self.verdicts[report.nodeid] = "failed"
        elif report.passed and report.when == "call" and not hasattr(report, "wasxfail"):
            self.verdicts.setdefault(report.nodeid, "passed")


def main() -> None:
    request = json.loads(sys.argv[1])
    sys.dont_write_bytecode = True  # the suites' folder stays as it is
    sys.meta_path.insert(0, SolutionFirst(request["modules"], request["path"]))
    recorder = VerdictRecorder()
    plugins = [recorder, Selection(request["only"]), plain_plugin]
    status = pytest.main(["-ppytest_timeout", *sys.argv[2:]], plugins=plugins)
    if status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        Path(request["verdicts"]).write_text(json.dumps(recorder.verdicts), "utf-8")


if __name__ == "__main__":
    main()
