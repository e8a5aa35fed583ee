"""Checks of settings that several kinds of criterion share. Each raises InputError."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePosixPath

from grader.assignment import Assignment, module_name
from grader.assignment.cases import CasesCriterion
from grader.assignment.paths import check_path
from grader.errors import InputError
from grader.source.subjects import Subject, find_subject
from grader.text.wording import did_you_mean, listed


def check_program(key: str, file: str, assignment: Assignment) -> None:
    python = [name for name in assignment.settings.all_files if name.endswith(".py")]
    if file not in python:
        raise InputError(f"{key}: {file!r} is not a Python file in `files`. {_guess(file, python)}")


def check_test_names(criterion: CasesCriterion, names: Collection[str], hide_by: str) -> None:
    for name, test in criterion.tests.items():
        if name not in names:
            raise InputError(f"`tests` names {name!r}, which is not there. {_guess(name, names)}")
        if test.hidden is not None:
            raise InputError(f"`tests.{name}.hidden` has no use here. {hide_by}")


def check_places(criterion: CasesCriterion, key: str) -> None:
    """`key` is the setting for the first place. With "hidden_" before it, it is the other's."""
    first, hidden = criterion.places
    check_path(f"`{key}`", first)
    if hidden:
        check_path(f"`hidden_{key}`", hidden)
    if hidden and PurePosixPath(first).is_relative_to(hidden):
        raise InputError(f"`hidden_{key}` repeats `{key}`. To hide them all, set hidden = true.")
    if "hidden" in first.lower().split("/") and not criterion.hidden:
        raise InputError(
            f"`{key}` lies in a hidden folder, yet reports would show what it holds. "
            "Set hidden = true, or move it."
        )


def require_subject(key: str, name: str, assignment: Assignment) -> Subject:
    files = [*assignment.settings.files, *assignment.provided_files()]
    if subject := find_subject(name, files):
        return subject
    modules = [module_name(file) for file in files if file.endswith(".py")]
    raise InputError(
        f"{key}: {name!r} is not a module in `files` or provided/, nor a class of one. "
        + _guess(name.rpartition(".")[0] or name, modules)
    )


def _guess(name: str, choices: Collection[str]) -> str:
    return did_you_mean(name, choices, f"Choose from {listed(choices)}.")


def check_labels(labels: Sequence[str]) -> None:
    if not all(any(map(str.isalnum, label)) for label in labels):
        raise InputError('a header field has no name. Give one an item, such as ["Name", "Login"].')


def check_among(key: str, files: Iterable[str], known: Sequence[str], home: str) -> None:
    for file in files:
        if file not in known:
            remedy = did_you_mean(file, known, "Add it there.")
            raise InputError(f"{key}: {file!r} is not in {home}. {remedy}")
