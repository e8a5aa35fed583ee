"""Make a cell's lines into Python, one for one: without its magics, shell lines and `help?`."""

import re
import tokenize
from collections.abc import Iterator
from itertools import takewhile
from keyword import iskeyword
from typing import NamedTuple

LEFT_OUT = "#"  # in place of a line
RUN_THEIR_CELL = ("time", "capture", "prun")  # the others' cells define nothing in the notebook
WRITE_THEIR_CELL = ("writefile", "file")
MOST_WASTED = 200_000  # characters: an unfinished statement may be read to the end of the text
MOST_READ_AGAIN = 20_000  # characters: tokenize goes over a line again for each stray one in it

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_ESCAPE = re.compile(r"\s*(?:!(?!=)|%{1,2}[A-Za-z_])")
_HELP = re.compile(r"\s*(?:\?.*|[\w.*\[\]]+\?{1,2}\s*)")
_TIMED = re.compile(r"\s*%time\s+(?=[^\s#-])")
_PROMPT = re.compile(r"(?:>>>|\.\.\.)(?: |$)")
# IPython runs each statement alone, where this means nothing. In one file it can be an error.
_GLOBAL = re.compile(r"global [\w, ]+(?:#.*)?")
# Alone in a cell, these need no %.
_COMMAND = re.compile(r"(?:pip|conda|cd|ls|cat|mkdir|run|matplotlib) +[\w/~\"'].*|pwd|ls")


class Statement(NamedTuple):
    """A logical line, by the positions of its lines in a list."""

    start: int
    end: int
    magic_at: int | None = None  # the column at which it stops being Python


def as_typed(lines: list[str]) -> list[str]:
    """IPython takes away the indentation of a whole cell, and pasted prompts."""
    code = next((line for line in lines if not is_remark(line)), "")
    if indent := code[: len(code) - len(code.lstrip(" \t"))]:
        lines = [line.removeprefix(indent) for line in lines]
    if code.lstrip().startswith(">>>"):
        lines = [line[found.end() :] if (found := _PROMPT.match(line)) else line for line in lines]
    return lines


def cell_magic(lines: list[str]) -> tuple[str, list[str], int]:
    """Its name, its arguments and its position, or no name. Colab allows comments above it."""
    position = len(list(takewhile(is_remark, lines)))
    found = _CELL_MAGIC.match(lines[position]) if position < len(lines) else None
    return (found[1], found[2].split(), position) if found else ("", [], 0)


def written_file(lines: list[str]) -> str:
    """The file that a %%writefile cell writes."""
    name, arguments, _ = cell_magic(lines)
    is_writing = name in WRITE_THEIR_CELL and arguments
    return arguments[-1].strip("\"'").removeprefix("./") if is_writing else ""


def to_python(lines: list[str], file: str) -> list[str]:
    """A cell that writes `file`, the one that is being made, is taken for part of it."""
    name, _, position = cell_magic(lines)
    is_own = written_file(lines) == file.rpartition("/")[2]
    if (name and name not in RUN_THEIR_CELL and not is_own) or _is_command(lines):
        return [LEFT_OUT] * len(lines)
    if name:
        lines = [*lines[:position], LEFT_OUT, *as_typed(lines[position + 1 :])]
    python = list(lines)
    for start, end, column in statements(lines):
        if column is not None:
            python[start:end] = _without_magic(lines[start:end], column)
        elif _GLOBAL.fullmatch(lines[start]):
            python[start] = LEFT_OUT
    return python


def is_remark(line: str) -> bool:
    """Blank, or a comment."""
    return line.lstrip()[:1] in ("", "#")


def statements(lines: list[str]) -> Iterator[Statement]:
    """Each logical line. Blank lines and comments between them come as statements of one line."""
    start, wasted, size = 0, 0, sum(map(len, lines)) + len(lines)
    while start < len(lines) and wasted < MOST_WASTED:
        found = _statement_at(lines, start)
        wasted += 0 if found else size
        found = found or Statement(start, start + 1)
        yield found
        start = found.end


def _statement_at(lines: list[str], start: int) -> Statement | None:
    first = lines[start]
    indent = len(first) - len(first.lstrip())
    if is_remark(first):
        return Statement(start, start + 1)
    if _ESCAPE.match(first) or _HELP.fullmatch(first):
        return _magic_at(lines, start, indent)
    rest = (f"{lines[n][indent if n == start else 0 :]}\n" for n in range(start, len(lines)))
    depth = read_again = 0
    try:
        # One statement at a time, since what follows it may be no Python at all.
        for token in tokenize.generate_tokens(lambda: next(rest, "")):
            row, column = token.end
            if token.type == tokenize.NEWLINE:
                return Statement(start, start + row)
            read_again += len(token.line) * (token.type == tokenize.ERRORTOKEN)
            if read_again > MOST_READ_AGAIN:
                break
            if token.type == tokenize.OP:
                depth += (token.string in "([{") - (token.string in ")]}")
                is_assignment = token.string == "=" and row == 1 and not depth
                if is_assignment and _ESCAPE.match(first, indent + column):
                    return _magic_at(lines, start, indent + column)
    except (tokenize.TokenError, SyntaxError, ValueError, SystemError):
        pass
    return None


def _magic_at(lines: list[str], start: int, column: int) -> Statement:
    end = start + 1
    while end < len(lines) and lines[end - 1].endswith("\\"):
        end += 1
    return Statement(start, end, column)


def _without_magic(lines: list[str], column: int) -> list[str]:
    before, magic = lines[0][:column], lines[0][column:]
    is_assigned = bool(before.strip())
    before += " " * is_assigned
    if (timed := _TIMED.match(magic)) and not _ESCAPE.match(magic, timed.end()):
        return [before + magic[timed.end() :], *lines[1:]]
    if is_assigned:
        first = before + ("[]" if magic.lstrip().startswith("!") else "None")
    else:
        first = f"{before}pass" if before else LEFT_OUT  # a block must not be left empty
    return [first, *[LEFT_OUT] * (len(lines) - 1)]


def _is_command(lines: list[str]) -> bool:
    code = [line.strip() for line in lines if line.strip()]
    if len(code) != 1 or not _COMMAND.fullmatch(code[0]):
        return False
    return not any(map(iskeyword, code[0].split()[1:2]))
