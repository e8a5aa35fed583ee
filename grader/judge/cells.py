"""Point a result at a notebook's cells, in place of the one file that was made of them."""

from grader.results import SubmissionResult
from grader.submission import Submission


def point_at_cells(result: SubmissionResult, submission: Submission) -> None:
    pass
