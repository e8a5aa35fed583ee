"""Tell the starter, as it was handed out, from work."""

from pathlib import Path

from grader.intake.contents import HandedFile
from grader.intake.names import Parts
from grader.intake.notebooks import as_notebook, notebook_in
from grader.source.notebooks.format import Notebook
from grader.text.decoding import decode_source


def is_starter(file: HandedFile, target: Parts, starter: Path) -> bool:
    """Whether the file has the code that the folder `starter` gives for `target`."""
    given = (starter.joinpath(*name) for name in (target, as_notebook(target)))
    return any(
        _code_of(file) == _code_of(HandedFile((path.name,), path.read_bytes()))
        for path in given
        if path.is_file()
    )


def _code_of(file: HandedFile) -> list[str]:
    if isinstance(notebook := notebook_in(file), Notebook):
        return [c.text.strip() for c in notebook.cells if c.kind == "code" and c.text.strip()]
    return [decode_source(file.data).text.strip()]
