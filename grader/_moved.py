"""Where the modules and names of earlier releases are now. Loaded only when one is asked for."""

from functools import reduce
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# "module" or "module:name", below `grader`. A name has a row only if it was renamed, or did not go
# with the rest of its module.
MOVED = {
    "assignment:files_under": "text.files:files_under",
    "authoring.trials:Files": "text.files:Files",
    "authoring.trials:read_files": "text.files:read_files",
    "authoring.trials:write_files": "text.files:write_files",
    "bridge.student.contacts": "probes.module_uses",
    "bridge.student.facade": "probes.facade",
    "bridge.student.interface": "probes.signatures",
    "bridge.student.streams": "probes.streams",
    "bridge.student.trial": "probes.tester",
    "bridge.tracebacks": "probes.tracebacks",
    "bridge.tracebacks:near_miss": "probes.tracebacks:similar_name",
    "checks.compiling": "source.compiling",
    "checks.imports": "source.imports",
    "checks.scopes": "source.scopes",
    "checks.sources": "source.student_code",
    "checks.subjects": "source.subjects",
    "criteria.base": "assignment.criteria",
    "criteria.suite": "assignment.criteria",
    "deadline": "assignment.deadline",
    "decoding": "text.decoding",
    "export.numbers": "text.numbers",
    "export.writing:write_whole": "text.files:write_whole",
    "kit.contents:Files": "text.files:Files",
    "kit.reach": "source.suite_files",
    "kit.reach:mentions": "source.facts:mentions",
    "kit.reach:strings_in": "source.facts:strings_in",
    "kit.work:write_files": "text.files:write_files",
    "loading:SETTINGS_FILE": "assignment.paths:SETTINGS_FILE",
    "loading:bundled_folder": "assignment.paths:bundled_folder",
    "loading:read_toml": "text.toml:read_toml",
    "recursion": "probes",
    "recursion.memos": "probes.memos",
    "recursion.outlines": "probes.outlines",
    "recursion.recorder": "probes.recorder",
    "recursion.source_check": "source.recursion",
    "recursion.tracer": "probes.tracer",
    "recursion.verdict": "testing.recursion_verdict",
    "report.text": "text.wording",
    "report.text:out_of": "text.numbers:out_of",
    "report.text:points": "text.numbers:points",
    "report.text:share": "text.numbers:share",
    "running": "probes.programs",
    "sandbox.workspace:write_files": "sandbox.workspace:write_readable",
    "settings_rules:check_path": "assignment.paths:check_path",
    "signatures": "assignment.signatures",
    "storable": "text.json",
    "suite_files": "source.suite_files",
    "suite_files:imports_of": "source.facts:imports_of",
    "suite_files:parse": "source.facts:parse",
    "tables": "text.tables",
    "wording": "text.wording",
    "written": "text",
    "written.fields": "text.header_fields",
    "written.numbering": "text.numbered_answers",
    "written.partners": "intake.partners",
    "written_times": "text.dates",
}


def moved_module(name: str) -> ModuleSpec | None:
    old = name.removeprefix("grader.")
    if old not in MOVED:
        return None
    is_package = any(row.startswith(f"{old}.") for row in MOVED)
    return ModuleSpec(name, _OldModuleLoader(), is_package=is_package)


def moved_name(module: str, name: str) -> object:
    """A name that is no longer in a module which still exists."""
    names = _names_of(module, only=name)
    if name not in names:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return names[name]


class _OldModuleLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(_names_of(module.__name__))


def _names_of(module: str, only: str = "") -> dict[str, object]:
    old = module.removeprefix("grader.")
    names = {}
    if old in MOVED:
        home = import_module(f"grader.{MOVED[old]}")
        names = {
            name: value
            for name, value in vars(home).items()
            # A package's submodules have rows of their own.
            if not name.startswith("__") and f"{old}.{name}" not in MOVED
        }
    for row, place in MOVED.items():
        owner, _, name = row.partition(":")
        if owner == old and name and only in ("", name):
            new_module, _, path = place.partition(":")
            names[name] = reduce(getattr, path.split("."), import_module(f"grader.{new_module}"))
    return names
