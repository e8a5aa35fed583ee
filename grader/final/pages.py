"""Write a student's page and, where staff may see more, a second one for them."""

from grader.report.staff_view import has_staff_detail
from grader.results import Run, SubmissionResult
from grader.store import Store


def publish(
    store: Store, run: Run, result: SubmissionResult, page: str = "", *, staff: bool = False
) -> None:
    """`page` is the student's, if a worker has rendered it. `staff` asks for theirs regardless."""
    staff_page = _render(run, result, staff=True) if staff or has_staff_detail(result) else ""
    store.save_pages(result.id, page or _render(run, result, staff=False), staff_page)


def _render(run: Run, result: SubmissionResult, *, staff: bool) -> str:
    from grader.report.html.student_page import render_student

    return render_student(run, result, staff=staff)
