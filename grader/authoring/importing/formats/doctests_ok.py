"""An assignment for Berkeley's ok: a criterion for each question that `ok --score` counts."""

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.assignment import module_name
from grader.authoring.importing.draft import Draft, LeftOut, Table
from grader.authoring.importing.formats import otter
from grader.authoring.importing.formats.doctests_roles import (
    EXAMPLES,
    draft_for_examples,
    for_hidden_cases,
)
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import TIMEOUT, as_id
from grader.errors import InputError
from grader.judge.criteria.doctest import scheme
from grader.judge.criteria.doctest.questions import assigned, literal, question_of
from grader.judge.criteria.doctest.reading import sessions_of
from grader.judge.criteria.doctest.sessions import Case, Session
from grader.results import as_points, exact
from grader.source.facts import facts_of
from grader.text.files import Files
from grader.text.notebook_names import is_notebook, python_name
from grader.text.wording import listed, one_line

NO_EXAMPLES = "no function or class of that name has examples, and no test file has that name"
NOT_TESTED = "no example tests that, though `ok --score` gives one for each function that has none"
NO_INTERPRETER = "it is in Scheme, and the source has no interpreter called scheme or scheme.py"
NOT_COUNTED = "`default_tests` does not name it, so ok does not count it"


class Settings(Struct):
    src: list[str]
    tests: dict[str, str]  # how to read the files that a pattern matches
    name: str = ""
    default_tests: list[str] = []


class Question(NamedTuple):
    path: str
    points: float
    sessions: list[Session]


def settings_file(source: Source) -> str:
    found = [path for path in source.files if re.fullmatch(r"[^/]+\.ok", path)]
    if source.chosen and source.chosen not in found:
        return next((path for path in found if f'"{source.chosen}"' in source.text(path)), "")
    return source.chosen or next((one for one in found if '"tests"' in source.text(one)), "")


def read(source: Source, path: str, solution: Files) -> Draft:
    try:
        settings = msgspec.json.decode(source.text(path), type=Settings)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} cannot be read: {one_line(str(error))}. Mend it.") from None
    students = [name for name in settings.src if name.endswith(".py")]
    students = students or list(filter(is_notebook, settings.src))[:1]
    if not students:
        raise InputError(
            f"{path} asks for {listed(settings.src) or 'no file'}, and only Python files and "
            "notebooks can be graded. Nothing was written."
        )
    left_out: list[LeftOut] = []
    questions = dict(_questions(source, settings, left_out))
    wanted = settings.default_tests or list(questions)
    left_out += [LeftOut(f"The question {n}", NO_EXAMPLES) for n in wanted if n not in questions]
    if others := [name for name in questions if name not in wanted]:
        left_out.append(LeftOut(_named(others), NOT_COUNTED))
    is_all = not settings.default_tests and "doctest" in settings.tests.values()
    if is_all and (bare := _without_examples(source, students, wanted)):
        left_out.append(LeftOut(f"The free point for {listed(bare, len(bare))}", NOT_TESTED))
    questions = {name: questions[name] for name in wanted if name in questions}
    sessions = [one for question in questions.values() for one in question.sessions]
    if is_notebook(students[0]):
        draft, secret = otter.draft_for_notebook(source, students[0], sessions, solution, {})
    else:
        if any(map(scheme.is_scheme, sessions)):  # they load the student's Scheme files
            students += [name for name in settings.src if name.endswith(scheme.SUFFIX)]
        draft = draft_for_examples(source, students, sessions, solution)
        secret = for_hidden_cases(source, students, sessions, solution)
        if indirect := _not_imported(students, sessions):
            draft.gates["scripts"] = indirect
    draft.title = settings.name or draft.title
    for name, question in questions.items():
        _add(draft, source, name, question)
    if draft.criteria and secret:
        draft.criteria[-1]["hidden_files"] = secret
    draft.left_out += [*_not_run(questions), *left_out]
    return draft


def _not_imported(files: list[str], sessions: list[Session]) -> list[str]:
    """They load through another module, which may first set the path or break a cycle."""
    sources = {example.source for session in sessions for example in session.examples}
    imported = {wanted.module for one in sources for wanted in facts_of(one).imports}
    return [file for file in files if file.endswith(".py") and module_name(file) not in imported]


def _questions(
    source: Source, settings: Settings, left_out: list[LeftOut]
) -> Iterator[tuple[str, Question]]:
    for key, kinds in settings.tests.items():
        pattern, _, function = key.partition(":")
        for path in _matching(pattern, source):
            for kind in kinds.split(","):
                try:
                    found = _questions_in(source, path, kind.strip())
                except InputError as error:
                    left_out.append(LeftOut(f"The file {path}", str(error).rstrip(".")))
                else:
                    yield from (one for one in found.items() if function in ("", one[0]))


def _matching(pattern: str, source: Source) -> list[str]:
    depth = len(PurePosixPath(pattern).parts)
    paths = [PurePosixPath(path) for path in source.files]
    found = [path for path in paths if len(path.parts) == depth and path.match(pattern)]
    return [str(path) for path in found if path.name != "__init__.py"]


def _questions_in(source: Source, path: str, kind: str) -> dict[str, Question]:
    is_program = kind == "scheme_test" and path.endswith(scheme.SUFFIX)
    if kind not in ("doctest", "ok_test") and not is_program:
        raise InputError(f"ok reads it as {kind!r}, which is not Python")
    sessions = sessions_of(source.files[path], path, "ok", module_name(path))
    if kind == "doctest":
        return {one.name: Question(path, 1, [one]) for one in sessions}
    if not source.files.keys() & set(scheme.INTERPRETERS):
        stopped = [Case([], obstacle=NO_INTERPRETER)]
        sessions = [replace(s, cases=stopped) if scheme.is_scheme(s) else s for s in sessions]
    if is_program:
        return {path: Question(path, 1, sessions)}
    points = question_of(literal(assigned("test", source.tree(path)), path), path).points
    worth = points if isinstance(points, float | int) else 0
    return {PurePosixPath(path).stem: Question(path, worth, sessions)}


def _without_examples(source: Source, files: list[str], questions: list[str]) -> list[str]:
    """The functions and classes at the top of these files that are no question."""
    names = []
    for statement in (
        one for path in files if path in source.files for one in source.tree(path).body
    ):
        match statement:
            case (
                ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.Assign([ast.Name(name)], ast.Lambda())
            ):
                names.append(name)
    return [name for name in dict.fromkeys(names) if name not in questions]


def _not_run(questions: dict[str, Question]) -> list[LeftOut]:
    """One entry for each reason."""
    lost: dict[str, list[str]] = {}
    for name, question in questions.items():
        for why in dict.fromkeys(one.obstacle for one in question.sessions if one.obstacle):
            numbers = [
                one.name.rpartition(".")[2] for one in question.sessions if one.obstacle == why
            ]
            is_whole = len(numbers) == len(question.sessions)
            lost.setdefault(why, []).append(
                name if is_whole else f"{name} (suite {', '.join(numbers)})"
            )
    return [LeftOut(_named(names), why) for why, names in lost.items()]


def _named(questions: list[str]) -> str:
    lead = "Each of the questions" if questions[1:] else "The question"
    return f"{lead} {listed(questions, len(questions))}"


def _add(draft: Draft, source: Source, name: str, question: Question) -> None:
    kept = [one for one in question.sessions if not one.obstacle]
    if not kept:
        return
    is_docstring = kept[0].name == name
    place = f"{EXAMPLES}/{question.path}" if is_docstring else question.path
    draft.written[place] = source.files[question.path]
    scored = [sum(one.weight != 0 for one in some) for some in (kept, question.sessions)]
    criterion: Table = {
        "id": as_id(name),
        "kind": "doctest",
        "format": "ok",
        "points": as_points(exact(question.points) * scored[0] / (scored[1] or 1)),
        "examples": place,
    }
    if is_docstring and question.path not in draft.files:  # its examples run on a given module
        draft.written.setdefault(f"provided/{question.path}", source.files[question.path])
    if is_notebook(draft.files[0]):
        criterion |= {"file": python_name(draft.files[0]), "after_cells": True}
    elif draft.files[1:] and not (is_docstring and question.path in draft.files):
        criterion["file"] = _subject(draft.files, kept)
    if is_docstring or kept != question.sessions:
        criterion["only"] = [one.name for one in kept]
    if kept[1:]:
        criterion["all_or_nothing"] = False
    draft.add(criterion | {"timeout": TIMEOUT})


def _subject(files: list[str], sessions: list[Session]) -> str:
    """The student's file that the examples import first."""
    for example in (one for session in sessions for one in session.examples):
        for wanted in sorted(facts_of(example.source).imports):
            if found := [file for file in files if module_name(file) == wanted.module]:
                return found[0]
    return files[0]
