"""Notebooks among an instructor's own files, such as those of solution/."""

import contextlib
from pathlib import Path

from grader.source.notebooks.format import NotANotebook, Notebook, read_notebook
from grader.source.notebooks.joining import convert_notebook
from grader.text.files import Files
from grader.text.notebook_names import is_notebook, notebook_name, python_name


def notebooks_in(files: Files) -> dict[str, Notebook]:
    """Those that can be read, and that no Python file of the same name wins over."""
    found = {}
    for name, data in files.items():
        if is_notebook(name) and python_name(name) not in files:
            with contextlib.suppress(NotANotebook):
                found[name] = read_notebook(data)
    return found


def as_python(files: Files) -> Files:
    """With a Python file in place of each notebook."""
    notebooks = notebooks_in(files)
    return {name: data for name, data in files.items() if name not in notebooks} | {
        python_name(name): convert_notebook(notebook, python_name(name)).text.encode()
        for name, notebook in notebooks.items()
    }


def notebook_for(file: str, folder: Path) -> Notebook | None:
    """The notebook in `folder` that would be made into the Python file `file`."""
    try:
        return read_notebook((folder / notebook_name(file)).read_bytes())
    except (OSError, NotANotebook):
        return None
