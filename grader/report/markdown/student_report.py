"""What a student's page says, without its drawings and replays. Nothing here is for staff only."""

from collections.abc import Iterator

from grader.report import extra_credit, failures
from grader.report.markdown import evidence
from grader.report.markdown.blocks import bullets, code, inline, paragraph, table
from grader.results import CriterionResult, Run, SubmissionResult
from grader.text.numbers import out_of, points


def render_markdown(run: Run, result: SubmissionResult) -> str:
    return "\n\n".join(filter(None, _blocks(run, extra_credit.set_apart(result)))) + "\n"


def _blocks(run: Run, result: SubmissionResult) -> Iterator[str]:
    yield f"# {inline(run.title)}"
    yield f"Report for {inline(result.identity.name or result.id)}"
    if result.work_of:
        whose = "group" if result.hand_in.group else "pair"
        yield f"This is your {whose}'s work, which a partner handed in."
    yield from _score(result)
    yield from _changes(result)
    if failures.fails_a_gate(result):
        yield "## Basic requirements"
        yield bullets(f"{gate.title}: {failures.status_word(gate)}" for gate in result.gates)
        for gate in result.gates:
            for group in failures.failures(gate):
                yield from evidence.failure(group, result.sources)
    causes = failures.causes(result)
    for status in ("failed", "passed"):  # what lost points comes first
        for part in (one for one in result.criteria if one.status == status):
            yield from _part(part, [one for one in causes if one.part is part], result.sources)
    for part in (one for one in result.criteria if one.answers):
        yield f"## {inline(part.title)}: your answers, as they were read"
        for answer in part.answers:
            yield from (f"### Answer {answer.number}", code(answer.text))
    if result.notes:
        yield from ("## Notes on your files", bullets(result.notes))
    yield f"Made by grader {inline(run.grader)}."


def _score(result: SubmissionResult) -> Iterator[str]:
    if result.score is None:
        yield "There is no score yet. This is not a zero."
        return
    if result.criteria and all(part.extra_credit for part in result.criteria):
        yield f"**Score: {points(result.score)} extra credit**"
    else:
        yield f"**Score: {out_of(result.score, result.max_score)}**"
    yield paragraph(f"{extra_credit.extra_earned(result)} {failures.still_to_mark(result)}")
    if result.criteria:
        rows = ((part.title, _outcome(part), _points(part)) for part in result.criteria)
        yield table(("Part", "Result", "Points"), rows)


def _outcome(part: CriterionResult) -> str:
    return " · ".join(filter(None, [failures.status_word(part), failures.tally(part)]))


def _points(part: CriterionResult) -> str:
    if part.status in ("unmarked", "error"):
        return f"? / {points(part.max_score)}"
    return ("+" if part.extra_credit else "") + out_of(part.score, part.max_score)


def _changes(result: SubmissionResult) -> Iterator[str]:
    if not result.adjustments:
        return
    yield "## After the automatic run"
    if result.automatic_score is not None:
        yield f"Automatic score: {points(result.automatic_score, result.max_score)}"
    for change in result.adjustments:
        sign = "\N{MINUS SIGN}" if change.points < 0 else "+"
        has_points = change.points or change.kind == "mark"
        amount = f" {sign}{points(abs(change.points))}" if has_points else ""
        yield f"**{failures.CHANGE_WORDS[change.kind]}{amount}**"
        yield paragraph(change.reason)
        if change.place:
            yield from evidence.excerpt(change.place, result.sources)
    if result.score is not None:
        label = "Score so far" if result.unmarked else "Final score"
        yield f"**{label}: {out_of(result.score, result.max_score)}**"


def _part(
    part: CriterionResult, causes: list[failures.Cause], sources: evidence.Sources
) -> Iterator[str]:
    shares_points = bool(part.tests) and part.tests[0].max_score is not None
    if not (failures.has_faults(part) or part.recursion or shares_points):
        return
    yield f"## {inline(f'{part.title}: {_points(part)}')}"
    if part.extra_credit and part.status == "failed":
        yield extra_credit.OPTIONAL
    for _, group, told_under in causes:
        problem = group.problem
        if told_under:
            yield paragraph(f"{problem.message} This is the same cause as under {told_under}.")
        elif part.findings and problem.cause == "style":
            yield paragraph(f"{problem.message} {problem.hint}")
        else:
            yield from evidence.failure(group, sources)
    yield from evidence.style(part.findings)
    is_told = any(cause.group.problem.cause == "not_recursive" for cause in causes)
    for trace in (one for one in part.recursion if one.recursive or not is_told):
        yield from evidence.recursion(trace)
    if shares_points:
        rows = (
            (test.name, failures.status_word(test), out_of(test.score or 0, test.max_score or 0))
            for test in part.tests
        )
        yield table(("Test", "Result", "Points"), rows)
    elif never_ran := failures.never_ran(part):
        yield "This part earns its points only when all of its tests pass. These did not run:"
        yield bullets(never_ran)
