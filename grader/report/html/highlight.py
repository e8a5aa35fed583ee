"""Colour single lines of a student's source, without lexing the rest of the file."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from grader.text.notebook_names import is_cell
from grader.text.wording import printable

_LONGEST_LINE = 240
_DEEPEST_HANG = 16
_CLASSES = (
    (Comment, "comment"),
    (String, "string"),
    (Number, "number"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Function, "defined"),
    (Name.Class, "defined"),
)
# Comments and short strings are matched only so that quotes inside them open nothing.
_STRING_OR_COMMENT = re.compile(
    r"""\#[^\n]*|(?P<long>'''|\"\"\")(?:\\.|.)*?(?:(?P=long)|\Z)"""
    r"""|(?P<short>['"])(?:\\.|[^\n])*?(?:(?P=short)|$)""",
    re.DOTALL | re.MULTILINE,
)


@cache
def _lexer() -> PythonLexer:
    return PythonLexer()


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.lines = text.removesuffix("\n").split("\n")
        self._is_python = name.endswith(".py") or is_cell(name)
        self._open_quotes = dict(_lines_inside_strings(text)) if self._is_python else {}

    def html(self, number: int, columns: Collection[int] = (), *, dedent: int = 0) -> Markup:
        """One line, with a caret at each of the columns. Lines and columns count from 1."""
        line = self.lines[number - 1]
        carets = {min(column - 1, len(line)) for column in columns if column > 0}
        start = dedent
        if carets and min(carets) > _LONGEST_LINE - 40:
            start = min(carets) - _LONGEST_LINE // 2
        shown = line[start : start + _LONGEST_LINE]
        before = "…" if start > dedent else ""
        after = "…" if len(line) > start + _LONGEST_LINE else ""
        carets = {caret - start for caret in carets if 0 <= caret - start <= len(shown)}
        html = before + "".join(self._paint(number, shown, carets)) + after
        # Indentation has meaning in Python, so a wrapped line must not seem to lose its own.
        hang = min(len(shown) - len(shown.lstrip(" ")) + 2, _DEEPEST_HANG)
        return Markup(f'<code style="--hang: {hang}ch">{html}</code>')

    def _paint(self, number: int, line: str, carets: set[int]) -> Iterator[str]:
        # Spaces at the end are drawn only when they are the very thing pointed at.
        code = line.rstrip(" \t") if len(line.rstrip(" \t")) in carets else line
        offset = 0
        for css_class, text in self._tokens(number, code):
            html = _with_carets(text, {one - offset for one in carets}) if carets else _html(text)
            yield f'<span class="{css_class}">{html}</span>' if css_class else html
            offset += len(text)
        if len(code) in carets:
            blanks = line[len(code) :].replace(" ", "·").replace("\t", "→")
            yield f'<mark class="caret">{blanks or " "}</mark>'

    def _tokens(self, number: int, line: str) -> Iterator[tuple[str, str]]:
        if not self._is_python:
            yield "", line
            return
        quotes = self._open_quotes.get(number, "")
        for offset, kind, text in _lexer().get_tokens_unprocessed(quotes + line):
            yield _css_class(kind), text[max(len(quotes) - offset, 0) :]


@cache
def _css_class(kind: tuple[str, ...]) -> str:
    return next((name for parent, name in _CLASSES if kind[: len(parent)] == parent), "")


def _lines_inside_strings(text: str) -> Iterator[tuple[int, str]]:
    """Each line that begins inside a triple-quoted string, with the quotes that opened it."""
    line, offset = 1, 0
    for match in _STRING_OR_COMMENT.finditer(text):
        if match["long"]:
            line += text.count("\n", offset, match.start())
            offset = match.start()
            for below in range(match[0].count("\n")):
                yield line + below + 1, match["long"]


def _with_carets(text: str, carets: set[int]) -> str:
    parts, done = [], 0
    for caret in sorted(caret for caret in carets if 0 <= caret < len(text)):
        character = _html(text[caret].replace("\t", "→   "))
        parts += [_html(text[done:caret]), f'<mark class="caret">{character}</mark>']
        done = caret + 1
    return "".join([*parts, _html(text[done:])])


def _html(text: str) -> str:
    return str(escape(printable(text)))
