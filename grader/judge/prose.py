"""What a student wrote in a notebook's Markdown cells."""

from grader.judge.case import Case
from grader.results import Frame
from grader.source.notebooks.files import notebook_for
from grader.text.notebook_names import is_cell
from grader.text.wording import shorten

LONGEST_CELL, MOST_CELLS = 10_000, 300


def starters_prose(file: str, case: Case) -> list[str]:
    notebook = notebook_for(file, case.assignment.folder / "starter")
    return [cell.text for cell in notebook.cells if cell.kind != "code"] if notebook else []


def prose_of(file: str, case: Case) -> str:
    return "\n\n".join(text for _, text in case.submission.prose.get(file, ()))


def place_in_prose(frame: Frame, file: str, case: Case) -> Frame:
    """From a line of `prose_of` to its cell, which the report can then show."""
    line = frame.line
    for name, text in case.submission.prose[file]:
        if line <= text.count("\n") + 1 and is_cell(name):
            case.sources.shown[name] = text
            return Frame(name, max(line, 1))
        line -= text.count("\n") + 2
    return Frame(file, 0)


def for_the_marker(case: Case) -> list[str]:
    """Each cell under its name. The starter's own stay, since they hold the questions."""
    texts = []
    for file, cells in case.submission.prose.items():
        given = {text.strip() for text in starters_prose(file, case)}
        for name, text in cells:
            remark = " (as in the starter)" if text.strip() in given else ""
            texts.append(f"{name}{remark}:\n{shorten(text, LONGEST_CELL)}")
    if len(texts) > MOST_CELLS:
        texts[MOST_CELLS:] = [f"{len(texts) - MOST_CELLS:,} more are in the notebook itself."]
    return texts
