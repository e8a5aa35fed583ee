"""A student's self-test in the terminal: the rubric, then what to do next."""

from grader.report.failures import (
    fails_a_gate,
    failures,
    heading,
    still_to_mark,
    tally,
    without_code,
)
from grader.report.terminal.console import Console, Piece, cells
from grader.report.terminal.problems import print_failure, print_findings
from grader.results import CriterionResult, GateResult, Run, Status, SubmissionResult
from grader.text.numbers import out_of, points
from grader.text.wording import counted, one_line

_MOST_FAILURES = 3
_BADGES: dict[Status, Piece] = {
    "passed": ("PASS  ", "good"),
    "failed": ("FAIL  ", "bad"),
    "skipped": ("SKIP  ", "quiet"),
    "error": ("ERROR ", "warning"),
    "unmarked": ("LATER ", "quiet"),
}
_DETAIL_INDENT = 8


def print_check(run: Run, result: SubmissionResult, *, hidden_to_come: bool) -> None:
    console = Console()
    console.say(run.title, "strong")
    console.line()
    for note in result.notes:
        console.say(note, label="Note: ")
    if result.notes:
        console.line()
    if result.status == "graded":
        _print_rubric(console, result)
        _print_next_steps(console, result)
        _print_verdict(console, result, hidden_to_come)
    elif result.awaits_partner and result.declaration:
        console.say(without_code(result.declaration), "warning")
    elif result.status == "missing":
        console.say("No work was found, so there is no score. Check the path.", "warning")
    else:
        console.say("The grader failed, so there is no score. This is not a zero.", "warning")
        console.say(result.error, indent=2)
        console.say("Please show this message to your instructor.")


def _print_rubric(console: Console, result: SubmissionResult) -> None:
    if fails_a_gate(result):
        for gate in result.gates:
            _print_row(console, gate.status, gate.title)
    elif result.gates:
        _print_row(console, "passed", "Basic requirements")
    scores = [_score(part) for part in result.criteria]
    titles = [console.safe(one_line(part.title)) for part in result.criteria]
    score_width = max(map(len, scores), default=0)
    room = console.width - _DETAIL_INDENT - score_width - 2
    title_width = max(min(max(map(cells, titles), default=0), room), 4)
    for criterion, title, score in zip(result.criteria, titles, scores, strict=True):
        row = f"{console.fit(title, title_width)}  {score:>{score_width}}"
        _print_row(console, criterion.status, row)
        for detail in _details(criterion, fails_a_gate(result)):
            console.say(detail, "quiet", indent=_DETAIL_INDENT)


def _score(part: CriterionResult) -> str:
    if part.status == "unmarked":
        return f"? / {points(part.max_score)}"
    return out_of(part.score, part.max_score)


def _print_row(console: Console, status: Status, text: str) -> None:
    text = console.fit(one_line(text), console.width - _DETAIL_INDENT).rstrip()
    console.line(_BADGES[status], (text, "plain"), indent=2)


def _details(criterion: CriterionResult, is_gated: bool) -> list[str]:
    details = [] if is_gated else [tally(criterion)]
    details += [evidence.summary for evidence in criterion.recursion if evidence.recursive]
    if criterion.shared_isolation:
        details.append("These tests ran in the same process as your code (shared isolation).")
    return [detail for detail in details if detail]


def _print_next_steps(console: Console, result: SubmissionResult) -> None:
    for gate in result.gates:
        _print_failures(console, gate, result.sources)
    for criterion in result.criteria:
        if criterion.findings:
            console.line()
            console.say(f"{criterion.title}: {tally(criterion)}", "strong")
            print_findings(console, criterion.findings, result.sources)
        _print_failures(console, criterion, result.sources)


def _print_failures(
    console: Console, part: GateResult | CriterionResult, sources: dict[str, str]
) -> None:
    found = failures(part)
    if isinstance(part, CriterionResult) and part.findings:
        found = [failure for failure in found if failure.problem.cause != "style"]
    for failure in found[:_MOST_FAILURES]:
        console.line()
        console.say(f"{part.title}: {heading(failure.problem)}", "strong")
        print_failure(console, failure, sources)
    if len(found) > _MOST_FAILURES:
        console.line()
        rest = counted(len(found) - _MOST_FAILURES, "more problem")
        console.say(f"Fix these, then check again to see {rest}.", indent=2)


def _print_verdict(console: Console, result: SubmissionResult, hidden_to_come: bool) -> None:
    console.line()
    score = out_of(result.score or 0, result.max_score)
    label = "Score on the public checks" if hidden_to_come else "Score"
    console.say(f"{label}: {score}", "strong")
    if result.unmarked:
        console.say(still_to_mark(result))
    if fails_a_gate(result):
        console.say("Nothing earns points until the basic requirements are met.")
    elif any(criterion.status == "failed" for criterion in result.criteria):
        console.say("Start with the first problem above, then check again.")
    elif all(criterion.status == "passed" for criterion in result.criteria):
        console.say("Everything passed.", "good")
    else:
        console.say("Everything that ran passed.", "good")
    if hidden_to_come:
        console.say("Hidden checks are still to come, so your final score may differ.")
