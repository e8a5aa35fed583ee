"""Wherever the settings name a notebook to hand in, name the Python file that is made of it."""

from pathlib import PurePosixPath
from typing import Any

from grader.errors import InputError
from grader.text.notebook_names import is_notebook, python_name

KEYS_OF_CRITERIA = ("file", "files", "program", "tester")


def name_python_files(table: dict[str, Any]) -> None:
    """Whatever has the wrong type is left for the check of types."""
    files = [*_names(table, "files"), *_names(table, "optional_files")]
    # Beside a Python file of its name, a notebook is only a document to hand in.
    found = [file for file in files if is_notebook(file) and python_name(file) not in files]
    declared = _names(table, "notebooks")  # as in a kit's settings
    for name in declared:
        if name not in found and not (is_notebook(name) and python_name(name) in files):
            raise InputError(f"`notebooks`: {name!r} belongs in `files`. Move it there.")
    if not (notebooks := list(dict.fromkeys([*found, *declared]))):
        return
    table["notebooks"] = notebooks
    criteria = table.get("criteria")
    places = [(table, "files"), (table, "optional_files"), (table.get("gates"), "scripts")]
    for criterion in criteria if isinstance(criteria, list) else ():
        places += [(criterion, key) for key in KEYS_OF_CRITERIA]
    for owner, key in places:
        if isinstance(owner, dict) and key in owner:
            owner[key] = _renamed(owner[key], notebooks)


def _names(table: dict[str, Any], key: str) -> list[str]:
    names = table[key] if isinstance(table.get(key), list) else []
    return [str(PurePosixPath(name)) for name in names if isinstance(name, str)]


def _renamed(value: object, notebooks: list[str]) -> object:
    if isinstance(value, list):
        return [_renamed(item, notebooks) for item in value]
    if isinstance(value, str) and (name := str(PurePosixPath(value))) in notebooks:
        return python_name(name)
    return value
