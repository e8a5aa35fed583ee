"""Compile a student's source without running it, and say in plain words why that failed."""

import ast
import re
import sys
import unicodedata
import warnings

from grader.results import Frame, Problem

TRIAL_SECONDS = 3  # of processor time

# Run by a separate interpreter. It ends with 0 for a syntax error too: that is safe to repeat.
_TRIAL = f"""
import ast, sys
try:
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, ({TRIAL_SECONDS}, {TRIAL_SECONDS}))
    resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
except (ImportError, OSError, ValueError):
    pass
text = sys.stdin.buffer.read().decode()
try:
    compile(text, "<submission>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    ast.parse(text)
except (SyntaxError, ValueError):
    pass
"""
_STRINGS_AND_COMMENTS = re.compile(
    r"""#[^\n]*|("{3}|'{3})(?:\\.?|[^\\])*?(?:\1|\Z)|(["'])(?:\\.?|[^\\])*?(?:\2|\n|\Z)""",
    re.DOTALL,
)
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
_HINTS = {  # by a part of Python's own message
    "call to 'print'": "That is Python 2. In Python 3, print is a function: write print(...).",
    "call to 'exec'": "That is Python 2. In Python 3, exec is a function: write exec(...).",
    "exception types must be": "Write `except ValueError as error:`, or `except (A, B):`.",
    "inconsistent use of tabs": "The file mixes tabs and spaces. Indent with spaces only.",
    "expected an indented block": "After a line that ends in a colon, indent at least one line.",
    "unexpected indent": "This line is indented further than the one above it. Line them up.",
    "unindent does not match": "Line this line up with the block that it belongs to.",
    "outside function": "Indent this line so that it is inside a function.",
    "outside loop": "Indent this line so that it is inside a loop.",
    "not properly in loop": "Indent this line so that it is inside a loop.",
    "was never closed": "A bracket that opens here has no closing partner.",
    "unterminated": "A string that starts here has no closing quote.",
    "expected ':'": "A line that starts a block, such as if, for or def, ends with a colon.",
    "unicodeescape": "A backslash starts an escape. In a path, write / instead.",
}


def compile_source(path: str, text: str, *, may_await: bool = False) -> ast.Module | Problem:
    """The syntax tree of source that Python would accept, or else the problem with it.

    With `may_await`, as in a notebook, `await` needs no function around it.
    """
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if may_await else 0
    if "\0" in text:
        return _not_text(path, text)
    if _is_unusual(text) and not _survives_trial(text):
        return _too_complex(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Under its own name, Python would quote a file of that name in the working folder.
            compile(text, "<submission>", "exec", flags, dont_inherit=True)
            return ast.parse(text, "<submission>")
    except SyntaxError as error:
        return _syntax_problem(path, text, error)
    except (MemoryError, OverflowError, RecursionError, SystemError, ValueError):
        return _too_complex(path)


def _is_unusual(text: str) -> bool:
    """Whether the compiler could stall or crash: it cannot be interrupted once it has begun.

    Some of its steps are quadratic in length, and others exponential in nesting.
    """
    return (
        len(text) > 30_000
        or text.count("finally") > 6
        or max(map(len, text.split("\n"))) > 500
        or _bracket_depth(text) > 10
        or _bracket_depth(_STRINGS_AND_COMMENTS.sub("", text)) > 10
    )


def _bracket_depth(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"[][(){}]", text):
        depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
        deepest = max(deepest, depth)
    return deepest


def _survives_trial(text: str) -> bool:
    import subprocess

    try:
        trial = subprocess.run(
            [sys.executable, "-I", "-S", "-W", "ignore", "-c", _TRIAL],
            input=text.encode(errors="replace"),
            capture_output=True,
            timeout=10 * TRIAL_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return False
    return trial.returncode == 0


def _syntax_problem(path: str, text: str, error: SyntaxError) -> Problem:
    lines = text.removesuffix("\n").split("\n")
    number = min(max(error.lineno or 1, 1), len(lines))
    line = lines[number - 1]
    column = min(max(error.offset or 0, 0), len(line) + 1)
    reason = "".join(char for char in str(error.msg)[:300] if char.isprintable())
    stop = "" if reason.endswith((".", "?")) else "."
    return Problem(
        cause="syntax",
        message=f"Python cannot read line {number} of {path}: {reason}{stop}",
        hint=_hint(reason, line, text),
        frames=[Frame(path, number, column=column)],
    )


def _hint(reason: str, line: str, text: str) -> str:
    if text.startswith(("{\\rtf", "%PDF")):
        return "This is a document, not Python source. Save it as plain text from a code editor."
    if code := re.search(r"invalid .*character.*U\+([0-9A-F]{4,6})", reason):
        return _character_hint(chr(int(code[1], 16)))
    if re.match(r"<{7}|={7}|>{7}", line):
        return "This line is left from a git merge conflict. Keep one version, without the marks."
    if re.match(r"\s*>>> ", line):
        return "This was copied from Python's prompt. Remove the >>> and the printed answers."
    if re.match(r"""\s*print\s+[\w"']""", line) and "indent" not in reason:
        return _HINTS["call to 'print'"]
    fallback = "Look at this line and the one above it; the mistake is often just before the mark."
    return next((hint for part, hint in _HINTS.items() if part in reason), fallback)


def _character_hint(char: str) -> str:
    if char in _CURLY_QUOTES:
        return "That is a curly quote, as word processors write. Type a straight one: \" or '."
    name = unicodedata.name(char, "control character").lower()
    kind = "a character" if char.isprintable() else "an invisible character"
    return f"The line holds {kind} that Python does not allow ({name}). Type the line again."


def _not_text(path: str, text: str) -> Problem:
    before = text.partition("\0")[0].split("\n")
    return Problem(
        cause="syntax",
        message=f"{path} is not plain text: line {len(before)} holds a NUL byte.",
        hint="It may be damaged, or a document that was renamed. Save it from a code editor.",
        frames=[Frame(path, len(before), column=len(before[-1]) + 1)],
    )


def _too_complex(path: str) -> Problem:
    return Problem(
        cause="syntax",
        message=f"{path} is too deeply nested or too complex for Python to compile.",
        hint="Break very long expressions and deep nesting into smaller steps.",
        frames=[Frame(path, 1)],
    )
