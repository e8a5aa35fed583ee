"""Let plain pytest import and run a notebook, through a small module of its name."""

import ast
from pathlib import Path
from typing import Any

from grader.probes import parts
from grader.source.notebooks.format import read_notebook
from grader.source.notebooks.joining import convert_notebook
from grader.text.notebook_names import python_name

_MODULE = '''"""Lets pytest import a notebook."""

__import__("{module}", fromlist=["run_notebook"]).run_notebook({path!r}, globals())
'''


def module_for(path: str) -> bytes:
    """`path` leads from the module's folder to the notebook."""
    return _MODULE.format(module=__name__, path=path).encode()


def run_notebook(path: str, names: dict[str, Any]) -> None:
    file = (Path(names["__file__"]).parent / path).resolve()
    text, first_lines, _ = convert_notebook(
        read_notebook(file.read_bytes()), python_name(file.name)
    )
    shown = str(file.with_suffix(".py"))  # tracers know the student's code by this name
    parts.add_notebook(names["__file__"])
    parts.add_notebook(shown)
    if names["__name__"] == "__main__":
        parts.run_code(parts.compile_program(text, shown), names)
    else:
        tree = ast.parse(text, shown)
        parts.run_parts(tree.body, shown, parts.parts_of_cells(shown, tree, first_lines), names)
