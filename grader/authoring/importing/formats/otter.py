"""A notebook for otter-grader: as students get it, as `otter assign` writes it, or its zip."""

import ast
import contextlib
import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from grader.authoring.importing import packages
from grader.authoring.importing.draft import Draft, Format, LeftOut, Table
from grader.authoring.importing.formats import otter_counting, otter_modules
from grader.authoring.importing.formats.doctests_roles import draft_for_examples, for_hidden_cases
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import slug
from grader.errors import InputError
from grader.judge.criteria.doctest import otter
from grader.judge.criteria.doctest.reading import sessions_of
from grader.judge.criteria.doctest.sessions import Session
from grader.probes.ipython import PACKAGES as STOOD_IN_FOR
from grader.results import as_points, exact, total
from grader.source.facts import facts_of, parse
from grader.source.notebooks.files import as_python, notebooks_in
from grader.text.decoding import decode_source
from grader.text.files import Files
from grader.text.notebook_names import is_notebook, notebook_name, python_name
from grader.text.wording import counted, listed, natural_order

SETTINGS = "otter_config.json"
TESTS, SUPPORT = "tests", "files"
CELLS = "cells_for_tests.ipynb"
FOR_STAFF, FOR_STUDENTS = "autograder", "student"
LIMITS = {"import_seconds": 60, "memory_mb": 2048}  # a notebook runs whole, and otter sets none
TIMEOUT = 30
ENVIRONMENT = "environment.yml"
WITH_OTTER = ("numpy", "pandas")  # installing otter brings them
ITS_TOOLS = ("pip", "jupyter_server", "nb_conda_kernels")
NOT_FOLLOWED = {
    "score_threshold": "a criterion has no pass mark",
    "plugins": "they are part of otter, which is not run",
    "grade_from_log": "the notebook itself is run",
}
NOT_ASSIGNED = (
    "{} is a master notebook, whose tests are still cells. Nothing was written. "
    "Run `otter assign` on it, and import the folder that it writes."
)
_MASTER = re.compile(r"(?im)^(# BEGIN TESTS\s*$|```\s*\nBEGIN QUESTION$)")
_BY_HAND = re.compile(r"<!--\s*BEGIN QUESTION\s*-->")


def recognise(source: Source) -> bool:
    if _is_assigned(source):
        return True
    if _is_for_ok(source):
        return False
    if _test_files(source):
        return bool(_notebooks(source)) or (SETTINGS in source.files and not source.chosen)
    return any(
        otter.tests_in_notebook(source.files[path]) or _is_master(source, path)
        for path in _notebooks(source)
    )


def read(source: Source, solution: Files) -> Draft:
    if _is_assigned(source):
        staffs, students = source.under(FOR_STAFF), source.under(FOR_STUDENTS)
        draft = read(replace(staffs, name=source.name), solution)
        own = {*draft.files, *_test_files(students)}
        draft.starter = {name: data for name, data in students.files.items() if name in own}
        draft.work, draft.other_work = {}, {}
        staffs_work = _work_in(staffs.files, draft.files)
        if not draft.solution and any(map(_has_blanks, as_python(staffs_work).values())):
            draft.other_work = {FOR_STAFF: staffs_work}
        else:
            draft.solution = draft.solution or staffs_work
        given = [one for one in draft.written if one in draft.data or one.startswith("provided/")]
        _hide(draft, [one for one in given if one.removeprefix("provided/") not in students.files])
        return draft
    settings = _settings(source)
    if settings.get("lang", "python") != "python":
        raise InputError(f"{SETTINGS} is for R, and only Python is graded. Nothing was written.")
    support = source.under(SUPPORT).files if SETTINGS in source.files else {}
    source = replace(source, files=support | source.files)
    name = _students_file(source, solution, settings)
    if _is_master(source, name):
        raise InputError(NOT_ASSIGNED.format(name))
    sessions, tests, left_out = _tests(source, name)
    draft, secret = draft_for_notebook(source, name, sessions, solution, support)
    draft.written |= tests
    draft.left_out += [*left_out, *_not_followed(source, name, settings)]
    draft.left_out += [
        LeftOut(f"The test {one.title}", one.obstacle) for one in sessions if one.obstacle
    ]
    if not all(one.obstacle for one in sessions):
        place = TESTS if _test_files(source) else next(iter(tests))
        criterion = _criterion(place, sessions, settings) | _what_runs(draft)
        is_whole = otter_counting.is_all_or_nothing(source)
        for one in _by_question(criterion, sessions) if is_whole else [criterion]:
            draft.add(one)
    _hide(draft, secret)
    if draft.work and (SETTINGS in source.files or _has_hidden_tests(source, name)):
        draft.other_work, draft.work = {name: draft.work}, {}  # the staff's copy is no starter
    return draft


def _has_blanks(code: bytes) -> bool:
    """Whether an answer is still `...`, as where the master notebook holds no solutions."""
    nodes = ast.walk(parse(decode_source(code).text))
    answers = (one.value for one in nodes if isinstance(one, ast.Assign | ast.Return))
    return any(isinstance(one, ast.Constant) and one.value is ... for one in answers)


def _hide(draft: Draft, files: list[str]) -> None:
    for criterion in draft.criteria if files else ():
        criterion["hidden_files"] = sorted({*criterion.get("hidden_files", ()), *files})


def _has_hidden_tests(source: Source, notebook: str) -> bool:
    return any(one.hidden for one in sessions_of(source.files[notebook], notebook, "otter", ""))


def _is_assigned(source: Source) -> bool:
    has_both = not source.chosen and {FOR_STAFF, FOR_STUDENTS} <= set(source.folders)
    return has_both and recognise(source.under(FOR_STAFF))


def _is_for_ok(source: Source) -> bool:
    """Its test files look the same, but are scored otherwise."""
    settings = [source.text(path) for path in source.files if re.fullmatch(r"[^/]+\.ok", path)]
    named = [path for path in _notebooks(source) if any(f'"{path}"' in one for one in settings)]
    return any("otter" not in facts_of(_code(source.files, path)).modules for path in named)


def _notebooks(source: Source) -> list[str]:
    paths = [path for path in source.files if is_notebook(path) and "/" not in path]
    return [path for path in paths if source.chosen in ("", path)]


def _test_files(source: Source) -> list[str]:
    paths = [path for path in source.python if re.fullmatch(rf"{TESTS}/[^/._][^/]*", path)]
    is_otters = any(otter.is_test_file(source.tree(path)) for path in paths)
    return sorted(paths, key=natural_order) if is_otters else []


def _texts(source: Source, path: str) -> list[str]:
    found = notebooks_in({path: source.files[path]}) if path in source.files else {}
    return [cell.text for notebook in found.values() for cell in notebook.cells]


def _is_master(source: Source, path: str) -> bool:
    return any(map(_MASTER.search, _texts(source, path))) and not _test_files(source)


def _settings(source: Source) -> dict[str, Any]:
    if SETTINGS not in source.files:
        return {}
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(settings := json.loads(source.text(SETTINGS)), dict):
            return settings
    raise InputError(f"{SETTINGS} is not a JSON object. Nothing was written. Mend it.")


def _students_file(source: Source, solution: Files, settings: dict[str, Any]) -> str:
    found = _notebooks(source)
    with_tests = [path for path in found if otter.tests_in_notebook(source.files[path])]
    checked = [path for path in found if "otter" in facts_of(_code(source.files, path)).modules]
    named = [path for path in found if posixpath.splitext(path)[0] == source.name]
    found = with_tests or checked or found
    found = [path for path in found if path in named] or found
    if found[1:]:
        raise InputError(
            f"Any of {listed(found)} may be the student's notebook. Nothing was written. "
            "Name one of them as SOURCE."
        )
    given = [posixpath.basename(path) for path in solution if is_notebook(path)]
    packed, is_zips, _ = source.name.partition("-autograder")  # as `otter assign` names its zip
    stem = re.sub(
        r"[^\w-]+", "_", str(settings.get("assignment_name") or (is_zips and packed) or "notebook")
    )
    return [*found, *given, f"{stem}.ipynb"][0]


def _code(files: Files, path: str) -> str:
    converted = as_python({path: files[path]}) if path in files else {}
    return converted.get(python_name(path), b"").decode()


def _work_in(files: Files, asked: list[str]) -> Files:
    by_name = {posixpath.basename(path): data for path, data in files.items()}
    work = {name: by_name[name] for name in asked if name in by_name and not is_notebook(name)}
    return work | (_as_work(files, asked[0]) if is_notebook(asked[0]) else {})


def _as_work(files: Files, name: str) -> Files:
    """The notebook among these, or else the one Python file."""
    same = [path for path in files if posixpath.basename(path) in (name, python_name(name))]
    others = list(filter(is_notebook, files)) or [path for path in files if path.endswith(".py")]
    found = same or (others if len(others) == 1 else [])
    return {name if is_notebook(path) else python_name(name): files[path] for path in found[:1]}


def _tests(source: Source, notebook: str) -> tuple[list[Session], Files, list[LeftOut]]:
    """The tests, and the files that hold them. As for otter, tests/ wins over the metadata."""
    if not (paths := _test_files(source)):
        place, data = f"{TESTS}/{notebook}", source.files[notebook]
        return sessions_of(data, notebook, "otter", ""), {place: data}, []
    found, left_out = {}, []
    for path in paths:
        try:
            found[path] = sessions_of(source.files[path], path, "otter", "")
        except InputError as error:
            left_out.append(LeftOut(f"The test {path}", str(error).rstrip(".")))
    if lost := otter_counting.overwritten(source, [*found], _code(source.files, notebook)):
        what = f"{'Each of the tests' if lost[1:] else 'The test'} {listed(lost, len(lost))}"
        left_out.append(LeftOut(what, otter_counting.SAME_NAME))
    files = {path: source.files[path] for path in found if path not in lost}
    return [one for path in files for one in found[path]], files, left_out


def draft_for_notebook(
    source: Source, name: str, sessions: list[Session], solution: Files, support: Files
) -> tuple[Draft, list[str]]:
    """All but its tests, and those of its files that only hidden cases use."""
    code = _code(source.files, name).encode()
    tested = otter_modules.tested_modules(source, code.decode(), sessions)
    modules = otter_modules.students_among(tested, source, name)
    # One of the two could not be handed in, as a notebook is graded as a file of its name.
    is_staffs = any(notebook_name(path) in source.files for path in modules)
    asked = modules if is_staffs else [name, *modules]
    solved = _work_in(solution, asked)
    if solution and not solved:
        raise InputError(f"The solution has no {asked[0]}. Nothing was written. Name that file.")
    code += b"".join(
        as_python({n: data for n, data in solved.items() if n not in modules}).values()
    )
    # A notebook names itself for otter, or its .ok file. Neither is data on that account.
    others = {
        path: data
        for path, data in source.files.items()
        if not (
            is_notebook(path)
            or path.endswith(".ok")
            or (support and path.startswith(f"{SUPPORT}/"))
        )
    }
    scripts = [python_name(CELLS if is_staffs else name), *modules]
    as_script = replace(source, files=others | {scripts[0]: code})
    draft = draft_for_examples(as_script, scripts, sessions, {})
    draft.title = posixpath.splitext(name)[0]
    draft.files, draft.limits = asked, dict(LIMITS)
    draft.work = {path: source.files[path] for path in asked if path in source.files}
    draft.solution, draft.other_work = solved, {}
    if is_staffs:
        draft.written[f"provided/{CELLS}"] = otter_modules.cells_for_tests(source, name, modules)
    if given := [path for path in tested if path not in modules]:
        draft.notes.append(
            f"The tests use {listed(given)} as provided. If students write that, move it from "
            "provided/ to starter/, and add it to `files`."
        )
    for path, data in support.items():
        draft.written[f"provided/{path}" if path.endswith(".py") else path] = data
        draft.data += [] if path.endswith(".py") or path in draft.data else [path]
    usual = [] if code else _in_environment(source)
    unwanted = {one.partition(".")[0] for one in STOOD_IN_FOR}
    draft.packages = sorted({*draft.packages, *usual} - unwanted)
    draft.test_packages = [one for one in draft.test_packages if one not in unwanted]
    return draft, for_hidden_cases(as_script, scripts, sessions, {})


def _in_environment(source: Source) -> list[str]:
    """The installed packages that otter's image has, for when no notebook says what is used."""
    text = source.text(ENVIRONMENT) if ENVIRONMENT in source.files else ""
    entries = "\n".join(re.findall(r"(?m)^\s*- (.*)", text)).encode()
    names = packages.required(Source("", {"requirements.txt": entries}))
    return [
        one for one in (*WITH_OTTER, *names) if one not in ITS_TOOLS and packages.is_installed(one)
    ]


def _criterion(place: str, sessions: list[Session], settings: dict[str, Any]) -> Table:
    """One for all the questions, since the notebook is run once for each criterion."""
    kept = [one for one in sessions if not one.obstacle]
    points = settings.get("points_possible") or total(one.weight or 0 for one in kept)
    table = {
        "id": "questions",
        "kind": "doctest",
        "format": "otter",
        "points": points,
        "examples": place,
        "all_or_nothing": False,
        "timeout": TIMEOUT,
    }
    if faulty := {one.question for one in sessions if one.obstacle}:
        names = (one.name if one.question in faulty else one.question for one in kept)
        table["only"] = list(dict.fromkeys(names))
    keys = ("seed", "seed_variable") if settings.get("seed") is not None else ()
    return table | {key: settings[key] for key in keys if settings.get(key) is not None}


def _by_question(criterion: Table, sessions: list[Session]) -> Iterator[Table]:
    """A criterion for each question, which is earned only if all its cases pass."""
    whole = total(one.weight or 0 for one in sessions if not one.obstacle) or 1
    for name in dict.fromkeys(one.question for one in sessions):
        own = [one for one in sessions if one.question == name]
        if kept := [one for one in own if not one.obstacle]:
            share = exact(total(one.weight or 0 for one in kept)) / exact(whole)
            yield criterion | {
                "id": slug(name),
                "points": as_points(exact(criterion["points"]) * share),
                "only": [name] if kept == own else [one.name for one in kept],
                "all_or_nothing": True,
            }


def _what_runs(draft: Draft) -> Table:
    table = {"file": python_name(draft.files[0])} if draft.files[1:] else {}
    return table | ({} if is_notebook(draft.files[0]) else {"notebook": f"provided/{CELLS}"})


def _not_followed(source: Source, notebook: str, settings: dict[str, Any]) -> list[LeftOut]:
    found = [LeftOut(f"`{key}`", why) for key, why in NOT_FOLLOWED.items() if settings.get(key)]
    if count := sum(len(_BY_HAND.findall(text)) for text in _texts(source, notebook)):
        why = 'otter keeps no points for marking by hand; add a criterion with kind = "manual"'
        found.append(LeftOut(counted(count, "written question"), why))
    return found


FORMAT = Format(
    name="an otter-grader notebook",
    looks_for=f"a notebook with otter's tests in its metadata or in {TESTS}/, or {SETTINGS}",
    recognise=recognise,
    read=read,
)
