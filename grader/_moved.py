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
    "bridge.judge": "bridge.trusted",
    "bridge.judge.ambient": "pytest_run.patches",
    "bridge.judge.ambient:Ambient": "pytest_run.patches:PatchForwarder",
    "bridge.judge.classes": "bridge.trusted.classes",
    "bridge.judge.classes:stand_in_class": "bridge.trusted.classes:proxy_class",
    "bridge.judge.comparisons": "bridge.trusted.comparisons",
    "bridge.judge.connection": "bridge.trusted.connection",
    "bridge.judge.console": "bridge.trusted.console",
    "bridge.judge.endings": "bridge.trusted.endings",
    "bridge.judge.guards": "bridge.trusted.guards",
    "bridge.judge.guests": "bridge.trusted.exports",
    "bridge.judge.importing": "bridge.trusted.importing",
    "bridge.judge.importing:StandInModule": "bridge.trusted.importing:ProxyModule",
    "bridge.judge.links": "bridge.trusted.links",
    "bridge.judge.links:is_stand_in": "bridge.trusted.links:is_proxy",
    "bridge.judge.objects": "bridge.trusted.objects",
    "bridge.judge.record": "bridge.trusted.activity",
    "bridge.judge.record:Record": "bridge.trusted.activity:Activity",
    "bridge.judge.stand_ins": "bridge.trusted.proxies",
    "bridge.judge.stand_ins:StandInType": "bridge.trusted.proxies:ProxyType",
    "bridge.judge.stops": "bridge.trusted.endings",
    "bridge.student": "bridge.sandboxed",
    "bridge.student.contacts": "probes.module_uses",
    "bridge.student.facade": "probes.facade",
    "bridge.student.interface": "probes.signatures",
    "bridge.student.objects": "bridge.sandboxed.objects",
    "bridge.student.objects:guest_exception": "bridge.sandboxed.objects:proxy_exception",
    "bridge.student.operations": "bridge.sandboxed.operations",
    "bridge.student.server": "bridge.sandboxed.server",
    "bridge.student.startup": "bridge.sandboxed.startup",
    "bridge.student.streams": "probes.streams",
    "bridge.student.trial": "probes.tester",
    "bridge.tracebacks": "probes.tracebacks",
    "bridge.tracebacks:near_miss": "probes.tracebacks:similar_name",
    "checks.compiling": "source.compiling",
    "checks.import_gates:attempt": "bridge.trusted.connection:Bridge.attempt",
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
    "pytest_run.standby": "pytest_run.pytest_internals",
    "pytest_run.standby:Standby": "pytest_run.pytest_internals:PreparedPytest",
    "pytest_run.standby:take_standby": "pytest_run.pytest_internals:take_prepared",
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
    "running:StandIns": "probes.programs:Replacements",
    "sandbox.spawned": "bridge.sandboxed.spawned",
    "sandbox.workspace:write_files": "sandbox.workspace:write_readable",
    "sandbox.zygote": "bridge.sandboxed.zygote",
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
