"""The instructor's page: how the class did, what needs a person, and what to teach next."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import UNSET

from grader.report.extra_credit import in_points
from grader.report.failures import heading
from grader.report.html.distribution import distribution
from grader.report.html.filters import filters
from grader.report.html.lessons import Load, lessons
from grader.report.html.sections import in_natural_order, split_sections
from grader.report.html.svg import sanitise
from grader.report.html.templating import script, template
from grader.report.overview import IN_DOUBT, NO_CONFINEMENT, overview
from grader.report.summary import Summary
from grader.results import Points, Run
from grader.text.wording import shorten


def render_class(
    run: Run,
    summaries: Sequence[Summary],
    load: Load | None = None,
    previous: Mapping[str, Points | None] | None = None,
) -> str:
    """`load` fetches a student's result. It is called once for each shared mistake.

    `previous` has the scores of the previous run, by student.
    """
    whole, bands = overview(run, summaries), distribution(summaries, run.max_score)
    shared = lessons(summaries, load)
    sections_in = split_sections(student.section for student in summaries)
    sections = in_natural_order({name for names in sections_in.values() for name in names})
    numbers = {name: number for number, name in enumerate(sections)}
    by_id = {student.id: student for student in summaries}
    return template("class.html").render(
        run=run,
        summaries=summaries,
        look_up=lambda ids: [by_id[student] for student in ids],
        sections=sections,
        section_numbers=lambda cell: [numbers[name] for name in sections_in[cell]],
        namesakes=_namesakes(summaries),
        previous=previous or {},
        overview=whole,
        bands=bands,
        extra_credit=_extra_credit(run),
        lessons=shared,
        script=script("class_find.js", "class.js"),
        filters=filters(run, summaries, whole, bands, shared, previous or {}),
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


def _namesakes(summaries: Sequence[Summary]) -> set[str]:
    """Those whose name needs their id beside it, as another student's reads the same."""
    alike = defaultdict(list)
    for student in summaries:
        name = unicodedata.normalize("NFKD", student.name or student.id).casefold()
        letters = "".join(letter for letter in name if not unicodedata.combining(letter))
        alike[tuple(sorted(letters.replace(",", " ").split()))].append(student)
    shared = (one for group in alike.values() if len(group) > 1 for one in group)
    return {one.id for one in shared if one.name not in ("", one.id)}
