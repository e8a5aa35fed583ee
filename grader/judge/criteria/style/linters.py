"""flake8, ruff and pylint, each in a process of its own, with the instructor's settings alone.

They see a folder that holds only Python source, so no file of a student's can configure them.
"""

import io
import json
import os
import re
import signal
import subprocess
import tokenize
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import GraderError
from grader.judge.criteria.style import StyleCriterion, linter_process
from grader.judge.criteria.style.linter_process import ELAPSED_SECONDS
from grader.judge.criteria.style.marks import files_to_check
from grader.judge.sandboxes import SandboxFactory
from grader.results import Finding
from grader.source.student_code import Sources
from grader.text.wording import one_line, shorten

LONGEST_MESSAGE = 300
# The words by which a comment speaks to a linter. pylint has no switch to ignore its own.
_DIRECTIVE = re.compile(r"\b(?:noqa|(?:flake8|isort|pylint|ruff)(?=\s*:))", re.IGNORECASE)
_FLAKE8_FORMAT = "%(path)r\t%(row)d\t%(col)d\t%(code)s\t%(text)r"
_FLAKE8S_OWN = re.compile(r"[EWF]\d{3}|C901")


class Linter(NamedTuple):
    # Gets the settings and the path of the instructor's file of them, if there is one.
    options: Callable[[StyleCriterion, Path | None], Iterator[str]]
    read: Callable[[StyleCriterion, str], Iterator[Finding]]
    has_run: Callable[[int], bool]  # by its exit status


def linter_findings(
    criterion: StyleCriterion, sources: Sources, sandboxes: SandboxFactory
) -> tuple[list[Finding], str]:
    """Also why it did not finish, if the code is what stopped it."""
    checked, linter = files_to_check(sources), LINTERS[criterion.tool]
    if not checked:
        return [], ""
    config = sandboxes.assignment.folder / criterion.config if criterion.config else None
    arguments = [*linter.options(criterion, config), *(f"./{path}" for path in checked)]
    # The other modules are there so that it can follow imports.
    files = {path: _without_directives(sources.texts[path]).encode() for path in sources.trees}
    files |= {path: data for path, data in sandboxes.files.provided.items() if path[-3:] == ".py"}
    folder = sandboxes.workspace.suite
    sandboxes.workspace.stage_suite(files)
    try:
        done = _run(criterion.tool, arguments, folder)
    finally:
        sandboxes.workspace.stage_suite({})
    if done.returncode in (linter_process.OUT_OF_MEMORY, -getattr(signal, "SIGXCPU", 0) or None):
        return [], f"Your code is too long or too tangled for {criterion.tool} to check."
    try:
        if not linter.has_run(done.returncode):
            raise ValueError(done.stderr or done.stdout)
        found = [_relative(finding, folder) for finding in linter.read(criterion, done.stdout)]
        if done.returncode and not done.stdout.strip():
            raise ValueError(done.stderr)
    except (ValueError, SyntaxError) as error:
        said = one_line(" ".join(str(error).split())[-LONGEST_MESSAGE:])
        raise GraderError(
            f"{criterion.tool} failed, perhaps on `select`, `ignore` or `config`. It said: {said}"
        ) from None
    return list(dict.fromkeys(one for one in found if one.file in checked)), ""


def _run(tool: str, arguments: list[str], folder: Path) -> "subprocess.CompletedProcess[str]":
    try:
        return linter_process.run(tool, arguments, folder)
    except subprocess.TimeoutExpired:
        raise GraderError(f"{tool} was still running after {ELAPSED_SECONDS} s.") from None


def _without_directives(text: str) -> str:
    """Respelling them moves nothing."""
    if not _DIRECTIVE.search(text):
        return text
    lines = io.StringIO(text).readlines()
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            respelt = _DIRECTIVE.sub(lambda word: "x" * len(word[0]), lines[row - 1][column:])
            lines[row - 1] = lines[row - 1][:column] + respelt
    return "".join(lines)


def _relative(finding: Finding, folder: Path) -> Finding:
    file = Path(os.path.relpath(folder / finding.file, folder)).as_posix()
    message = shorten(one_line(finding.message.replace(f"{folder}{os.sep}", "")), LONGEST_MESSAGE)
    return Finding(file, max(1, finding.line), max(1, finding.column), finding.code, message)


def _option(name: str, value: object) -> list[str]:
    text = ",".join(value) if isinstance(value, tuple) else str(value or "")
    return [f"--{name}={text}"] if text else []


def flake8s_own_codes() -> frozenset[str]:
    """Besides pycodestyle's."""
    from importlib import import_module

    return frozenset(
        ["C901", *import_module("flake8.plugins.pyflakes").FLAKE8_PYFLAKES_CODES.values()]
    )


def _flake8_options(criterion: StyleCriterion, config: Path | None) -> Iterator[str]:
    yield from _option("config", config) or ["--isolated"]
    yield from ("--disable-noqa", "--jobs=1", "--color=never", f"--format={_FLAKE8_FORMAT}")
    yield from _option("select", criterion.select)
    yield from _option("extend-ignore", criterion.ignore)
    yield from _option("max-line-length", criterion.max_line_length)


def _read_flake8(criterion: StyleCriterion, output: str) -> Iterator[Finding]:
    from ast import literal_eval

    # A configuration may ask for source lines and totals too.
    rows = (line.split("\t") for line in output.split("\n"))
    for path, line, column, code, text in (row for row in rows if len(row) == 5):
        # A plug-in that merely happens to be installed must not change a score.
        if line.isdecimal() and (criterion.plugins or _FLAKE8S_OWN.fullmatch(code)):
            yield Finding(literal_eval(path), int(line), int(column), code, literal_eval(text))


def _ruff_options(criterion: StyleCriterion, config: Path | None) -> Iterator[str]:
    yield from ("check", "--no-cache", "--no-fix", "--no-fix-only", "--ignore-noqa")
    yield from ("--output-format=json", "--no-force-exclude")
    yield from _option("config", config) or ["--isolated"]
    yield from _option("select", criterion.select)
    yield from _option("ignore", criterion.ignore)
    yield from _option("line-length", criterion.max_line_length)


def _read_ruff(criterion: StyleCriterion, output: str) -> Iterator[Finding]:
    for one in json.loads(output):
        # The file compiles here, so it only uses a newer Python than ruff assumes.
        if one["code"] not in (None, "invalid-syntax"):
            at = one["location"]
            yield Finding(one["filename"], at["row"], at["column"], one["code"], one["message"])


def _pylint_options(criterion: StyleCriterion, config: Path | None) -> Iterator[str]:
    yield from (f"--rcfile={config or os.devnull}", "--output-format=json", "--jobs=1")
    yield from ("--persistent=n", "--unsafe-load-any-extension=n")
    yield from _option("load-plugins", criterion.plugins)
    if criterion.select:
        yield from ("--disable=all", *_option("enable", ("F", *UNKNOWN_OPTION, *criterion.select)))
    yield from _option("disable", criterion.ignore)
    yield from _option("max-line-length", criterion.max_line_length)


def _read_pylint(criterion: StyleCriterion, output: str) -> Iterator[Finding]:
    found: list[dict[str, Any]] = json.loads(output)
    for one in found:
        if one["type"] == "fatal" or one["message-id"] in UNKNOWN_OPTION:
            raise ValueError(one["message"])
        if one["type"] != "info":
            message = f"{one['message'].partition(chr(10))[0]} ({one['symbol']})"
            yield Finding(one["path"], one["line"], one["column"] + 1, one["message-id"], message)


UNKNOWN_OPTION = ("W0012", "E0013", "E0015")  # pylint reports faults of its settings as findings
LINTERS = {
    "flake8": Linter(_flake8_options, _read_flake8, lambda status: status in (0, 1)),
    "ruff": Linter(_ruff_options, _read_ruff, lambda status: status in (0, 1)),
    "pylint": Linter(_pylint_options, _read_pylint, lambda status: 0 <= status < 32),
}
