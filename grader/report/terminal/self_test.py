"""A student's self-test in the terminal: the first thing to do, then the rubric."""

from typing import NamedTuple

from grader.report.extra_credit import extra_earned, set_apart
from grader.report.failures import (
    Cause,
    causes,
    earns_nothing,
    fails_a_gate,
    heading,
    in_brief,
    place,
    status_word,
    still_to_mark,
    tally,
    tested_out_of,
    untested,
    without_code,
)
from grader.report.terminal.console import Console, Piece, cells
from grader.report.terminal.problems import print_failure, print_findings
from grader.results import CriterionResult, Frame, GateResult, Run, Status, SubmissionResult, total
from grader.text.numbers import out_of, points
from grader.text.wording import counted, one_line

_TIDYING = ("style", "design", "documentation")
_BADGES: dict[Status, Piece] = {
    "passed": ("PASS  ", "good"),
    "failed": ("FAIL  ", "bad"),
    "skipped": ("SKIP  ", "quiet"),
    "error": ("ERROR ", "warning"),
    "unmarked": ("LATER ", "quiet"),
}
_NOT_EARNED: Piece = ("EXTRA ", "quiet")
_DETAIL_INDENT = 8


class Commands(NamedTuple):
    """What the student would type."""

    check: str = "grader check"
    watch: str = ""  # "" where the assignment has nothing to watch


def print_check(
    run: Run,
    result: SubmissionResult,
    *,
    hidden_to_come: bool,
    everything: bool = False,
    commands: Commands = Commands(),  # noqa: B008
) -> None:
    """Only the first problem is shown in full, unless `everything` is."""
    console, result = Console(), set_apart(result)
    console.say(run.title, "strong")
    console.line()
    for note in result.notes:
        console.say(note, label="Note: ")
    if result.notes:
        console.line()
    if result.status == "graded":
        to_do = _to_do(result)
        shown = to_do if everything else to_do[:1]
        for number, cause in enumerate(shown):
            lead = "For extra credit" if _is_extra(cause) else "Then" if number else "Start here"
            _print_cause(console, cause, result.sources, lead)
        _print_rubric(console, result, to_do[len(shown) :])
        _print_verdict(console, result, hidden_to_come)
        _print_commands(console, commands, to_do[:1], unshown=to_do[len(shown) :])
    elif result.awaits_partner and result.declaration:
        console.say(without_code(result.declaration), "warning")
    elif result.status == "missing":
        console.say("No work was found, so there is no score. Check the path.", "warning")
    else:
        console.say("The grader failed, so there is no score. This is not a zero.", "warning")
        console.say(result.error, indent=2)
        console.say("Please show this message to your instructor.")


def print_why_not_watched(result: SubmissionResult) -> None:
    console = Console()
    if not (to_do := _to_do(result)):
        console.say(result.error or "No work was found, so there is nothing to watch.", "warning")
    elif (problem := to_do[0].group.problem).cause == "files":
        console.say(problem.message, "warning")
        for line in problem.hint.splitlines():
            console.say(line)
    else:
        _print_cause(console, to_do[0], result.sources, "Before you can watch")


def _to_do(result: SubmissionResult) -> list[Cause]:
    """Code that works comes before code that is tidy, and both before extra credit."""
    distinct = [cause for cause in causes(result) if not cause.told_under]
    return sorted(distinct, key=lambda one: (_is_extra(one), one.group.problem.cause in _TIDYING))


def _is_extra(cause: Cause) -> bool:
    return isinstance(cause.part, CriterionResult) and cause.part.extra_credit


def _print_cause(console: Console, cause: Cause, sources: dict[str, str], lead: str) -> None:
    part, group, _ = cause
    if isinstance(part, CriterionResult) and part.findings and group.problem.cause == "style":
        console.say(f"{lead}: {tally(part)}", "strong")
        print_findings(console, part.findings, sources)
    else:
        where = f" ({part.title})" if isinstance(part, CriterionResult) else ""
        console.say(f"{lead}: {heading(group.problem)}{where}", "strong")
        print_failure(console, group, sources)
    console.line()


def _print_rubric(console: Console, result: SubmissionResult, later: list[Cause]) -> None:
    if fails_a_gate(result):
        for gate in result.gates:
            _print_row(console, _BADGES[gate.status], gate.title)
            _print_next(console, gate, later)
    elif result.gates:
        _print_row(console, _BADGES["passed"], "Basic requirements")
    scores = [_score(part) for part in result.criteria]
    titles = [console.safe(one_line(part.title)) for part in result.criteria]
    score_width = max(map(len, scores), default=0)
    room = console.width - _DETAIL_INDENT - score_width - 2
    title_width = max(min(max(map(cells, titles), default=0), room), 4)
    for criterion, title, score in zip(result.criteria, titles, scores, strict=True):
        row = f"{console.fit(title, title_width)}  {score:>{score_width}}"
        is_missed = criterion.extra_credit and criterion.status == "failed"
        _print_row(console, _NOT_EARNED if is_missed else _BADGES[criterion.status], row)
        for detail in _details(criterion, earns_nothing(result)):
            console.say(detail, "quiet", indent=_DETAIL_INDENT)
        _print_next(console, criterion, later)


def _score(part: CriterionResult) -> str:
    if part.status == "unmarked" or part.untested == part.max_score > 0:
        return f"? / {points(part.max_score)}"
    return ("+" if part.extra_credit else "") + out_of(part.score, tested_out_of(part))


def _print_row(console: Console, badge: Piece, text: str) -> None:
    text = console.fit(one_line(text), console.width - _DETAIL_INDENT).rstrip()
    console.line(badge, (text, "plain"), indent=2)


def _details(criterion: CriterionResult, is_gated: bool) -> list[str]:
    details = [] if is_gated else [tally(criterion)]
    if criterion.extra_credit:
        details = [": ".join(filter(None, [status_word(criterion), *details]))]
    details += [evidence.summary for evidence in criterion.recursion if evidence.recursive]
    if criterion.shared_isolation:
        details.append("These tests ran in the same process as your code (shared isolation).")
    return [detail for detail in details if detail]


def _print_next(console: Console, part: GateResult | CriterionResult, later: list[Cause]) -> None:
    """A line for the first of its problems that were not shown in full."""
    for cause in [cause for cause in later if cause.part is part][:1]:
        problem = cause.group.problem
        if problem.cause != "style":
            where = [
                f"{place(Frame(at.file.rpartition('/')[2], at.line))}:"
                for at in problem.frames[-1:]
            ]
            text = one_line(" ".join([*where, in_brief(problem)]))
            console.line(
                (console.fit(text, console.width - _DETAIL_INDENT), "quiet"), indent=_DETAIL_INDENT
            )


def _print_commands(
    console: Console, commands: Commands, first: list[Cause], unshown: list[Cause]
) -> None:
    pictures = [picture for cause in first for picture in cause.group.problem.pictures]
    words = next((picture.watch_with for picture in pictures if picture.watch_with), "")
    offers = {}
    if problems := sum(not _is_extra(cause) for cause in unshown):
        offers[f"To see {counted(problems, 'more problem')}"] = f"{commands.check} --all"
    elif unshown:
        offers["To see more about the extra credit"] = f"{commands.check} --all"
    if commands.watch and words:
        offers["To watch your code fail, step by step"] = f"{commands.watch} {one_line(words)}"
    elif any(picture.replay for picture in pictures):
        offers["To watch your code fail, step by step"] = f"{commands.check} --open"
    elif commands.watch:
        offers["To watch your code, step by step"] = f"{commands.watch} FILE"
    for purpose, command in offers.items():
        if cells(f"{purpose}: {command}") <= console.width:
            console.line((f"{purpose}: ", "quiet"), (command, "plain"))
        else:
            console.say(f"{purpose}:", "quiet")
            console.say(command, indent=2)


def _print_verdict(console: Console, result: SubmissionResult, hidden_to_come: bool) -> None:
    console.line()
    ordinary = [criterion for criterion in result.criteria if not criterion.extra_credit]
    not_tried = (-criterion.untested for criterion in ordinary)
    score = out_of(result.score or 0, total([result.max_score, *not_tried]))
    label = "Score on the public checks" if hidden_to_come else "Score"
    if result.criteria and not ordinary:
        score = f"{points(result.score or 0)}, all of it extra credit"
    console.say(f"{label}: {score}", "strong")
    if earned := extra_earned(result):
        console.say(earned)
    if more := untested(result.criteria):
        console.say(more)
    if result.unmarked:
        console.say(still_to_mark(result))
    if earns_nothing(result):
        console.say("Nothing earns points until the basic requirements are met.")
    elif not result.passes_ordinary_work:
        console.say("Fix the first problem above, then check again.")
    elif not result.is_faultless:
        if any(criterion.status == "passed" for criterion in ordinary):
            console.say("Everything that ran passed, apart from extra credit.", "good")
        console.say("Extra credit is optional: missing it costs you no points.")
    elif all(criterion.status == "passed" for criterion in result.criteria):
        console.say("Everything passed.", "good")
    else:
        console.say("Everything that ran passed.", "good")
    if hidden_to_come:
        console.say("Hidden checks are still to come, so your final score may differ.")
