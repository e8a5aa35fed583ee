"""One student's report: a self-contained HTML page."""

from grader.report import extra_credit, failures
from grader.report.difference import difference_in
from grader.report.html.code_view import Listing, code_files, listing_of
from grader.report.html.excerpts import Excerpts
from grader.report.html.replay import script_for, walk_of
from grader.report.html.svg import sanitise
from grader.report.html.templating import template
from grader.report.staff_view import with_hidden_tests
from grader.report.style_advice import advice
from grader.results import Depth, Frame, Run, SubmissionResult

_MOST_BARS = 10


def render_student(
    run: Run, result: SubmissionResult, *, staff: bool = False, listing: Listing | None = None
) -> str:
    """With `staff`, the page holds everything, and must not reach the student.

    `listing` is the code for that page, if it has been highlighted already.
    """
    code = []
    if staff:
        result = with_hidden_tests(result)
        code = code_files(listing or listing_of(result.sources), result.adjustments)
    return template("staff.html" if staff else "student.html").render(
        code=code,
        run=run,
        result=extra_credit.set_apart(result),
        extra=extra_credit,
        staff=staff,
        excerpts=Excerpts(result.sources),
        tell=failures,
        advice=advice,
        difference_in=difference_in,
        sanitise=sanitise,
        chart_rows=_chart_rows,
        walk_of=walk_of,
        script=script_for(result),
    )


def warm_up() -> None:
    """Compile the templates and the lexer once, so that forked processes need not."""
    run = Run(grader="", title="", max_score=0)
    result = SubmissionResult(id="", status="graded", score=0, max_score=0)
    render_student(run, result, staff=True)
    sanitise('<svg viewBox="0 0 1 1"/>')
    Excerpts({"a.py": 'def f(x): return f"{x}" + 1  # text'}).around(Frame("a.py", 1, column=1))


def _chart_rows(depths: list[Depth]) -> list[Depth]:
    """An even sample that keeps the first and the last."""
    if len(depths) <= _MOST_BARS:
        return depths
    return [depths[bar * (len(depths) - 1) // (_MOST_BARS - 1)] for bar in range(_MOST_BARS)]
