"""Make a file's mutants. Each is the original text with one small change spliced in."""

import ast
import difflib
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from grader.authoring.mutations import mutations
from grader.source.notebooks.format import Cell, Notebook, write_notebook
from grader.source.notebooks.magics import as_typed, to_python
from grader.text.files import Files
from grader.text.notebook_names import cell_name, python_name, split_cell_name

EXEMPT = "# pragma: no mutate"
# Fields that hold no behaviour, or only the wording of an error.
IDLE_FIELDS = ("annotation", "returns", "type_params", "msg", "exc", "cause")


class Mutant(NamedTuple):
    file: str
    original: str
    text: str
    notebook: Notebook | None = None  # as it is; then `file` names one of its cells

    @property
    def files(self) -> Files:
        """What takes the place of the solution's own."""
        if not self.notebook:
            return {self.file: self.text.encode()}
        name, number = split_cell_name(self.file)
        cells = list(self.notebook.cells)
        cells[number - 1] = Cell("code", self.text)
        return {name: write_notebook(self.notebook._replace(cells=tuple(cells)))}

    @property
    def diff(self) -> str:
        before, after = (text.rstrip("\n").split("\n") for text in (self.original, self.text))
        names = f"solution/{self.file}", "mutant"
        return "\n".join(difflib.unified_diff(before, after, *names, n=1, lineterm=""))


def mutants_of(file: str, text: str, *, is_script: bool = False) -> Iterator[Mutant]:
    """Each compiles, and differs from the original and the others. Lines of `text` end in LF."""
    if not (shape := _shape(text)):
        return
    seen, lines = {shape}, text.split("\n")
    for node in _nodes(ast.parse(text), is_script):
        for old, new in mutations(node):
            if EXEMPT in lines[vars(old)["lineno"] - 1]:
                continue
            changed = _splice(lines, old, new)
            if (shape := _shape(changed)) and shape not in seen:
                seen.add(shape)
                yield Mutant(file, text, changed)


def mutants_of_notebook(name: str, notebook: Notebook, *, is_script: bool) -> Iterator[Mutant]:
    for number, cell in enumerate(notebook.cells, 1):
        text = "\n".join(to_python(as_typed(cell.text.split("\n")), python_name(name)))
        if cell.kind == "code" and _shape(text):
            # A cell that only tries things out has no part in what the tests see.
            is_a_trial = all(isinstance(one, ast.Expr | ast.Assert) for one in ast.parse(text).body)
            if is_script or not is_a_trial:
                mutants = mutants_of(cell_name(name, number), text, is_script=is_script)
                yield from (mutant._replace(notebook=notebook) for mutant in mutants)


def _nodes(node: ast.AST, is_script: bool) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Constant()):  # a docstring
            return
        case ast.JoinedStr():  # places inside an f-string are unreliable before Python 3.12
            return
        case ast.If(ast.Compare(ast.Name("__name__"))) if not is_script:
            return
        case ast.Assign([ast.Name(name)]) if name.startswith("__"):
            return
    yield node
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in IDLE_FIELDS:
                yield from _nodes(child, is_script)


def _splice(lines: list[str], old: Any, new: ast.AST) -> str:
    # Columns count bytes.
    head = lines[old.lineno - 1].encode()[: old.col_offset].decode()
    tail = lines[old.end_lineno - 1].encode()[old.end_col_offset :].decode()
    bare, bracketed = (
        "\n".join([*lines[: old.lineno - 1], head + code + tail, *lines[old.end_lineno :]])
        for code in (ast.unparse(new), f"({ast.unparse(new)})")
    )
    return bracketed if _shape(bracketed) not in ("", _shape(bare)) else bare


def _shape(text: str) -> str:
    """What a text means, whatever its layout; "" if it does not compile."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(text, "mutant", "exec", dont_inherit=True)
            return ast.dump(ast.parse(text))
        except (SyntaxError, ValueError):
            return ""
