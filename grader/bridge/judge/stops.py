"""The ways in which the bridge stops a test.

None of them is an `Exception`, so that neither `pytest.raises(Exception)` nor a suite's own
`except` mistakes one for the behaviour that it was looking for.
"""

from grader.results import Problem

WAY_OUT = 'Set isolation = "shared" on this criterion to run its suite beside the student\'s code.'


class Ending(BaseException):
    """The student's code failed in a way that no test can have expected."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


class Unsupported(BaseException):
    """The suite does something that cannot cross. That is a grader error, never a zero."""

    def __init__(self, idiom: str, way_out: str = WAY_OUT) -> None:
        super().__init__(f"The suite {idiom}, which split isolation cannot carry. {way_out}")
