"""One failure, or a criterion's style findings, in the terminal."""

from collections.abc import Iterator
from textwrap import dedent

from grader.report.difference import Span, difference_in
from grader.report.failures import ProblemGroup, cycle_names, in_brief, place
from grader.report.style_advice import advice
from grader.report.terminal.console import Console, cells, fitting
from grader.report.terminal.dialogues import print_dialogue
from grader.results import Finding, Frame, Picture, Problem, Replay
from grader.text.wording import counted, one_line, shorten, some_of

_INDENT = 2
_LABEL_WIDTH = 10
_MOST_FRAMES = 4
_MOST_LINES_BESIDE_A_CAUSE = 16  # of a picture, which would push the cause off the screen
_MOST_LOOP_LINES = 5
_MOST_OTHERS = 3
_MOST_FINDINGS = 10
_MOST_OUTPUT_LINES = 8
_LONGEST_TEXT = 2000


def print_failure(console: Console, failure: ProblemGroup, sources: dict[str, str]) -> None:
    problem = failure.problem
    console.say(shorten(problem.message, _LONGEST_TEXT), indent=_INDENT)
    _print_frames(console, problem, sources)
    if problem.mistake:
        console.say(problem.hint, indent=_INDENT)
    call = "" if problem.dialogue else problem.call
    facts = {"Test": some_of(failure.tests, 1), "Call": call, "Check": problem.check}
    facts["Result"] = problem.symptom
    if any(facts.values()) or problem.expected is not None or problem.actual is not None:
        console.line()
    for label, text in facts.items():
        _print_fact(console, label, text)
    if problem.dialogue:
        print_dialogue(console, problem.dialogue, _INDENT + 2)
        if problem.expected is not None:
            console.line()
    _print_values(console, problem)
    for picture in problem.pictures:
        if not problem.mistake or picture.text.count("\n") < _MOST_LINES_BESIDE_A_CAUSE:
            _print_picture(console, picture)
        if picture.replay and not (problem.frames or problem.cycle):
            _print_deciding_step(console, picture.replay, sources)
    hint = "" if problem.mistake else problem.hint
    if problem.output or hint or failure.others:
        console.line()
    _print_fact(console, "Printed", _last_lines(problem.output))
    _print_fact(console, "Hint", hint)
    others = [f"{name}: {in_brief(other)}" for name, other in failure.others[:_MOST_OTHERS]]
    if more := len(failure.others) - len(others):
        others.append(f"and {counted(more, 'more test')}")
    _print_fact(console, "Also", "\n".join(others))


def print_findings(console: Console, findings: list[Finding], sources: dict[str, str]) -> None:
    explained = set()
    for finding in findings[:_MOST_FINDINGS]:
        frame = Frame(finding.file, finding.line, column=finding.column)
        console.line()
        console.say(f"{place(frame)}: {finding.code} {finding.message}", indent=_INDENT)
        _print_source(console, frame, sources)
        if finding.code not in explained and advice(finding.code):
            console.say(advice(finding.code), "quiet", indent=_INDENT + 2)
        explained.add(finding.code)
    if len(findings) > _MOST_FINDINGS:
        console.line()
        rest = counted(len(findings) - _MOST_FINDINGS, "more style fault")
        console.say(f"Fix these, then check again to see {rest}.", indent=_INDENT)


def _print_deciding_step(console: Console, replay: Replay, sources: dict[str, str]) -> None:
    for step in [step for step in replay.steps if step.decides and step.frame][:1]:
        console.line()
        console.say(shorten(f"{step.words}. {step.decides}", _LONGEST_TEXT), indent=_INDENT)
        assert step.frame
        _print_frame(console, step.frame, sources)


def _print_fact(console: Console, label: str, text: str) -> None:
    if text:
        console.say(shorten(text, _LONGEST_TEXT), indent=_INDENT, label=label.ljust(_LABEL_WIDTH))


def _last_lines(output: str) -> str:
    lines = output.rstrip("\n").split("\n")
    earlier = len(lines) - _MOST_OUTPUT_LINES
    if earlier > 0:
        lines[:earlier] = [f"[{counted(earlier, 'earlier line')}]"]
    return "\n".join(lines)


def _print_frames(console: Console, problem: Problem, sources: dict[str, str]) -> None:
    if problem.frames:
        console.line()
    if len(problem.frames) > _MOST_FRAMES:
        earlier = counted(len(problem.frames) - _MOST_FRAMES, "earlier call")
        console.say(f"[{earlier}]", "quiet", indent=_INDENT)
    for frame in problem.frames[-_MOST_FRAMES:]:
        _print_frame(console, frame, sources)
    if problem.cycle:
        console.line()
        times = counted(problem.repeats, "time") if problem.repeats else "over and over"
        names = one_line(" -> ".join(cycle_names(problem.cycle)))
        console.say(f"These calls went round {times}: {names}", indent=_INDENT)
    for frame in problem.cycle:
        _print_frame(console, frame, sources)


def _print_frame(console: Console, frame: Frame, sources: dict[str, str]) -> None:
    console.say(place(frame), "quiet", indent=_INDENT)
    if frame.last_line <= frame.line:
        _print_source(console, frame, sources)
        return
    loop = sources.get(frame.file, "").split("\n")[frame.line - 1 : frame.last_line]
    lines = dedent("\n".join(loop[:_MOST_LOOP_LINES])).split("\n")
    for line in [*lines, *["..."] * (len(loop) > _MOST_LOOP_LINES)]:
        text = console.fit(line, console.width - _INDENT - 4)
        console.line(("| ", "quiet"), (text, "plain"), indent=_INDENT + 2)


def _print_source(console: Console, frame: Frame, sources: dict[str, str]) -> None:
    """The frame's line, cut to the terminal's width around its column."""
    lines = sources[frame.file].split("\n") if frame.file in sources else []
    if not 1 <= frame.line <= len(lines):
        return
    line, column = lines[frame.line - 1], max(frame.column - 1, 0)
    before, after = line[:column].lstrip(), line[column:]
    room = console.width - _INDENT - 4
    before = console.safe(before[-room:])
    after = console.safe(after[: 2 * room] if frame.column else after.lstrip()[: 2 * room])
    if cells(before + after) >= room and cells(before) > room * 2 // 3:
        before = "..." + before[-(room // 3) :]
    console.line(("| ", "quiet"), (console.fit(before + after, room), "plain"), indent=_INDENT + 2)
    if frame.column:
        console.line(("^", "bad"), indent=_INDENT + 4 + cells(before))


def _print_values(console: Console, problem: Problem) -> None:
    difference = difference_in(problem, context=60)
    if problem.expected is not None:
        _print_value(console, "Expected", difference.expected)
    if problem.actual is not None:
        _print_value(console, "Actual", difference.actual)
    if difference.note:
        console.say(difference.note, indent=_INDENT)


def _print_value(console: Console, label: str, spans: list[Span]) -> None:
    rows = _rows(console, spans, console.width - _INDENT - _LABEL_WIDTH)
    for text, carets in rows if spans else [("(nothing)", "")]:
        console.line((label.ljust(_LABEL_WIDTH), "quiet"), (text, "plain"), indent=_INDENT)
        if "^" in carets:
            console.line((carets.rstrip(), "bad"), indent=_INDENT + _LABEL_WIDTH)
        label = ""


def _rows(console: Console, spans: list[Span], width: int) -> Iterator[tuple[str, str]]:
    """Wrap a value into rows, each with the carets that go beneath it."""
    dot = "·" if console.can_show("·") else " "
    visible = {" ": dot, "\t": "\\t", "\n": "\\n"}
    text = carets = ""
    for kind, content in spans:
        differs = kind == "differs"
        for character in content:
            shown = visible.get(character, character) if differs else character.strip("\n")
            shown = console.safe(shown)
            if text and len(carets) + cells(shown) > width:
                yield text, carets
                text = carets = ""
            text += shown
            carets += ("^" if differs else " ") * cells(shown)
            if character == "\n":
                yield text, carets
                text = carets = ""
    if text:
        yield text, carets


def _print_picture(console: Console, picture: Picture) -> None:
    """Wrapping would scramble a drawing, so a wide one is printed in slices."""
    console.line()
    if picture.caption:
        console.say(picture.caption, indent=_INDENT)
        console.line()
    rows = console.safe(picture.text).rstrip("\n").split("\n")
    room = console.width - _INDENT - 2
    while any(rows):
        cuts = [fitting(row, room) for row in rows]
        shown = "\n".join(row[:cut] for row, cut in zip(rows, cuts, strict=True))
        for row in shown.strip("\n").split("\n"):
            console.line((row, "plain"), indent=_INDENT + 2)
        rows = [row[cut:].rstrip() for row, cut in zip(rows, cuts, strict=True)]
        if any(rows):
            console.say("[further to the right]", "quiet", indent=_INDENT)
