"""Examples as Berkeley's ok reads and compares them. They only look like doctest's."""

import re
from collections.abc import Iterable, Iterator
from textwrap import dedent

from grader.judge.criteria.doctest import scheme
from grader.judge.criteria.doctest.questions import Question, SuiteTable
from grader.judge.criteria.doctest.sessions import Case, Example, Session

PROMPTS = (">>> ", "... ")
TRACEBACKS = ("Traceback (most recent call last):", "Traceback (innermost last):")
OTHER_SUITES = {
    "wwpp": "it asks what Python would display, and tests no code of the student's",
    "concept": "it is a multiple-choice question, and tests no code of the student's",
}
LOCKED = "it is locked, so its file holds no answers"
_REMARK = re.compile(r"#\s*(.+?:.*|locked\s*)")
_DEBUG = re.compile(r"^DEBUG[: ].*\n", re.MULTILINE | re.IGNORECASE)


def of_docstring(name: str, text: str, module: str) -> Session:
    examples = _examples(_without_prose(text))
    start = Example(f"from {module} import *\n", is_compared=False)
    return Session(name, [Case([start, *examples] if examples else [])], question=name)


def of_question(name: str, question: Question) -> list[Session]:
    """A test for each suite. Those that are scored share the question's points."""
    sessions = []
    # ok imports the interpreter as it loads a Scheme suite, and the Python suites rely on that.
    start = [scheme.IMPORT] if any(one.type == scheme.TYPE for one in question.suites) else []
    for number, suite in enumerate(question.suites, 1):
        title = question.name or name
        title += f", suite {number}" if question.suites[1:] else ""
        obstacle = _obstacle(suite)
        cases = [Case([], obstacle=obstacle)] if obstacle else list(_cases(suite, start))
        is_scored = suite.type not in OTHER_SUITES if suite.scored is None else suite.scored
        session = Session(f"{name}.{number}", cases, name, title, int(is_scored))
        sessions += session.with_public_part()
    return sessions


def shown(printed: str) -> str:
    return _DEBUG.sub("", printed)


def agrees(wanted: str, got: str) -> bool:
    return wanted.splitlines() == got.splitlines()


def error_agrees(example: Example, told: str) -> bool:
    """The name of the error may stand alone for a traceback."""
    path, _, message = told.removesuffix("\n").partition(": ")
    name = path.rpartition(".")[2]
    if example.exc_msg is None:
        return agrees(example.want, name)
    return agrees(example.exc_msg, f"{name}: {message}")


def _obstacle(suite: SuiteTable) -> str:
    if suite.type not in ("doctest", scheme.TYPE):
        return OTHER_SUITES.get(suite.type, f"it is of the type {suite.type!r}, and not Python")
    return LOCKED if any(case.locked for case in suite.cases) else ""


def _cases(suite: SuiteTable, start: list[Example]) -> Iterator[Case]:
    is_scheme = suite.type == scheme.TYPE
    prompts = scheme.PROMPTS if is_scheme else PROMPTS
    before, after = (
        _examples(dedent(text or "").splitlines(), prompts, is_compared=False)
        for text in (suite.setup, suite.teardown)
    )
    for case in suite.cases:
        examples = [*before, *_examples(dedent(case.code).splitlines(), prompts), *after]
        examples = scheme.in_python(examples) if is_scheme else examples
        yield Case([*start, *examples], hidden=bool(case.hidden))


def _without_prose(docstring: str) -> Iterator[str]:
    margin: int | None = None  # of the prompt above, until a blank line
    for line in dedent(docstring).split("\n"):
        if line.lstrip().startswith(PROMPTS):
            margin = len(line) - len(line.lstrip()) if margin is None else margin
            yield line.lstrip()
        elif not line.strip():
            margin = None
        elif margin is not None and not line.endswith("..."):
            yield line[margin:]


def _examples(
    lines: Iterable[str], prompts: tuple[str, str] = PROMPTS, is_compared: bool = True
) -> list[Example]:
    blocks: list[tuple[list[str], list[str]]] = []  # what is typed, and what it shows
    for line in lines:
        is_code = line.startswith(prompts) or not is_compared
        if not blocks or not line or line.startswith(prompts[0]) or (is_code and blocks[-1][1]):
            blocks.append(([], []))
        if line:
            blocks[-1][not is_code].append(
                line[len(prompts[0]) :] if line.startswith(prompts) else line
            )
    return [_example(*block, is_compared) for block in blocks if any(block)]


def _example(typed: list[str], result: list[str], is_compared: bool) -> Example:
    source = _text(typed) or "\n"
    if result and result[0] in TRACEBACKS:
        start = next((n for n, line in enumerate(result) if n and line[0].isalnum()), len(result))
        return Example(source, _text(result), _text(result[start:]))
    want = _text(line for line in result if not _REMARK.fullmatch(line))
    return Example(source, want, is_compared=is_compared)


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
