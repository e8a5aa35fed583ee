"""The shape of Gradescope's `results.json`."""

from typing import Literal

from msgspec import Struct

from grader.results import Points

Visibility = Literal["visible", "after_due_date", "after_published"]
SOLUTION_CHECK = "solution_check.json"  # in the zip
NOT_GRADED = (
    "The autograder failed, so your work has not been graded. The 0 that Gradescope shows is a "
    "placeholder, not your score. Please tell your instructor."
)


class Section(Struct, kw_only=True, omit_defaults=True):
    """What Gradescope calls a test."""

    name: str
    number: str = ""
    status: Literal["passed", "failed", None] = None
    score: Points | None = None
    max_score: Points | None = None
    output: str
    visibility: Visibility


class GradescopeResults(Struct, kw_only=True):
    score: Points
    output: str
    tests: list[Section] = []
    extra_data: dict[str, str]
    # The first would otherwise be read as HTML, and all of them hold student text.
    output_format: str = "text"
    test_output_format: str = "text"
    test_name_format: str = "text"
    visibility: Visibility = "visible"
    stdout_visibility: str = "hidden"


def without_score(status: str, heading: str, message: str) -> GradescopeResults:
    """Gradescope insists on a number, so the words must say that it is none."""
    section = Section(name=heading, status="failed", output=message, visibility="visible")
    return GradescopeResults(
        score=0, output=message, tests=[section], extra_data={"status": status}
    )


def not_graded() -> GradescopeResults:
    return without_score("grader_error", "Not graded: the autograder failed", NOT_GRADED)
