"""Every file of a kit, by its path."""

import shlex
from pathlib import Path, PurePosixPath
from string import Template

import msgspec

from grader.assignment import Assignment, Settings
from grader.errors import InputError
from grader.handout.engine import PROJECT, engine_files, is_pure_python, pinned_requirements
from grader.handout.kit import layout
from grader.handout.kit.launcher.environment import ALL_UNPINNED, COMPILED_UNPINNED
from grader.handout.kit.public_files import PublicFiles
from grader.handout.kit.public_settings import public_settings
from grader.handout.kit.signposts import signposts
from grader.intake.names import folded
from grader.judge.criteria import packages_of_checks
from grader.sandbox.readable import distributions_by_package
from grader.source.notebooks.format import Cell, Notebook, write_notebook
from grader.source.notebooks.plain import module_for
from grader.text.files import Files, in_folder
from grader.text.notebook_names import is_notebook, python_name

TEMPLATES = Path(__file__).with_name("templates")
SAMPLE_ASSIGNMENT = "grader/authoring/template/"  # it has a solution and hidden tests
NOTEBOOK_MODULES = f"{layout.ENGINE}/notebooks"  # through which plain pytest imports them
WATCH_ROW = (
    "| `py selftest.py watch FILE` | `python3 selftest.py watch FILE` "
    "| Replays your code on that input, step by step |\n"
)


def kit_files(assignment: Assignment) -> Files:
    public = PublicFiles(assignment)
    own = files_of_assignment(public)
    engine = {k: v for k, v in engine_files().items() if not k.startswith(SAMPLE_ASSIGNMENT)}
    return own | in_folder(layout.ENGINE, engine) | _requirements(public)


def files_of_assignment(public: PublicFiles) -> Files:
    """All but the engine and its requirements, which take far longer to gather."""
    assignment = public.assignment
    suites, boards = public.for_suites(), public.boards()
    starter, provided = public.under("starter"), public.under("provided")
    checks = {
        **suites,
        **in_folder("boards", boards),
        **in_folder("provided", provided),
        **in_folder("starter", starter),
        "assignment.toml": public_settings(public, suites, bool(boards)),
    }
    work = _empty_files(assignment.settings, starter) | starter
    # Beside the student's own scripts, so that these open them by name.
    copies = boards | _working_files(public, suites) | provided
    theirs = {*work, *map(assignment.settings.asked_as, assignment.settings.optional_files)}
    theirs -= provided.keys()
    copies = {name: data for name, data in copies.items() if name not in theirs}
    handout = public.handout()
    own = handout | _own_files(public, list(handout))
    _refuse_clashes([*work, *copies, *theirs], own)
    digests = {name: layout.digest(data) for name, data in copies.items()}
    manifest = layout.Manifest(assignment.folder.name, list(own), digests)
    return {
        **work,
        **copies,
        **own,
        **signposts(theirs, {*work, *copies, *theirs}),
        **in_folder(layout.ASSIGNMENT, checks),
        **in_folder(NOTEBOOK_MODULES, _notebook_modules(assignment.settings)),
        layout.MANIFEST: msgspec.json.encode(manifest),
    }


def _empty_files(settings: Settings, starter: Files) -> Files:
    """An empty hw.py beside the starter's hw.ipynb would be graded in its place."""
    begun = set(map(python_name, starter))
    names = [settings.asked_as(file) for file in settings.files if file not in begun]
    notebook = write_notebook(Notebook((Cell("code", ""),)))
    return {name: notebook if is_notebook(name) else b"" for name in names}


def _notebook_modules(settings: Settings) -> Files:
    return {
        python_name(name): module_for("../" * f"{NOTEBOOK_MODULES}/{name}".count("/") + name)
        for name in settings.notebooks
    }


def _working_files(public: PublicFiles, suites: Files) -> Files:
    """Declared data, at each path by which a test finds it in its working folder."""
    folders = [PurePosixPath(), *(PurePosixPath(suite).parent for suite in public.suites)]
    paths = [PurePosixPath(name) for name in public.files.data if name in suites]
    return {
        str(path.relative_to(folder)): suites[str(path)]
        for path in paths
        for folder in folders
        if path.is_relative_to(folder)
    }


def _own_files(public: PublicFiles, handout: list[str]) -> Files:
    settings = public.assignment.settings
    folders = [".", *(str(PurePosixPath(file).parent) for file in settings.files), layout.ENGINE]
    folders += [NOTEBOOK_MODULES] if settings.notebooks else []
    patterns = ["test_*.py", "*_test.py", *(PurePosixPath(suite).name for suite in public.suites)]
    optional = "".join(f"- `{settings.asked_as(file)}`\n" for file in settings.optional_files)
    values = {
        "title": settings.title,
        "task": f"The task is in `{handout[0]}`. " if handout else "",
        "files": "\n".join(f"- `{settings.asked_as(file)}`" for file in settings.files),
        "optional": f"\nThese are handed in too, if you have them:\n\n{optional}"
        if optional
        else "",
        "watch": WATCH_ROW if settings.watch else "",
        "zip": f"{public.assignment.folder.name}.zip",
        "pythonpath": shlex.join(dict.fromkeys(folders)),
        "python_files": shlex.join(dict.fromkeys(patterns)),
    }
    # Where students hand in a README, ours must not be taken for theirs.
    is_taken = any(folded(PurePosixPath(file).stem) == "readme" for file in settings.all_files)
    return {
        "README_FIRST.md" if is_taken else "README.md": _filled("README.md.in", values),
        "pytest.ini": _filled("pytest.ini.in", values),
        layout.LAUNCHER: (TEMPLATES / "selftest.py.in").read_bytes(),
    }


def _filled(template: str, values: dict[str, str]) -> bytes:
    return Template((TEMPLATES / template).read_text("utf-8")).substitute(values).encode()


def _refuse_clashes(names: list[str], own: Files) -> None:
    taken = {folded(name) for name in (*own, layout.ASSIGNMENT, layout.REPORT)}
    for name in names:
        if {folded(name), folded(name.partition("/")[0])} & taken:
            raise InputError(f"The kit needs the name of {name} for a file of its own. Rename it.")


def _requirements(public: PublicFiles) -> Files:
    settings = public.assignment.settings
    imported = public.files.facts_in(public.modules).modules
    imported |= public.files.needed_without_import(public.suites)
    local = {PROJECT, *public.files.modules, *(file.stem for file in public.modules)}
    installed = (imported - local) & distributions_by_package().keys()
    packages = [*settings.packages, *sorted(installed), *packages_of_checks(settings)]
    lists = {
        layout.REQUIREMENTS: pinned_requirements(packages),
        COMPILED_UNPINNED: pinned_requirements(packages, pins=is_pure_python),
        ALL_UNPINNED: pinned_requirements(packages, pins=lambda _: False),
    }
    return {name: "".join(f"{one}\n" for one in lines).encode() for name, lines in lists.items()}
