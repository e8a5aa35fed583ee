"""The instructor's page: how the class did, what needs a person, and what to teach next."""

from collections.abc import Sequence

from msgspec import UNSET

from grader.report.extra_credit import in_points
from grader.report.failures import heading
from grader.report.html.distribution import distribution
from grader.report.html.lessons import Load, lessons
from grader.report.html.svg import sanitise
from grader.report.html.templating import script, template
from grader.report.overview import IN_DOUBT, NO_CONFINEMENT, overview
from grader.report.summary import Summary
from grader.results import Run
from grader.text.wording import shorten


def render_class(run: Run, summaries: Sequence[Summary], load: Load | None = None) -> str:
    """`load` fetches a student's result. It is called once for each shared mistake."""
    by_id = {student.id: student for student in summaries}
    return template("class.html").render(
        run=run,
        summaries=summaries,
        look_up=lambda ids: [by_id[student] for student in ids],
        sections=sorted({student.section for student in summaries} - {""}),
        overview=overview(run, summaries),
        bands=distribution(summaries, run.max_score),
        extra_credit=_extra_credit(run),
        lessons=lessons(summaries, load),
        script=script("class.js"),
        row_tags=[_tags(run, student) for student in summaries],
        heading=heading,
        sanitise=sanitise,
        shorten=shorten,
        no_confinement=NO_CONFINEMENT,
        in_doubt=IN_DOUBT,
    )


def _extra_credit(run: Run) -> str:
    """What follows the maximum."""
    if run.extra_credit is UNSET:
        return ""
    cap = run.extra_credit.cap
    return ", plus extra credit" + ("" if cap is None else f" of at most {in_points(cap)}")


def _tags(run: Run, student: Summary) -> str:
    """The choices of the table's "Show" menu that keep this student's row."""
    holds = {
        "look": student.attention or student.status == "grader_error",
        "missing": student.status == "missing" and not student.awaits_partner,
        "zero": student.score == 0,
        "late": student.lateness == "late",
        "unmarked": student.unmarked,
        "reviewed": student.automatic_score not in (None, student.score),
    }
    for number, name in enumerate(run.criteria):
        mark = student.criteria.get(name)
        holds[f"failed-{number}"] = mark is not None and mark.status in ("failed", "skipped")
    return " ".join(tag for tag, applies in holds.items() if applies)
