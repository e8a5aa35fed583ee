"""Programs written against release 0.1.0 still find its names, and can call them as they did."""

import json
import pkgutil
import subprocess
import sys

import pytest
from harness import grade
from released.signatures import parameters_of
from released.stored_course import DATA, copy_course

from grader._moved import MOVED

SIGNATURES = json.loads((DATA / "signatures.json").read_text("utf-8"))

# A process of its own, so that other tests neither lend it modules nor inherit them.
LIST_MISSING = """
import importlib, json, pathlib, sys

for name, wanted in json.loads(pathlib.Path(sys.argv[1]).read_bytes()).items():
    try:
        module = importlib.import_module(name)
    except Exception as error:
        print(f"{name}: {error!r}")
        continue
    for one in wanted:
        if not hasattr(module, one):
            print(f"{name}.{one}")
"""
# Patterns and lists by which the grader once told things apart. Nothing could be done with them.
DROPPED_CONSTANTS = {
    "grader.authoring.survivors.UNMOVED",
    "grader.bridge.judge.connection.DECODING_SECONDS_A_BYTE",
    "grader.bridge.wire.IS_CPYTHON",
    "grader.bridge.wire.NO_OTHER_HOLDER",
    "grader.export.records.DOWNLOADS",
    "grader.judge.RUNS_CODE",
    "grader.judge.UNREADABLE",
    "grader.pytest_run.shared.INSPECTING",
    "grader.pytest_run.split.MEASURES_OWN_PROCESS",
    "grader.suite_files.RUNS_SCRIPTS",
    "grader.supervisor.worker.WORTH_WARMING_FOR",
}
IMPORT_EVERYTHING = """
import ast, importlib, pathlib, sys, grader

package = pathlib.Path(grader.__file__).parent
for file in package.rglob("*.py"):
    parts = file.relative_to(package.parent).with_suffix("").parts
    if parts[-1] not in ("__init__", "__main__", "_moved") or len(parts) > 2:
        importlib.import_module(".".join(parts).removesuffix(".__init__"))
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("grader"):
                exec(ast.unparse(node), {})
print("grader._moved" in sys.modules)
"""
GRADE_A_CLASS = """
import json
from pathlib import Path

from grader.grading import Request, grade_class
from grader.loading import load_assignment
from grader.sandbox.machine import probe

assignment = load_assignment("medians")
request = Request(
    assignment, Path("download"), Path("fresh"), probe(), roster=Path("worksheet.csv"), jobs=2
)
reported = grade_class(request)
students = {
    one.id: [one.name, one.status, one.score, [mark.score for mark in one.criteria.values()]]
    for one in reported.summaries
}
maximums = sorted({reported.run.max_score, *(one.max_score for one in reported.summaries)})
Path("found.json").write_text(json.dumps([reported.run.title, maximums, students]))
"""


def python(*arguments, cwd):
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=120,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_module_imports_and_has_its_names(tmp_path):
    missing = python("-c", LIST_MISSING, DATA / "names.json", cwd=tmp_path)
    assert set(missing.splitlines()) == DROPPED_CONSTANTS


def test_no_old_name_leads_to_something_else():
    """A new name in a module would win over the row for an old one."""
    for row, place in MOVED.items():
        if ":" in row:
            old, new = (pkgutil.resolve_name(f"grader.{name}") for name in (row, place))
            assert old is new, row


def test_an_old_name_leads_to_the_real_thing(monkeypatch):
    import grader.store
    from grader.store import Course

    import grader.grading.store
    import grader.text.tables

    assert Course is grader.grading.store.GradingRun
    assert grader.store is grader.grading.store
    monkeypatch.setattr("grader.tables.MOST_BYTES", 5)
    assert grader.text.tables.MOST_BYTES == 5
    with pytest.raises(ModuleNotFoundError):
        import grader.never_was
    with pytest.raises(ImportError):
        from grader.store import NeverWas  # noqa: F401


def test_an_old_module_can_be_imported_with_a_star_or_run(tmp_path):
    stars = "".join(f"from grader.{name} import *\n" for name in ("grading", "final", "store"))
    python("-c", f"{stars}grade_class, Request, finalise, Course, Store", cwd=tmp_path)
    command = [sys.executable, "-m", "grader.gradescope.run", tmp_path]
    assert b"assignment.toml" in subprocess.run(command, capture_output=True).stderr


@pytest.mark.slowest
def test_the_grader_itself_never_loads_the_table_of_old_names(tmp_path):
    """Every module is imported by its own name, and every import in it must then hold too."""
    assert python("-c", IMPORT_EVERYTHING, cwd=tmp_path) == "False\n"


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_name_keeps_its_parameters(name):
    thing, released = pkgutil.resolve_name(name), SIGNATURES[name]
    if released == "property":
        assert not callable(thing)
        return
    now = parameters_of(thing)
    names = [one[0] for one in released]
    assert [one for one in now if one[0] in names] == released

    by_place = [one for one in released if one[1] != "keyword_only"]
    assert now[: len(by_place)] == by_place
    added = [one for one in now if one[0] not in names]
    assert [one for one in added if len(one) == 2 and not one[1].startswith("var_")] == []


@pytest.mark.slow
def test_a_script_grades_a_class(tmp_path):
    course = copy_course(tmp_path)
    (course / "script.py").write_text(GRADE_A_CLASS, "utf-8")
    python("script.py", cwd=course)
    title, maximums, students = json.loads((course / "found.json").read_bytes())
    assert (title, maximums) == ("Medians", [20])
    # A new folder has no review, so nothing is marked and all late work is penalised.
    assert students == {
        "5501": ["Mara Quill", "graded", 14, [10, 4, 0]],
        "5502": ["Ben Okafor", "graded", 6.666666666666667, [6.666666666666667, 0, 0]],
        "5503": ["Ida Voss", "graded", 0, [0, 0, 0]],
        "5504": ["Tomas Reyl", "missing", None, []],
        "5505": ["Lena Marsk", "graded", 10, [10, 4, 0]],
        "5506": ["Noor Haddix", "graded", 12, [10, 4, 0]],
        "5507": ["Piet Lanser", "graded", 12, [10, 4, 0]],
        "5508": ["Suki Brandt", "graded", 5.333333333333333, [3.3333333333333335, 4, 0]],
        "5509": ["Omar Tessel", "graded", 10, [10, 4, 0]],
        "5510": ["Wren Adler", "graded", 0, [0, 0, 0]],
    }


def test_student_code_that_looks_through_every_module_meets_no_table(tmp_path):
    """pickle does that for an object with no module. A sandbox cannot read the table."""
    work = """
        import sys
        def f():
            found = [m for m in list(sys.modules.values()) if hasattr(m, "no_such_name")]
            try:
                import grader.no_such_module
            except ImportError:
                return found
    """
    suite = "from work import f\n\ndef test_f():\n    assert f() == []\n"
    assert grade(tmp_path, suite, {"ann": work}).scores == {"ann": 10}


@pytest.mark.slowest
def test_grading_and_rendering_use_no_old_name(tmp_path):
    """Templates name functions too, where neither an import nor the type checker sees it."""
    script = f"{GRADE_A_CLASS}\nimport sys\nprint('grader._moved' in sys.modules)"
    todays = script.replace("from grader.grading import", "from grader.grading.run import")
    assert python("-c", todays, cwd=copy_course(tmp_path)) == "False\n"
