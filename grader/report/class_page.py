"""The instructor's page: the class table, and what needs a person."""

from collections.abc import Sequence
from urllib.parse import quote

from grader.report.overview import NO_CONFINEMENT, overview
from grader.report.summary import Summary
from grader.report.templating import template
from grader.results import Run


def render_class(run: Run, summaries: Sequence[Summary]) -> str:
    return template("class.html").render(
        run=run,
        summaries=summaries,
        overview=overview(run, summaries),
        address=_address,
        no_confinement=NO_CONFINEMENT,
    )


def _address(student: str) -> str:
    try:
        name = student.encode(errors="surrogateescape")  # a file name need not be UTF-8
    except UnicodeEncodeError:
        name = student.encode(errors="surrogatepass")
    return f"students/{quote(name, safe='')}.html"
