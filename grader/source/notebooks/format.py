"""Read and write the cells of an .ipynb file, in versions 3 and 4 of nbformat.

Only what grading uses is checked, since editors write files that the schema would refuse.
"""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from grader.text.decoding import decode

MOST_CELLS = 5000
MOST_CHARACTERS = 3_000_000  # in all the cells, without their pictures
MOST_LINES = 50_000
MOST_VALUES = 2_000_000  # that are built at once: each takes far more memory than its text
SAVE_AGAIN = (
    "Open it in Jupyter, Colab or VS Code, save or download it as .ipynb, and hand that in."
)
_PASTED_PICTURE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{100,}")
_TOO_LARGE = "it has too many cells, or too much in them"


class NotANotebook(Exception):
    """The message is worded to follow "because"."""


class Cell(NamedTuple):
    kind: str  # "code", "markdown" or "raw"
    text: str


class Notebook(NamedTuple):
    cells: tuple[Cell, ...]
    language: str = ""
    has_outputs: bool = False


# A field that is not named here, or is `Raw`, is passed over without being built.
class _Cell(Struct):
    cell_type: str
    source: Raw = Raw(b"null")
    input: Raw = Raw(b"null")  # a code cell's source, in version 3
    outputs: Raw = Raw(b"[]")


class _Worksheet(Struct):
    cells: list[_Cell]


class _File(Struct):
    cells: list[_Cell] | None = None
    worksheets: list[_Worksheet] | None = None  # version 3
    metadata: Raw = Raw(b"{}")


class _Language(Struct):
    name: str = ""


class _Metadata(Struct):
    language_info: _Language | None = None


def read_notebook(data: bytes) -> Notebook:
    if data.count(b"{") > MOST_VALUES:
        raise NotANotebook(_TOO_LARGE)
    try:
        file = _decoded(data)
        is_old = file.cells is None
        if is_old and file.worksheets is None:
            raise NotANotebook("it is JSON, but has no list of cells")
        stored = file.cells or [cell for sheet in file.worksheets or () for cell in sheet.cells]
        if len(stored) > MOST_CELLS:
            raise NotANotebook(_TOO_LARGE)
        cells = _cells(stored, is_old)
    except msgspec.ValidationError as error:
        raise NotANotebook(f"it is not laid out as one ({error})") from None
    except (ValueError, RecursionError):
        raise NotANotebook("it is damaged") from None
    has_outputs = any(re.search(rb"\{", memoryview(cell.outputs)) for cell in stored)
    return Notebook(cells, _language(file), has_outputs)


def write_notebook(notebook: Notebook) -> bytes:
    """In version 4, with no outputs."""
    unrun: dict[str, object] = {"execution_count": None, "outputs": []}
    cells = [
        {"cell_type": kind, "metadata": {}, "source": text} | (unrun if kind == "code" else {})
        for kind, text in notebook.cells
    ]
    metadata = {"language_info": {"name": notebook.language or "python"}}
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1, ensure_ascii=False).encode() + b"\n"


def _decoded(data: bytes) -> _File:
    try:
        return msgspec.json.decode(data, type=_File)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        # Jupyter reads more than strict JSON: NaN and halves of characters turn up in outputs.
        if data.count(b",") + data.count(b"[") > MOST_VALUES:
            raise
    text = decode(data).text
    try:
        whole = json.loads(text, parse_constant=lambda name: None, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        raise NotANotebook(_what_it_is(text, error)) from None
    strict = json.dumps(whole, ensure_ascii=False).encode(errors="replace")
    return msgspec.json.decode(strict, type=_File)


def _what_it_is(text: str, error: json.JSONDecodeError) -> str:
    start = text[:1000].lstrip()
    if not start:
        return "it is empty"
    if start.startswith("<"):
        return "it is a web page"
    if start.startswith("%PDF"):
        return "it is a PDF"
    if not start.startswith("{"):
        return "it is some other kind of file"
    if text.startswith("<<<<<<<", error.pos):
        return f"line {error.lineno} of the file is left from a git merge conflict"
    return f"it is damaged or cut short, at line {error.lineno} of the file"


def _cells(stored: Iterable[_Cell], is_old: bool) -> tuple[Cell, ...]:
    cells, room = [], MOST_CHARACTERS
    for one in stored:
        kind = "markdown" if one.cell_type == "heading" else one.cell_type
        text = _text(one.input if is_old and kind == "code" else one.source, is_old)
        if kind != "code":
            text = _PASTED_PICTURE.sub("...", text)
        if (room := room - len(text)) < 0:
            raise NotANotebook(_TOO_LARGE)
        cells.append(Cell(kind if kind in ("code", "markdown") else "raw", text))
    if sum(cell.text.count("\n") for cell in cells) > MOST_LINES:
        raise NotANotebook(_TOO_LARGE)
    return tuple(cells)


def _text(raw: Raw, is_old: bool) -> str:
    if bytes(raw).count(b",") > MOST_VALUES:
        raise NotANotebook(_TOO_LARGE)
    try:
        source: str | list[str] | None = msgspec.json.decode(raw, type=str | list[str] | None)
    except msgspec.ValidationError:
        raise NotANotebook("the source of one of its cells is not text") from None
    if isinstance(source, list):
        lacks_line_ends = is_old and not any(line.endswith("\n") for line in source)
        source = ("\n" if lacks_line_ends else "").join(source)
    return (source or "").replace("\r\n", "\n").replace("\r", "\n")


def _language(file: _File) -> str:
    try:
        language = msgspec.json.decode(file.metadata, type=_Metadata).language_info
    except ValueError:
        return ""
    return language.name[:40] if language else ""
