"""Run tests of our own, since Python imports modules and compiles patterns on first use.

Every fork of this process then finds that done.
"""

import tempfile
from pathlib import Path

from grader.judge.runner.blame import TestObserver
from grader.judge.runner.outcomes import Collected, Outcome, RunRequest
from grader.judge.runner.session import run_pytest
from grader.results import Problem
from grader.text.json import to_json

SAMPLE = """import pytest


@pytest.mark.parametrize("word", "a sample in which each word of this line is a test".split())
def test_sample(word):
    assert word[:1] != "t"
"""
SAMPLE_FILE = "grader_sample_test.py"


class _NoStudent(TestObserver):
    @property
    def observed(self) -> bool:
        return True

    def observed_in_collection(self) -> bool:
        return False

    def is_students(self, value: object) -> bool:
        return False

    def student_fault(self, error: BaseException) -> Problem | None:
        return None


class _RunAll:
    def not_collected(self, outcome: Outcome) -> None:
        pass  # a real run will report it

    def collected(self, tests: list[Collected]) -> list[int]:
        return list(range(len(tests)))

    def begin(self, position: int) -> None:
        pass

    def finish(self, position: int, outcome: Outcome) -> bool:
        return bool(to_json(outcome))


def run_sample(folder: str) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as root:
        Path(root, SAMPLE_FILE).write_text(SAMPLE, "utf-8")
        request = RunRequest(
            root=root,
            suites=[SAMPLE_FILE],
            boards=None,
            temporary=str(Path(root, "temporary")),
            backstop_seconds=0,
            draws=False,
        )
        run_pytest(request, _NoStudent(is_beside_student=False), _RunAll())
