"""Where the modules and names of earlier releases are now. Loaded only when one is asked for."""

from functools import reduce
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# "module" or "module:name", below `grader`. A name has a row only if it was renamed, or did not go
# with the rest of its module.
MOVED = {
    "assignment:Criterion": "judge.criteria:AnyCriterion",
    "assignment:files_under": "text.files:files_under",
    "authoring.trials:Files": "text.files:Files",
    "authoring.trials:read_files": "text.files:read_files",
    "authoring.trials:write_files": "text.files:write_files",
    "bench": "judge.sandboxes",
    "bench:Bench": "judge.sandboxes:SandboxFactory",
    "bridge.judge": "bridge.trusted",
    "bridge.judge.ambient": "judge.runner.patches",
    "bridge.judge.ambient:Ambient": "judge.runner.patches:PatchForwarder",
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
    "bridge.student.contacts:Contacts": "probes.module_uses:UseTracker",
    "bridge.student.contacts:MOST_CONTACTS": "probes.module_uses:MOST_USES",
    "bridge.student.facade": "probes.facade",
    "bridge.student.interface": "probes.signatures",
    "bridge.student.objects": "bridge.sandboxed.objects",
    "bridge.student.objects:guest_exception": "bridge.sandboxed.objects:proxy_exception",
    "bridge.student.operations": "bridge.sandboxed.operations",
    "bridge.student.server": "bridge.sandboxed.server",
    "bridge.student.startup": "bridge.sandboxed.startup",
    "bridge.student.streams": "probes.streams",
    "bridge.student.trial": "probes.tester",
    "bridge.student.trial:Trial": "probes.tester:TesterProbe",
    "bridge.tracebacks": "probes.tracebacks",
    "bridge.tracebacks:near_miss": "probes.tracebacks:similar_name",
    "checks": "judge",
    "checks.answers": "judge.criteria.answers.check",
    "checks.case": "judge.case",
    "checks.compiling": "source.compiling",
    "checks.conventions": "judge.criteria.conventions",
    "checks.conventions.check": "judge.criteria.conventions.check",
    "checks.conventions.constants": "judge.criteria.conventions.constants",
    "checks.conventions.documentation": "judge.criteria.conventions.documentation",
    "checks.headers": "judge.criteria.headers",
    "checks.import_gates": "judge.gates.imports",
    "checks.import_gates:attempt": "bridge.trusted.connection:Bridge.attempt",
    "checks.imports": "source.imports",
    "checks.parts": "judge.criteria.scoring",
    "checks.parts:scored": "judge.criteria.scoring:score_parts",
    "checks.rule_marks": "judge.criteria.scoring",
    "checks.rule_marks:mark": "judge.criteria.scoring:score_verdicts",
    "checks.scopes": "source.scopes",
    "checks.sources": "source.student_code",
    "checks.static_gates": "judge.gates.static",
    "checks.structure": "judge.criteria.structure",
    "checks.structure.check": "judge.criteria.structure.check",
    "checks.structure.module_uses": "judge.criteria.structure.imports",
    "checks.structure.module_uses:ModuleUses": "judge.criteria.structure.imports:ModuleImports",
    "checks.structure.public_data": "judge.criteria.structure.public_data",
    "checks.structure.watched_runs": "judge.criteria.structure.runs",
    "checks.structure.watched_runs:Contact": "judge.criteria.structure.runs:ModuleUse",
    "checks.style": "judge.criteria.style.check",
    "checks.subjects": "source.subjects",
    "checks.suite": "judge.criteria.suite",
    "checks.suite.check": "judge.criteria.suite.check",
    "checks.suite.marks": "judge.criteria.suite.marks",
    "checks.suite.replay": "judge.criteria.suite.replay",
    "checks.suite.run": "judge.criteria.suite.run",
    "checks.tester": "judge.criteria.tester",
    "checks.tester.check": "judge.criteria.tester.check",
    "checks.tester.check:PATIENCE": "judge.criteria.tester.check:SLOWDOWN",
    "checks.tester.check:staged": "judge.sandboxes:SandboxFactory.staging",
    "checks.tester.files": "judge.criteria.tester.files",
    "checks.tester.files:PRYING": "judge.criteria.tester.files:INTROSPECTING",
    "checks.tester.files:prying": "judge.criteria.tester.files:introspection",
    "checks.tester.planted_bugs": "judge.criteria.tester.planted_bugs",
    "checks.tester.runs": "judge.criteria.tester.runs",
    "checks.tester.runs:Run": "judge.criteria.tester.runs:TesterRun",
    "checks.tester.runs:Runner": "judge.criteria.tester.runs:TesterRunner",
    "checks.tester.speech": "judge.criteria.tester.output",
    "checks.tester.speech:Speech": "judge.criteria.tester.output:TesterOutput",
    "criteria": "judge.criteria",
    "criteria.answers": "judge.criteria.answers",
    "criteria.base": "assignment.criteria",
    "criteria.code_rules": "judge.criteria.validation",
    "criteria.code_rules:check_structure_settings": "judge.criteria.structure:check_structure_settings",
    "criteria.code_rules:check_tester_settings": "judge.criteria.tester:check_tester_settings",
    "criteria.conventions": "judge.criteria.conventions",
    "criteria.manual": "judge.criteria.manual",
    "criteria.rules": "judge.criteria.validation",
    "criteria.structure": "judge.criteria.structure",
    "criteria.style": "judge.criteria.style",
    "criteria.suite": "assignment.criteria",
    "criteria.tester": "judge.criteria.tester",
    "deadline": "assignment.deadline",
    "decoding": "text.decoding",
    "export.feedback:PAGE": "lms.model:FEEDBACK_PAGE",
    "export.gradebook": "lms.gradebook",
    "export.gradebook:Column": "lms.columns:Column",
    "export.gradebook:Seat": "lms.gradebook:GradebookRow",
    "export.numbers": "text.numbers",
    "export.seating": "export.matching",
    "export.seating:Key": "lms.people:Key",
    "export.seating:Seating": "export.matching:RowMatches",
    "export.seating:seat_results": "export.matching:match_rows",
    "export.writing:write_whole": "text.files:write_whole",
    "intake:find_class": "lms.classes:find_class",
    "intake.claims": "lms.claims",
    "intake.classes": "lms.classes",
    "intake.downloads": "lms.downloads",
    "intake.downloads.blackboard": "lms.systems.blackboard",
    "intake.downloads.brightspace": "lms.systems.brightspace",
    "intake.downloads.canvas": "lms.systems.canvas",
    "intake.downloads.clones": "lms.systems.clones",
    "intake.downloads.gradescope": "lms.systems.gradescope",
    "intake.downloads.latest": "lms.attempts",
    "intake.downloads.model": "lms.model",
    "intake.downloads.moodle": "lms.systems.moodle",
    "intake.downloads.recognising": "lms.downloads",
    "intake.downloads.ruby_yaml": "lms.systems.ruby_yaml",
    "intake.enrolment": "lms.enrolment",
    "intake.mistaken_source": "lms.classes",
    "intake.roster_index": "lms.roster_index",
    "intake.roster_index:code": "lms.people:id_key",
    "intake.roster_index:squashed": "lms.people:squashed",
    "judge": "judge.rubric",
    "judge:BY_HAND": "judge.criteria.manual:BY_HAND",
    "judge:gate": "judge.gates:gate",
    "judge:pass_gates": "judge.gates:pass_gates",
    "judge:unjudged": "judge.criteria.scoring:unjudged",
    "kit.contents:Files": "text.files:Files",
    "kit.public_settings:WITHHELD": "judge.criteria.kind:WITHHELD",
    "kit.reach": "source.suite_files",
    "kit.reach:mentions": "source.facts:mentions",
    "kit.reach:strings_in": "source.facts:strings_in",
    "kit.work:write_files": "text.files:write_files",
    "loading:SETTINGS_FILE": "assignment.paths:SETTINGS_FILE",
    "loading:bundled_folder": "assignment.paths:bundled_folder",
    "loading:read_toml": "text.toml:read_toml",
    "people_columns": "lms.columns",
    "pytest_run": "judge.runner",
    "pytest_run.assertions": "judge.runner.assertions",
    "pytest_run.blame": "judge.runner.blame",
    "pytest_run.blame:Witness": "judge.runner.blame:TestObserver",
    "pytest_run.decorators": "judge.runner.decorators",
    "pytest_run.outcomes": "judge.runner.outcomes",
    "pytest_run.outcomes:Order": "judge.runner.outcomes:RunRequest",
    "pytest_run.session": "judge.runner.session",
    "pytest_run.shared": "judge.runner.shared",
    "pytest_run.shared:InsideWitness": "judge.runner.shared:SharedObserver",
    "pytest_run.split": "judge.runner.split",
    "pytest_run.split:BridgeWitness": "judge.runner.split:SplitObserver",
    "pytest_run.standby": "judge.runner.pytest_internals",
    "pytest_run.standby:Standby": "judge.runner.pytest_internals:PreparedPytest",
    "pytest_run.standby:take_standby": "judge.runner.pytest_internals:take_prepared",
    "pytest_run.subprocesses": "judge.runner.subprocesses",
    "pytest_run.warming": "judge.runner.warming",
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
    "roster": "lms.roster",
    "running": "probes.programs",
    "running:StandIns": "probes.programs:Replacements",
    "sandbox.spawned": "bridge.sandboxed.spawned",
    "sandbox.workspace:write_files": "sandbox.workspace:write_readable",
    "sandbox.zygote": "bridge.sandboxed.zygote",
    "settings_rules": "loading.rules",
    "settings_rules:check_path": "assignment.paths:check_path",
    "settings_shape": "loading.shape",
    "signatures": "assignment.signatures",
    "storable": "text.json",
    "suite_files": "source.suite_files",
    "suite_files:imports_of": "source.facts:imports_of",
    "suite_files:parse": "source.facts:parse",
    "tables": "text.tables",
    "testing.host:Cue": "testing.host:ReplayRequest",
    "testing.host:Takes": "testing.host:ReplayState",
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
