"""The header fields at the top of a file are there, and filled in."""

import ast
from collections.abc import Iterator, Sequence

from grader.results import Frame, Problem
from grader.text.header_fields import lacking
from grader.text.wording import listed


def top_of(text: str, tree: ast.Module) -> str:
    """The comments and strings above the first real code, each on its own line still."""
    lines = text.split("\n")
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Constant(str())):
                first = statement.lineno - 1
                lines[first] = lines[first].lstrip("rRuU")
            case ast.Import() | ast.ImportFrom():
                for index in range(statement.lineno - 1, statement.end_lineno or 0):
                    lines[index] = ""
            case _:
                del lines[statement.lineno - 1 :]
                break
    return "\n".join(lines).replace('"""', "").replace("'''", "")


def header_problems(tops: dict[str, str], labels: Sequence[str]) -> Iterator[Problem]:
    """The same fault in several files is one problem."""
    places: dict[tuple[str, str], list[Frame]] = {}
    for path, text in tops.items():
        absent, empty = lacking(text, labels)
        faults = [f"lacks {_quoted(absent)}"] if absent else []
        faults += [f"leaves {_quoted([field.label for field in empty])} blank"] if empty else []
        if faults:
            example = absent[0] if absent else empty[0].label
            frame = Frame(path, empty[0].line if empty else 1)
            places.setdefault((", and ".join(faults), example), []).append(frame)
    for (fault, example), frames in places.items():
        where = "in comments or the docstring " if frames[0].file.endswith(".py") else ""
        yield Problem(
            cause="documentation",
            message=f"The header of {listed(frame.file for frame in frames)} {fault}.",
            hint=f"Fill in each field on a line {where}at the top, such as `{example}: ...`.",
            frames=frames[:1],
        )


def _quoted(labels: Sequence[str]) -> str:
    return listed((f'"{label}"' for label in labels), limit=12)
