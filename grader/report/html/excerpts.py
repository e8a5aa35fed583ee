"""Choose the lines of a student's source that a page shows."""

from collections import defaultdict
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from grader.report.html.highlight import Source
from grader.report.style_advice import advice
from grader.results import Finding, Frame
from grader.text.wording import listed, plural

_MOST_FINDINGS_ON_SOURCE = 300  # as many as a style criterion keeps


class Annotation(NamedTuple):
    finding: Finding
    advice: str  # given the first time that a code comes up


class Line(NamedTuple):
    number: int
    html: Markup
    at_fault: bool = False
    after_gap: bool = False
    remarks: tuple[Annotation, ...] = ()


class StyleListing(NamedTuple):
    files: dict[str, list[Line]]
    others: dict[str, list[Finding]]  # by code: too many to show, or with no line to sit on


class Excerpts:
    def __init__(self, sources: dict[str, str]) -> None:
        self._texts = sources
        self._sources: dict[str, Source] = {}

    def around(self, frame: Frame, before: int = 0, after: int = 0) -> list[Line]:
        """A frame's line and its neighbours; nothing if the source is not at hand."""
        source = self._source_with(frame.file, frame.line)
        if source is None:
            return []
        numbers = _neighbours(source, frame.line, before, after)
        # Indentation that all the lines share only crowds a phone, unless it is the fault.
        texts = [source.lines[number - 1] for number in numbers]
        dedent = min((len(text) - len(text.lstrip(" ")) for text in texts if text), default=0)
        if 0 < frame.column <= dedent:
            dedent = 0
        return [
            Line(number, source.html(number, [frame.column], dedent=dedent), at_fault=True)
            if number == frame.line
            else Line(number, source.html(number, dedent=dedent))
            for number in numbers
        ]

    def style_listing(self, findings: list[Finding]) -> StyleListing:
        placed: dict[str, dict[int, list[Annotation]]] = defaultdict(lambda: defaultdict(list))
        others: dict[str, list[Finding]] = defaultdict(list)
        explained: set[str] = set()
        for index, finding in enumerate(findings):
            is_new = finding.code not in explained
            has_room = is_new or index < _MOST_FINDINGS_ON_SOURCE
            if has_room and self._source_with(finding.file, finding.line):
                remark = Annotation(finding, advice(finding.code) if is_new else "")
                placed[finding.file][finding.line].append(remark)
                explained.add(finding.code)
            else:
                others[finding.code].append(finding)
        faulty = {(finding.file, finding.line) for finding in findings}
        files = {
            name: _annotate(self._sources[name], lines, {n for file, n in faulty if file == name})
            for name, lines in placed.items()
        }
        return StyleListing(files, others)

    def _source_with(self, name: str, line: int) -> Source | None:
        if name not in self._sources and name in self._texts:
            self._sources[name] = Source(name, self._texts[name])
        source = self._sources.get(name)
        return source if source and 1 <= line <= len(source.lines) else None


def _neighbours(source: Source, line: int, before: int, after: int) -> range:
    """The numbers of the lines around `line`, less blank ones at either end."""
    first, last = max(line - before, 1), min(line + after, len(source.lines))
    while first < line and not source.lines[first - 1].strip():
        first += 1
    while last > line and not source.lines[last - 1].strip():
        last -= 1
    return range(first, last + 1)


def _annotate(source: Source, remarks: dict[int, list[Annotation]], faulty: set[int]) -> list[Line]:
    numbers: set[int] = set()
    for line, here in remarks.items():
        # A fault in the number of blank lines makes sense only with those lines in view.
        about_blank_lines = any(remark.finding.code.startswith(("E3", "W3")) for remark in here)
        numbers.update(_neighbours(source, line, 4 if about_blank_lines else 1, 0))
    first = min(numbers)
    return [
        Line(
            number,
            source.html(number, [remark.finding.column for remark in remarks.get(number, ())]),
            at_fault=number in faulty,
            after_gap=number > first and number - 1 not in numbers,
            remarks=_with_columns(remarks.get(number, [])),
        )
        for number in sorted(numbers)
    ]


def _with_columns(remarks: list[Annotation]) -> tuple[Annotation, ...]:
    """Where a line has several carets, say which is whose, and say each thing once."""
    if len(remarks) < 2:
        return tuple(remarks)
    alike: dict[tuple[str, str], list[Annotation]] = defaultdict(list)
    for remark in remarks:
        alike[remark.finding.code, remark.finding.message].append(remark)
    merged = []
    for (_, message), group in alike.items():
        columns = [str(remark.finding.column) for remark in group]
        message += f" ({plural('column', len(columns))} {listed(columns, len(columns))})"
        merged.append(group[0]._replace(finding=replace(group[0].finding, message=message)))
    return tuple(merged)
