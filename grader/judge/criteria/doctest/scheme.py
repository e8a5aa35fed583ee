"""ok's tests in Scheme. They test an interpreter that is written in Python, so each becomes a call.

What the interpreter shows is compared in the judge, as for any example.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from grader.judge.criteria.doctest.sessions import Case, Example, Session

TYPE = "scheme"
SUFFIX = ".scm"
PROMPTS = ("scm> ", ".... ")
INTERPRETERS = ("scheme.py", "scheme")  # the second is a zip, which a course gives out
ANY_ERROR = "Error"
_EXPECT = re.compile(r"\s*;\s*expect\s*(.*)", re.IGNORECASE)
_EXIT = re.compile(r"\(exit\)\s*(;.*)?")

IMPORT = Example('import sys; sys.path.insert(0, "scheme"); import scheme\n', is_compared=False)
_PROMPT = """\
def scm(code, frame=scheme.create_global_frame()):
    if (value := scheme.scheme_eval(scheme.read_line(code), frame)) is not None:
        print(getattr(scheme, "repl_str", str)(value))
"""
# A number among the lines stands for a comment that expects so many lines of output.
_LOOP = """\
import contextlib, io
def results_of(lines):
    screen, found = io.StringIO(), []
    def read(seen=0):
        for line in lines:
            if isinstance(line, int):
                shown = screen.getvalue().split("\\n")
                found.extend(shown[-1 - line : -1] if len(shown) > seen else [""] * line)
                seen, line = len(shown), ""
            yield line
        raise EOFError
    def next_line():
        source.current()
        return source
    with contextlib.redirect_stdout(screen):
        source = scheme.Buffer(scheme.tokenize_lines(read()))
        scheme.read_eval_print_loop(next_line, scheme.create_global_frame())
    return iter(found)
"""


def in_python(examples: list[Example]) -> list[Example]:
    """Those of one case, which has a frame of its own."""
    calls = [replace(one, source=_call(one.source.strip())) for one in examples]
    return [Example(_PROMPT, is_compared=False), *calls]


def _call(code: str) -> str:
    return f"scm({code!r})\n" if code else "\n"


def of_file(name: str, text: str) -> Session:
    """A program with comments such as `; expect 5`, which the sandbox does not get."""
    lines: list[str | int] = []
    checks: list[Example] = []
    for number, line in enumerate(
        takewhile(lambda s: not _EXIT.fullmatch(s), text.splitlines()), 1
    ):
        wanted = found[1].split(";") if (found := _EXPECT.match(line)) else []
        lines.append(len(wanted) or line)
        checks += _checks(wanted, f"{name}, line {number}")
    start = [
        Example(one, is_compared=False) for one in (_LOOP, f"results = results_of({lines!r})\n")
    ]
    return Session(f"{name}.1", [Case([IMPORT, *start, *checks])], name, name, 1)


def _checks(wanted: list[str], place: str) -> Iterator[Example]:
    for line in map(str.strip, wanted):
        is_error = line.startswith(ANY_ERROR)  # its wording is the interpreter's own
        result = f"next(results)[:{len(ANY_ERROR)}]" if is_error else "next(results)"
        yield Example(f"print({result})  # {place!r}\n", f"{ANY_ERROR if is_error else line}\n")


def is_scheme(session: Session) -> bool:
    return IMPORT in session.examples
