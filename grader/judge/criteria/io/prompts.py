"""Tell a program's prompts from its output. A terminal cannot, so there are several readings."""

import ast
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from grader.source.student_code import Sources
from grader.testing.scripts import ScriptRun, Turn

Cuts = list[int]  # for each turn, where its prompt begins


class LongString(NamedTuple):
    """A string of several lines in the source."""

    fixed: list[str]  # the text around its replacement fields

    def start_in(self, printed: str) -> int | None:
        """Where it begins, if that text ends with it."""
        lines = sum(text.count("\n") for text in self.fixed) + 1
        start = len(printed) - len("\n".join(printed.rsplit("\n", lines)[-lines:]))
        position = start
        for text in self.fixed:
            if (position := printed.find(text, position)) < 0:
                return None
            position += len(text)
        return start if printed.endswith(self.fixed[-1]) else None


def turns_of(script: ScriptRun) -> list[Turn]:
    """Each but the last ends in a read, even if there was no line left to type."""
    *turns, last = (Turn(_plain(turn.printed), turn.typed) for turn in script.turns)
    if not script.wanted_more:
        return [*turns, last]
    asked = len(_plain(script.unanswered))
    return [*turns, Turn(last.printed[:asked], None), Turn(last.printed[asked:], None)]


def no_prompts(turns: list[Turn]) -> Cuts:
    return [len(turn.printed) for turn in turns]


def as_written(turns: list[Turn], sources: Sources) -> Cuts:
    """The unfinished line before each read, or all of the string that it came from."""
    strings = list(_long_strings_in(sources))

    def start(printed: str) -> int:
        starts = (one.start_in(printed) for one in strings)
        return min((one for one in starts if one is not None), default=printed.rfind("\n") + 1)

    return [*(start(turn.printed) for turn in turns[:-1]), len(turns[-1].printed)]


def readings(turns: list[Turn], sources: Sources, expected: str = "") -> Iterator[Cuts]:
    """The likeliest first. Each holds for the whole run, or any wrong line could be skipped."""
    for cuts in _prompts_proper(turns, sources, expected):
        yield cuts
        yield _with_lines(turns, cuts, lambda line: not line)
    yield no_prompts(turns)


def _prompts_proper(turns: list[Turn], sources: Sources, expected: str) -> Iterator[Cuts]:
    """Without the empty lines before them. Most runs need only the first reading."""
    yield (written := as_written(turns, sources))
    yield [*(turn.printed.rfind("\n") + 1 for turn in turns[:-1]), written[-1]]
    yield (printed := _with_printed_lines(turns, written))
    yield (unexpected := _but_for(expected, turns, printed, written))
    yield _with_the_menu(turns, written, expected)
    yield _with_the_menu(turns, unexpected, expected)


def _with_printed_lines(turns: list[Turn], cuts: Cuts) -> Cuts:
    """For print("Name?") before input() or input("> ")."""
    reads = enumerate(zip(turns[:-1], cuts, strict=False))
    above = {
        n: turn.printed[:cut].rstrip()
        for n, (turn, cut) in reads
        if not re.search(r"\w", turn.printed[cut:])
    }
    if not next(iter(above.values()), ""):  # it asks without words, so later lines are output
        return cuts
    return [above[n].rfind("\n") + 1 if n in above else cut for n, cut in enumerate(cuts)]


def _but_for(expected: str, turns: list[Turn], cuts: Cuts, otherwise: Cuts) -> Cuts:
    """A line that is expected is output, as is "Try again" before a bare input()."""
    lines = _lines_in(expected)
    return [
        other if _squeezed(turn.printed[cut:other]) in lines else cut
        for turn, cut, other in zip(turns, cuts, otherwise, strict=True)
    ]


def _with_the_menu(turns: list[Turn], cuts: Cuts, expected: str) -> Cuts:
    """What is printed before anything is read answers nothing, so it may come before any read."""
    menu = (_lines_in(turns[0].printed) - _lines_in(expected)) | {""}
    return _with_lines(turns, cuts, menu.__contains__)


def at_the_longest(turns: list[Turn], sources: Sources, expected: str) -> Cuts:
    """Every unexpected line before a read. That may hide a wrong one, so it gives no points."""
    wanted = _lines_in(expected) - {""}
    return _with_lines(turns, as_written(turns, sources), lambda line: line not in wanted)


def _with_lines(turns: list[Turn], cuts: Cuts, is_prompt: Callable[[str], bool]) -> Cuts:
    def start(printed: str, cut: int) -> int:
        while cut:
            above = printed.rfind("\n", 0, cut - 1) + 1
            if not is_prompt(_squeezed(printed[above:cut])):
                break
            cut = above
        return cut

    return [*(start(t.printed, cut) for t, cut in zip(turns[:-1], cuts, strict=False)), cuts[-1]]


def _lines_in(text: str) -> set[str]:
    return {_squeezed(line) for line in text.split("\n")}


def _squeezed(line: str) -> str:
    return "".join(line.casefold().split())


def _long_strings_in(sources: Sources) -> Iterator[LongString]:
    """Those that may be prompts: they leave a line unfinished, or are given to input()."""
    nodes = [node for file in sources.trees for node in sources.nodes(file)]
    asked = {
        node.args[0]
        for node in nodes
        if isinstance(node, ast.Call) and node.args and getattr(node.func, "id", "") == "input"
    }
    inner: set[ast.AST] = set()
    for node in nodes:  # outer ones come first
        if isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp) and node not in inner:
            fixed = _fixed_text(node, inner)
            is_unfinished = fixed[-1] and not fixed[-1].endswith("\n")
            if "\n" in "".join(fixed) and (is_unfinished or node in asked):
                yield LongString(fixed)


def _fixed_text(string: ast.AST, seen: set[ast.AST]) -> list[str]:
    fixed, pending = [""], [string]
    while pending:
        seen.add(node := pending.pop())
        match node:
            case ast.Constant(value=str(text)):
                fixed[-1] += _plain(text)
            case ast.JoinedStr(values=parts):
                pending += parts[::-1]
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                pending += [right, left]
            case _:
                fixed.append("")
    return fixed


def _plain(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)
