"""A TMC exercise whose runner starts Django. The whole project in src/ is the student's."""

import ast
import re

from grader.authoring.importing.data import keep_named_folders
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.packages import is_installed, is_standard
from grader.authoring.importing.source import Source
from grader.errors import InputError
from grader.source.facts import combined
from grader.text.files import Files

MAIN = "tmc/__main__.py"
VARIABLE = "DJANGO_SETTINGS_MODULE"
NEED_A_SERVER = {"LiveServerTestCase", "StaticLiveServerTestCase"}
CONFTEST = '''\
"""Start Django, with an empty database for the tests, as the exercise's runner does."""

import os

import django
import pytest
from django.test.runner import DiscoverRunner

os.environ["DJANGO_SETTINGS_MODULE"] = {settings!r}
django.setup()


@pytest.fixture(autouse=True, scope="session")
def database():
    runner = DiscoverRunner(verbosity=0, interactive=False)
    runner.setup_test_environment()
    made = runner.setup_databases()
    runner.run_checks(["default"])
    yield
    runner.teardown_databases(made)
'''


def settings_module(source: Source) -> str:
    """The one that the runner names, if it names any."""
    for node in ast.walk(source.tree(MAIN)) if MAIN in source.files else ():
        match node:
            case ast.Assign([ast.Subscript(slice=ast.Constant(key))], ast.Constant(str(module))):
                if key == VARIABLE:
                    return module
    return ""


def draft_for_project(source: Source, settings: str, tests: list[str], solution: Files) -> Draft:
    """All of a draft but its criteria. `tests` are the suites and their helpers."""
    path = settings.replace(".", "/") + ".py"
    if any(_starts_a_server(source.tree(one)) for one in tests):
        raise InputError(
            "The tests start a web server, and a sandbox has no network. Nothing was written. "
            "Have them use Django's test client."
        )
    work = _project(source.files)
    if path not in work:
        raise InputError(
            f"The runner takes Django's settings from {path}, which is not a file of src/. Nothing "
            "was written. Only a project that lies in src/ can be brought over."
        )
    if solution and path not in solution:
        raise InputError(
            f"The solution has no {path}. Nothing was written. Give --solution the folder that "
            "holds the whole of src/."
        )
    views = [one for one in work if re.fullmatch(r"src/\w+/views\.py", one)]
    draft = Draft(source.name, files=[*views, path], work=work, solution=_project(solution))
    draft.optional_files = [one for one in work if one.endswith(".py") and one not in draft.files]
    marks = [one for one in ("test/__init__.py", "tmc/__init__.py") if one in source.files]
    draft.written = {one: source.files[one] for one in (*tests, *marks)}
    draft.written["conftest.py"] = CONFTEST.format(settings=settings).encode()
    keep_named_folders(draft, source, combined(map(source.facts, tests)))
    used = combined(source.facts(one) for one in (*tests, *work) if one.endswith(".py")).modules
    outside = {one.partition(".")[0] for one in used} - {"src", "test", "tmc"}
    others = [one for one in outside if not is_standard(one) and is_installed(one)]
    draft.packages = sorted({"django", *others})
    draft.notes.append("Students hand in the whole of src/, since Django loads it by its settings.")
    return draft


def _project(files: Files) -> Files:
    return {path: data for path, data in files.items() if path.startswith("src/")}


def _starts_a_server(tree: ast.Module) -> bool:
    bases = (one for node in tree.body if isinstance(node, ast.ClassDef) for one in node.bases)
    return any(ast.unparse(one).rpartition(".")[2] in NEED_A_SERVER for one in bases)
