"""A result as Gradescope's sections: does it compile, do the names comply, then the rubric."""

from collections.abc import Collection, Iterator

from grader.gradescope.format import Results, Section, not_graded, without_score
from grader.gradescope.visibility import WHEN, shown_later, shown_now
from grader.gradescope.writing import Sheet
from grader.report.failures import fails_a_gate, failures, status_word, tally
from grader.report.terminal.problems import print_findings
from grader.results import CriterionResult, GateResult, SubmissionResult, total
from grader.text.numbers import out_of, points
from grader.text.wording import one_line

COMPILING = ("files", "compiles", "imports")  # the other gates are about names
NO_WORK = "No work was found in this submission. Upload your files again."
ONE_FOR_THE_PAIR = (
    "A pair hands in once on Gradescope: one of you uploads the code and adds the other as a "
    "group member."
)


def results_of(result: SubmissionResult, manual: Collection[str], members: int) -> Results:
    """`manual` holds the ids of the criteria that are left to Gradescope's rubric."""
    if result.status == "grader_error":
        return not_graded()
    if result.status == "missing":
        message = f"No code was found. {ONE_FOR_THE_PAIR}" if result.awaits_partner else NO_WORK
        return without_score("missing", "Nothing to grade", message)
    automatic = [one for one in result.criteria if one.id not in manual]
    sections = [
        *_gate_sections(result),
        *(_criterion_section(one, result) for one in automatic),
        *(section for one in automatic for section in _later_sections(one, result)),
    ]
    for number, section in enumerate(sections, 1):
        section.number = str(number)
    return Results(
        score=result.score or 0,
        output=_summary(result, total(one.max_score for one in automatic), members),
        tests=sections,
        extra_data={"status": "graded"},
    )


def _summary(result: SubmissionResult, out_of_points: float, members: int) -> str:
    # Gradescope withholds its own total while any section is waiting to be shown.
    sheet = Sheet()
    sheet.say(f"Score: {out_of(result.score or 0, out_of_points)}")
    if by_hand := total([result.max_score, -out_of_points]):
        sheet.say(f"Your instructor marks the other {points(by_hand)} of the points.")
    if fails_a_gate(result):
        sheet.say("Nothing earns points until the code compiles and the names comply.")
    if result.declaration and len(result.declaration.people) > members:
        sheet.say(f"Your {result.declaration.file} names a partner. {ONE_FOR_THE_PAIR}")
    for note in result.notes:
        sheet.say(note, label="Note: ")
    return sheet.text


def _gate_sections(result: SubmissionResult) -> Iterator[Section]:
    compiling = [gate for gate in result.gates if gate.id in COMPILING]
    yield _gate_section("Does it compile?", compiling, result.sources)
    if naming := [gate for gate in result.gates if gate.id not in COMPILING]:
        yield _gate_section("Do the names comply?", naming, result.sources)


def _gate_section(name: str, gates: list[GateResult], sources: dict[str, str]) -> Section:
    sheet = Sheet()
    for gate in gates:
        sheet.say(f"{gate.title}: {status_word(gate).lower()}")
    sheet.failures([failure for gate in gates for failure in failures(gate)], sources)
    statuses = {gate.status for gate in gates}
    return Section(
        name=name,
        status="failed" if "failed" in statuses else "passed" if statuses == {"passed"} else None,
        output=sheet.text,
        visibility="visible",
    )


def _criterion_section(criterion: CriterionResult, result: SubmissionResult) -> Section:
    sheet = Sheet()
    sheet.say(": ".join(filter(None, [status_word(criterion), tally(criterion)])))
    for evidence in criterion.recursion:
        if evidence.recursive:
            sheet.say(evidence.summary)
    if criterion.shared_isolation:
        sheet.say("These tests ran in the same process as your code (shared isolation).")
    print_findings(sheet, criterion.findings, result.sources)
    found = failures(shown_now(criterion))
    if criterion.findings:
        found = [failure for failure in found if failure.problem.cause != "style"]
    sheet.failures(found, result.sources)
    _list_lost_points(sheet, criterion)
    return Section(
        name=one_line(criterion.title),
        status="passed" if criterion.status == "passed" else "failed",
        score=criterion.score,
        max_score=criterion.max_score,
        output=sheet.text,
        visibility="visible",
    )


def _list_lost_points(sheet: Sheet, criterion: CriterionResult) -> None:
    if lost := [test for test in criterion.tests if test.max_score and test.status != "passed"]:
        sheet.line()
        sheet.say("Where points were lost")
    for test in lost:
        sheet.say(f"{out_of(test.score or 0, test.max_score or 0)}  {test.name}", indent=2)


def _later_sections(criterion: CriterionResult, result: SubmissionResult) -> Iterator[Section]:
    for when in WHEN:
        if found := shown_later(criterion, when):
            sheet = Sheet()
            sheet.failures(found, result.sources)
            name = f"{one_line(criterion.title)}: hidden tests"
            yield Section(name=name, status="failed", output=sheet.text, visibility=when)
