"""pycodestyle, with the assignment's settings and nobody else's."""

import ast
import inspect
import io
import re
import time
from collections import Counter
from functools import cache
from types import SimpleNamespace

import pycodestyle

from grader.judge.criteria.style import StyleCriterion
from grader.judge.criteria.style.marks import MAX_FINDINGS, files_to_check, mark_style
from grader.results import CriterionResult, Finding
from grader.source.student_code import Sources

MAX_SECONDS = 10  # of processor time, for one submission

# Some of pycodestyle's patterns are quadratic in a line's length, and most of all in its blanks.
_UNCHECKABLE_LINE = re.compile(r"^.{2001}|\s{200}")
_NOQA = re.compile(r"(?<=# n)o(?=qa|pep8)", re.IGNORECASE)
_SAMPLE = """import math


class Sample:
    def twice(self, number: int = 0) -> int:
        return sum([number for _ in (1, "2") if number is not None])  # comment
"""


def check_style(criterion: StyleCriterion, sources: Sources) -> CriterionResult:
    return mark_style(criterion, sources, *pycodestyle_findings(criterion, sources))


def pycodestyle_findings(criterion: StyleCriterion, sources: Sources) -> tuple[list[Finding], str]:
    """Also why it did not finish, if it did not."""
    options = _options(criterion.select, criterion.ignore, criterion.max_line_length)
    report = _Report(options)
    try:
        for path, text in files_to_check(sources).items():
            _check_file(path, text, options, report)
    except _Unfinished as reason:
        return list(report.findings), str(reason)
    return list(report.findings), ""


def check_sample(criterion: StyleCriterion) -> None:
    """Have pycodestyle compile its patterns."""
    check_style(criterion, Sources({"sample.py": _SAMPLE}, {"sample.py": ast.parse(_SAMPLE)}))


@cache
def known_codes() -> frozenset[str]:
    """Every code that the installed pycodestyle can report."""
    return frozenset(re.findall(r"\b[EW]\d{3}\b", inspect.getsource(pycodestyle)))


class _Unfinished(Exception):
    """The code cannot be checked within the limits."""


class _Rules(pycodestyle.StyleGuide):  # type: ignore[misc]
    """Chooses the checks. StyleGuide's own constructor would read the user's configuration."""

    def __init__(self, select: tuple[str, ...], ignore: tuple[str, ...]) -> None:
        self._select = select or ("",)
        self._ignore = ignore if select else (*ignore, *pycodestyle.DEFAULT_IGNORE.split(","))

    def ignore_code(self, code: str) -> bool:
        return code.startswith(self._ignore) or not code.startswith(self._select)


@cache
def _options(select: tuple[str, ...], ignore: tuple[str, ...], width: int) -> SimpleNamespace:
    rules, everything = _Rules(select, ignore), _Rules(("",), ())
    return SimpleNamespace(
        # A check can report codes that it does not declare, so all run and the report filters.
        physical_checks=everything.get_checks("physical_line"),
        logical_checks=everything.get_checks("logical_line"),
        ast_checks=[],
        ignore_code=rules.ignore_code,
        benchmark_keys=pycodestyle.BENCHMARK_KEYS,
        max_line_length=width,
        max_doc_length=None,
        indent_size=pycodestyle.INDENT_SIZE,
        hang_closing=False,
        verbose=0,
    )


class _Report(pycodestyle.BaseReport):  # type: ignore[misc]
    def __init__(self, options: SimpleNamespace) -> None:
        super().__init__(options)
        self.findings: dict[Finding, None] = {}
        self._counts: Counter[str] = Counter()
        self._is_ignored = options.ignore_code
        self._deadline = time.process_time() + MAX_SECONDS

    def add(self, finding: Finding) -> None:
        # More of one kind would tell the student nothing new.
        if not self._is_ignored(finding.code) and self._counts[finding.code] <= MAX_FINDINGS:
            self._counts[finding.code] += finding not in self.findings
            self.findings[finding] = None

    def error(self, line_number: int, offset: int, text: str, check: object) -> None:
        self.add(Finding(self.filename, line_number, offset + 1, text[:4], text[5:]))
        self._check_time()

    def increment_logical_line(self) -> None:
        self._check_time()

    def _check_time(self) -> None:
        if time.process_time() > self._deadline:
            raise _Unfinished(f"{self.filename} is too long or too tangled to check for style.")


def _check_file(path: str, text: str, options: SimpleNamespace, report: _Report) -> None:
    # Respelling "noqa" moves nothing, and pycodestyle has no switch for it.
    lines = io.StringIO(_NOQA.sub("_", text)).readlines()
    width = options.max_line_length
    for number, line in enumerate(lines, 1):
        if len(line) > width + 1 and _UNCHECKABLE_LINE.search(line):
            length = len(line.rstrip("\n"))
            message = f"line too long ({length} > {width} characters)"
            report.add(Finding(path, number, width + 1, "E501", message))
            raise _Unfinished(f"Line {number} of {path} is too long to check for style. Split it.")
    pycodestyle.Checker(path, lines=lines, options=options, report=report).check_all()
