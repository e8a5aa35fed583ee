"""The evidence for lost points: a failure, style findings, a recursion."""

from collections.abc import Iterator, Mapping, Sequence

from grader.report import failures
from grader.report.difference import difference_in
from grader.report.markdown.blocks import bullets, code, inline, paragraph
from grader.report.style_advice import advice
from grader.results import Finding, Frame, Passage, Problem, RecursionEvidence
from grader.text.wording import counted, shorten, some_of

Sources = Mapping[str, str]

_MOST_OTHERS, _MOST_FINDINGS, _LONGEST_LINE = 20, 300, 300
_PASSAGE_WORDS = {"typed": "typed", "missing": "missing", "unwanted": "not wanted"}


def failure(group: failures.ProblemGroup, sources: Sources) -> Iterator[str]:
    problem = group.problem
    yield f"### {failures.heading(problem)}"
    yield paragraph(problem.message)
    yield from _traceback(problem, sources)
    if group.tests:
        label = "Test" if len(group.tests) == 1 else "Tests"
        yield f"**{label}:** {inline(some_of(group.tests, 8))}"
    yield from _facts(problem)
    if problem.hint:
        yield f"**Hint:** {inline(problem.hint)}"
    if problem.output:
        yield from ("**What your code printed**", code(problem.output))
    if group.others:
        yield "**Also failed, perhaps for the same reason**"
        shown, rest = group.others[:_MOST_OTHERS], group.others[_MOST_OTHERS:]
        yield bullets(f"{name}: {failures.in_brief(other)}" for name, other in shown)
        if rest:
            yield f"And {counted(len(rest), 'more test')}."


def excerpt(frame: Frame, sources: Sources, before: int = 2, after: int = 1) -> Iterator[str]:
    line = f", line {frame.line}" if frame.line > 0 else ""
    yield inline(frame.file + line + (f", in {frame.function}" if frame.function else ""))
    lines = sources[frame.file].removesuffix("\n").split("\n") if frame.file in sources else []
    if 0 < frame.line <= len(lines):
        numbers = range(max(1, frame.line - before), min(len(lines), frame.line + after) + 1)
        yield code(
            "\n".join(
                f"{'>' if number == frame.line else ' '} {number:>{len(str(numbers[-1]))}} | "
                + shorten(lines[number - 1], _LONGEST_LINE)
                for number in numbers
            )
        )


def style(findings: Sequence[Finding]) -> Iterator[str]:
    explained: set[str] = set()
    items = []
    for one in findings[:_MOST_FINDINGS]:
        words = "" if one.code in explained else advice(one.code)
        explained.add(one.code)
        said = f"{one.file}, line {one.line}: {one.code} {one.message}"
        items.append(f"{said.rstrip('.')}. {words}" if words else said)
    yield bullets(items)
    if rest := findings[_MOST_FINDINGS:]:
        yield f"And {counted(len(rest), 'more style fault')}."


def recursion(trace: RecursionEvidence) -> Iterator[str]:
    yield paragraph(f"{trace.summary} {trace.tried}")
    if trace.cycle:
        yield inline(" calls ".join(failures.cycle_names(trace.cycle)))


def _traceback(problem: Problem, sources: Sources) -> Iterator[str]:
    yield bullets(map(failures.place, problem.frames[:-4]))
    for frame in problem.frames[-4:]:
        if frame.last_line:
            yield from excerpt(frame, sources, 1, min(frame.last_line - frame.line, 10))
        elif frame is problem.frames[-1] and not problem.cycle:
            yield from excerpt(frame, sources)
        else:
            yield from excerpt(frame, sources, 0, 0)
    if problem.cycle:
        often = counted(problem.repeats, "time") if problem.repeats else "over and over"
        chain = inline(" calls ".join(failures.cycle_names(problem.cycle)))
        yield f"**These calls went round {often}:** {chain}"
        for frame in problem.cycle:
            yield from excerpt(frame, sources, 0, 0)


def _facts(problem: Problem) -> Iterator[str]:
    for label, text in (
        ("Call", "" if problem.dialogue else problem.call),
        ("Check", problem.check),
    ):
        if text:
            yield from (f"**{label}**", code(text, "python"))
    if problem.symptom:
        yield f"**Result:** {inline(problem.symptom)}"
    if problem.dialogue:
        yield code("".join(map(_passage, problem.dialogue)))
    for label, value in (("Expected", problem.expected), ("Actual", problem.actual)):
        if value is not None:
            yield from (f"**{label}**", code(value) if value else "*nothing*")
    yield paragraph(difference_in(problem, context=200).note)
    for picture in problem.pictures:
        yield from (code(picture.text) if picture.text else "", paragraph(picture.caption))


def _passage(passage: Passage) -> str:
    """A block of code has no colours, so words say what each part of a dialogue is."""
    if passage.kind not in _PASSAGE_WORDS:
        return passage.text
    text = passage.text.removesuffix("\n")
    return f"[{_PASSAGE_WORDS[passage.kind]}: {text}]{passage.text[len(text) :]}"
