"""Judge a built-in sample before forking, so that each judge starts with warm caches.

Python compiles patterns, imports modules and specialises code on first use. Without this, every
forked judge would pay for that again. The sample is ours, so it can leave no student's trace.
"""

import ast

from grader.judge.criteria.style import StyleCriterion
from grader.judge.criteria.style.check import check_style
from grader.judge.runner.pytest_internals import PreparedPytest
from grader.judge.runner.session import leaving_no_trace
from grader.judge.sandboxes import SandboxFactory
from grader.source.student_code import Sources

SAMPLE = '''"""A sample."""
import pytest


class Sample:
    def twice(self, number: int = 0) -> int:
        return sum([number for _ in (1, 2) if number is not None])  # comment


@pytest.mark.parametrize("number", range(3))
def test_sample(number):
    assert Sample().twice(number) == 2 * number
'''


def rehearse(sandboxes: SandboxFactory) -> None:
    sources = Sources({"sample.py": SAMPLE}, {"sample.py": ast.parse(SAMPLE)})
    for criterion in sandboxes.assignment.settings.criteria:
        if isinstance(criterion, StyleCriterion):
            check_style(criterion, sources)
    folder = sandboxes.workspace.suite
    sandboxes.workspace.stage_suite({"grader_sample_test.py": SAMPLE.encode()})
    with leaving_no_trace(str(folder)):
        prepared = PreparedPytest(str(folder), str(sandboxes.workspace.temporary))
        prepared.run([str(folder / "grader_sample_test.py")], object(), 60)
    sandboxes.workspace.stage_suite({})
