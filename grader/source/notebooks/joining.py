"""Join code cells into one file that compiles, and keep track of where each line came from."""

import ast
import os
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from grader.results import Problem
from grader.source.compiling import compile_source
from grader.source.notebooks.format import Notebook
from grader.source.notebooks.magics import LEFT_OUT, as_typed, is_remark, to_python
from grader.submission import Conversion
from grader.text.decoding import decode_source
from grader.text.notebook_names import cell_name, notebook_name

MOST_SECONDS = 10  # of processor time; after that the cells are left for the gates to judge
MOST_MENDS = 50
_GLOBAL = re.compile(r"(\s*)global [\w, ]+(?:#.*)?")
_FUTURE = re.compile(r"from __future__ import ([\w, ]+)(?:#.*)?")


class CodeCell(NamedTuple):
    source: str  # the name of the cell, or of the script that it is part of
    lines: list[str]
    numbers: Sequence[int]  # of each line, in that source
    not_code: Collection[int] = ()  # the numbers of the lines that an exporter wrote


class Converted(NamedTuple):
    text: str
    first_lines: list[int]  # of the cells
    conversion: Conversion


def convert_notebook(notebook: Notebook, file: str) -> Converted:
    """`file` is the name of the Python file that is made."""
    name = notebook_name(file)
    texts = {
        cell_name(name, number): cell.text
        for number, cell in enumerate(notebook.cells, 1)
        if cell.kind == "code" and cell.text.strip()
    }
    cells = []
    for source, text in texts.items():
        lines = text.split("\n")
        while not lines[-1].strip():
            lines.pop()
        cells.append(CodeCell(source, lines, range(1, len(lines) + 1)))
    return join(cells, file, Conversion(name=name, texts=texts), gap=2)


def join(cells: Sequence[CodeCell], file: str, conversion: Conversion, gap: int) -> Converted:
    """With `gap` blank lines between cells. The rest of `conversion` is filled in."""
    joiner = _Joiner(file, conversion, gap)
    joiner.add_all(cells)
    if futures := joiner.mend():
        joiner = _Joiner(file, Conversion(name=conversion.name, texts=conversion.texts), gap)
        joiner.add_line(f"from __future__ import {', '.join(futures)}", cells[0].source, 1, True)
        joiner.add_all(cells)
        joiner.mend()
    # A coding line in the first cell must not change how the file is read.
    text = decode_source(_text(joiner.lines).encode(errors="replace")).text
    return Converted(text, joiner.first_lines, joiner.conversion)


class _Joiner:
    def __init__(self, file: str, conversion: Conversion, gap: int) -> None:
        self._file, self._gap, self.conversion = file, gap, conversion
        self._deadline = _processor_seconds() + MOST_SECONDS
        self.lines: list[str] = []
        self.first_lines: list[int] = []
        self._is_broken = False

    def add_line(self, line: str, source: str, number: int, is_ours: bool) -> None:
        self.lines.append(line)
        self.conversion.origins.append((source, number))
        if is_ours:
            self.conversion.not_theirs.append(len(self.lines))

    def add_all(self, cells: Sequence[CodeCell]) -> None:
        broken: dict[int, list[str]] = {}
        for cell in cells:
            for _ in range(self._gap if self.lines else 0):
                self.add_line("", *self.conversion.origins[-1], True)
            start, typed = len(self.lines), as_typed(cell.lines)
            python = to_python(typed, self._file)
            # A second time at its own place, since Python's message may name lines.
            if self._problem(python) and (problem := self._problem([""] * start + python)):
                self.conversion.unreadable.append(problem)
                broken[start], python = python, [LEFT_OUT] * len(python)
            self.first_lines.append(start + 1)
            for before, line, number in zip(typed, python, cell.numbers, strict=True):
                is_changed = line.strip() != before.strip()
                self.add_line(line, cell.source, number, is_changed or number in cell.not_code)
                self.conversion.left_out += [before] if is_changed else []
        if broken and all(map(is_remark, self.lines)):  # so it fails as any other file would
            start, python = next(iter(broken.items()))
            self.lines[start : start + len(python)] = python
            del self.conversion.unreadable[0]
            self._is_broken = True

    def mend(self) -> list[str]:
        """Take out what is right in a cell and wrong in one file. Returns any future imports."""
        futures = []
        for _ in range(MOST_MENDS):
            if self._is_broken or not (problem := self._problem(self.lines)):
                break
            number = problem.frames[0].line
            if found := _GLOBAL.fullmatch(self.lines[number - 1]):
                self.lines[number - 1] = f"{found[1]}pass"
            elif found := _FUTURE.fullmatch(self.lines[number - 1]):
                self.lines[number - 1] = LEFT_OUT
                futures.append(found[1].strip())
            else:
                break
            self.conversion.not_theirs.append(number)
        return futures

    def _problem(self, lines: list[str]) -> Problem | None:
        if all(not line.strip() or line == LEFT_OUT for line in lines):
            return None
        if _processor_seconds() > self._deadline:
            return None
        outcome = compile_source(self._file, _text(lines), may_await=True)
        return None if isinstance(outcome, ast.Module) else outcome


def _text(lines: list[str]) -> str:
    return "\n".join([*lines, ""])


def _processor_seconds() -> float:
    """With that of the interpreters in which unusual code is compiled."""
    return sum(os.times()[:4])
