"""The names of a notebook, of the Python file that is made of it, and of its cells."""

import re

SUFFIX = ".ipynb"
_CELL = re.compile(r"(.+\.ipynb),? cell (\d{1,6})", re.IGNORECASE)


def is_notebook(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def notebook_name(file: str) -> str:
    return file.removesuffix(".py") + SUFFIX


def python_name(file: str) -> str:
    return f"{file[: -len(SUFFIX)]}.py" if is_notebook(file) else file


def cell_name(notebook: str, number: int) -> str:
    """In a result, each cell is a source of its own, with this in place of a file's name."""
    return f"{notebook}, cell {number}"


def split_cell_name(name: str) -> tuple[str, int]:
    """The notebook and the cell's number, or else the name as it is and 0."""
    found = _CELL.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, 0)


def is_cell(name: str) -> bool:
    return bool(_CELL.fullmatch(name))
