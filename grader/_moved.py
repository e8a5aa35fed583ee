"""Where the modules and names of earlier releases are now. Loaded only when one is asked for."""

import sys
from functools import partial, reduce
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

# "module" or "module:name", below `grader`. A name has a row only if it was renamed, or did not go
# with the rest of its module.
MOVED = {
    "appeal": "grading.regrade",
    "appeal:find_appellant": "grading.regrade:find_student",
    "assignment:Criterion": "judge.criteria:AnyCriterion",
    "assignment:files_under": "text.files:files_under",
    "authoring.fake_source": "authoring.fake",
    "authoring.fake_source:AGREEABLE": "authoring.fake:ALWAYS_EQUAL",
    "authoring.plain_driver:Recorder": "authoring.plain_driver:VerdictRecorder",
    "authoring.survivors:PATIENCE": "authoring.survivors:SLOWDOWN",
    "authoring.trials": "authoring.verifier",
    "authoring.trials:Files": "text.files:Files",
    "authoring.trials:Trials": "authoring.verifier:Verifier",
    "authoring.trials:fails_a_gate": "report.failures:fails_a_gate",
    "authoring.trials:read_files": "text.files:read_files",
    "authoring.trials:write_files": "text.files:write_files",
    "bench": "judge.sandboxes",
    "bench:Bench": "judge.sandboxes:SandboxFactory",
    "bench:SHARED_PACKAGES": "judge.plans:SHARED_PACKAGES",
    "bridge.judge": "bridge.trusted",
    "bridge.judge.ambient": "judge.runner.patches",
    "bridge.judge.ambient:Ambient": "judge.runner.patches:PatchForwarder",
    "bridge.judge.ambient:words_in": "_moved:words_in",
    "bridge.judge.classes": "bridge.trusted.classes",
    "bridge.judge.classes:STEERING_MODULES": "bridge.trusted.classes:RUN_CONTROL_MODULES",
    "bridge.judge.classes:stand_in_class": "bridge.trusted.classes:proxy_class",
    "bridge.judge.comparisons": "bridge.trusted.comparisons",
    "bridge.judge.connection": "bridge.trusted.connection",
    "bridge.judge.console": "bridge.trusted.console",
    "bridge.judge.endings": "bridge.trusted.endings",
    "bridge.judge.endings:from_death": "bridge.trusted.endings:from_exit",
    "bridge.judge.guards": "bridge.trusted.guards",
    "bridge.judge.guests": "bridge.trusted.exports",
    "bridge.judge.importing": "bridge.trusted.importing",
    "bridge.judge.importing:STEERING_NAMES": "bridge.trusted.importing:PYTEST_PREFIXES",
    "bridge.judge.importing:StandInModule": "bridge.trusted.importing:ProxyModule",
    "bridge.judge.links": "bridge.trusted.links",
    "bridge.judge.links:is_stand_in": "bridge.trusted.links:is_proxy",
    "bridge.judge.objects": "bridge.trusted.objects",
    "bridge.judge.record": "bridge.trusted.activity",
    "bridge.judge.record:Record": "bridge.trusted.activity:Activity",
    "bridge.judge.stand_ins": "bridge.trusted.proxies",
    "bridge.judge.stand_ins:StandInType": "bridge.trusted.proxies:ProxyType",
    "bridge.judge.stops": "bridge.trusted.endings",
    "bridge.judge.stops:WAY_OUT": "bridge.trusted.endings:USE_SHARED",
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
    "bridge.student.trial:repeat_randomness": "probes.seeding:replace_entropy",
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
    "checks.suite.run:BACKSTOP_MARGIN_SECONDS": "judge.criteria.suite.request:BACKSTOP_MARGIN_SECONDS",
    "checks.suite.run:SPOILING": "judge.criteria.suite.batch:NEED_FRESH_SANDBOX",
    "checks.suite.run:STOPPED": "judge.criteria.suite.batch:STOPPED",
    "checks.tester": "judge.criteria.tester",
    "checks.tester.check": "judge.criteria.tester.check",
    "checks.tester.check:COMPARE": "judge.criteria.tester.trials:COMPARE",
    "checks.tester.check:MORE_RUNS_IF_VARIED": "judge.criteria.tester.trials:MORE_RUNS_IF_VARIED",
    "checks.tester.check:ONLY_WHEN_GRADED": "judge.criteria.tester.self_test:ONLY_WHEN_GRADED",
    "checks.tester.check:PATIENCE": "judge.criteria.tester.trials:SLOWDOWN",
    "checks.tester.check:SPARE_OUTPUT": "judge.criteria.tester.trials:SPARE_OUTPUT",
    "checks.tester.check:SPARE_SECONDS": "judge.criteria.tester.trials:SPARE_SECONDS",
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
    "cli:commands": "cli.dispatch:commands",
    "cli:stop": "cli.dispatch:stop",
    "cli.gradescope": "cli.handout",
    "cli.kit": "cli.handout",
    "cluster": "grading.workers.cluster",
    "cluster.credentials": "grading.workers.cluster.suitability",
    "cluster.credentials:credentials": "grading.workers.cluster.suitability:describe_worker",
    "cluster.credentials:objection": "grading.workers.cluster.suitability:reason_to_refuse",
    "cluster.dispatch": "grading.workers.cluster.dispatch",
    "cluster.dispatch:LOOK_SECONDS": "grading.workers.cluster.dispatch:POLL_SECONDS",
    "cluster.dispatch:PATIENCE_SECONDS": "grading.workers.cluster.dispatch:MOST_SECONDS_WITHOUT_WORKERS",
    "cluster.dispatch:Roll": "grading.workers.cluster.dispatch:UsableWorkers",
    "cluster.remote": "grading.workers.cluster.remote",
    "cluster.remote:Outpost": "grading.workers.cluster.remote:DaskPlugin",
    "criteria": "judge.criteria",
    "criteria.answers": "judge.criteria.answers",
    "criteria.base": "assignment.criteria",
    "criteria.base:Table": "assignment.criteria:SettingsTable",
    "criteria.code_rules": "judge.criteria.validation",
    "criteria.code_rules:check_structure_settings": "judge.criteria.structure:validate",
    "criteria.code_rules:check_tester_settings": "judge.criteria.tester:validate",
    "criteria.conventions": "judge.criteria.conventions",
    "criteria.manual": "judge.criteria.manual",
    "criteria.rules": "judge.criteria.validation",
    "criteria.rules:check_written_work": "_moved:check_written_work",
    "criteria.structure": "judge.criteria.structure",
    "criteria.style": "judge.criteria.style",
    "criteria.suite": "assignment.criteria",
    "criteria.tester": "judge.criteria.tester",
    "deadline": "assignment.deadline",
    "decoding": "text.decoding",
    "distribution": "handout.engine",
    "export.feedback:PAGE": "lms.model:FEEDBACK_PAGE",
    "export.gradebook": "lms.gradebook",
    "export.gradebook:Column": "lms.columns:Column",
    "export.gradebook:Seat": "lms.gradebook:GradebookRow",
    "export.numbers": "text.numbers",
    "export.outcome": "export.log",
    "export.outcome:Outcome": "export.log:ExportLog",
    "export.records": "export.results",
    "export.records:Record": "export.results:FinalResult",
    "export.seating": "export.matching",
    "export.seating:Key": "lms.people:Key",
    "export.seating:Seating": "export.matching:RowMatches",
    "export.seating:seat_results": "export.matching:match_rows",
    "export.writing": "cli.export",
    "export.writing:write_whole": "text.files:write_whole",
    "final": "grading.final",
    "final.credit": "review.credit",
    "final.directory": "review.pairs",
    "final.directory:Directory": "review.pairs:PartnerFinder",
    "final.matching": "review.pairs",
    "final.moves": "grading.score_changes",
    "final.moves:Part": "grading.score_changes:CriterionScore",
    "final.moves:Standing": "grading.score_changes:EarlierScore",
    "final.moves:moves": "grading.score_changes:score_changes",
    "final.moves:standings": "grading.score_changes:earlier_scores",
    "final.pages": "grading.final",
    "final.pages:publish": "grading.final:write_pages",
    "final.plans": "review.plans",
    "final.plans:Plan": "review.plans:ReviewPlan",
    "gradescope": "handout.gradescope",
    "gradescope.format": "handout.gradescope.format",
    "gradescope.format:Results": "handout.gradescope.format:GradescopeResults",
    "gradescope.limits": "handout.gradescope.limits",
    "gradescope.package": "handout.gradescope.package",
    "gradescope.run": "handout.gradescope.run",
    "gradescope.sections": "handout.gradescope.sections",
    "gradescope.visibility": "handout.gradescope.sections",
    "gradescope.writing": "handout.gradescope.writing",
    "gradescope.writing:Sheet": "handout.gradescope.writing:TextOutput",
    "grading": "grading.run",
    "grading:check_work": "grading.unstored:check_work",
    "grading:describe_course": "grading.run:describe_grading",
    "grading:describe_run": "grading.unstored:describe_run",
    "grading:grade_one": "grading.regrade:grade_one",
    "intake:find_class": "lms.classes:find_class",
    "intake.claims": "lms.claims",
    "intake.claims:looks_like_a_group": "_moved:looks_like_a_group",
    "intake.classes": "lms.classes",
    "intake.downloads": "lms.downloads",
    "intake.downloads.blackboard": "lms.systems.blackboard",
    "intake.downloads.blackboard:Stored": "lms.systems.blackboard:BlackboardName",
    "intake.downloads.brightspace": "lms.systems.brightspace",
    "intake.downloads.brightspace:Part": "lms.systems.brightspace:BrightspaceName",
    "intake.downloads.canvas": "lms.systems.canvas",
    "intake.downloads.canvas:Upload": "lms.systems.canvas:CanvasName",
    "intake.downloads.clones": "lms.systems.clones",
    "intake.downloads.gradescope": "lms.systems.gradescope",
    "intake.downloads.latest": "lms.attempts",
    "intake.downloads.model": "lms.model",
    "intake.downloads.moodle": "lms.systems.moodle",
    "intake.downloads.moodle:Part": "lms.systems.moodle:MoodleName",
    "intake.downloads.recognising": "lms.downloads",
    "intake.downloads.ruby_yaml": "lms.systems.ruby_yaml",
    "intake.enrolment": "lms.enrolment",
    "intake.extras:Layout": "intake.extras:StagedPaths",
    "intake.mistaken_source": "lms.classes",
    "intake.roster_index": "lms.roster_index",
    "intake.roster_index:code": "lms.people:id_key",
    "intake.roster_index:squashed": "lms.people:squashed",
    "judge": "judge.rubric",
    "judge:BY_HAND": "judge.criteria.manual:BY_HAND",
    "judge:gate": "judge.gates:gate",
    "judge:pass_gates": "judge.gates:pass_gates",
    "judge:unjudged": "judge.criteria.scoring:unjudged",
    "judging": "grading.workers.scheduling",
    "judging:WORK_PREFIX": "grading.workers.messages:WORK_PREFIX",
    "kit": "handout.kit",
    "kit.building": "handout.kit.building",
    "kit.contents": "handout.kit.contents",
    "kit.contents:Files": "text.files:Files",
    "kit.hidden_tests": "handout.kit.hidden_tests",
    "kit.layout": "handout.kit.layout",
    "kit.packing": "handout.kit.work",
    "kit.public_files": "handout.kit.public_files",
    "kit.public_settings": "handout.kit.public_settings",
    "kit.public_settings:WITHHELD": "judge.criteria.kind:WITHHELD",
    "kit.pytest_plugin": "handout.kit.pytest_plugin",
    "kit.reach": "source.suite_files",
    "kit.reach:mentions": "source.facts:mentions",
    "kit.reach:strings_in": "source.facts:strings_in",
    "kit.self_test": "handout.kit.self_test",
    "kit.target": "handout.kit.target",
    "kit.work": "handout.kit.work",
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
    "pytest_run.split:measuring_in": "_moved:measuring_in",
    "pytest_run.standby": "judge.runner.pytest_internals.prepared",
    "pytest_run.standby:Standby": "judge.runner.pytest_internals.prepared:PreparedPytest",
    "pytest_run.standby:take_standby": "judge.runner.pytest_internals.prepared:take_prepared",
    "pytest_run.subprocesses": "judge.runner.subprocesses",
    "pytest_run.subprocesses:HARMLESS_FLAGS": "judge.runner.commands:HARMLESS_FLAGS",
    "pytest_run.subprocesses:PYTHON": "judge.runner.commands:PYTHON",
    "pytest_run.warming": "judge.runner.warming",
    "recursion": "probes",
    "recursion.memos": "probes.memos",
    "recursion.outlines": "probes.outlines",
    "recursion.recorder": "probes.recorder",
    "recursion.source_check": "source.recursion",
    "recursion.tracer": "probes.tracer",
    "recursion.verdict": "testing.recursion_verdict",
    "recursion.verdict:Activation": "testing.recursion_verdict:TracedCall",
    "recursion.verdict:Verdict": "testing.recursion_verdict:RecursionVerdict",
    "report.class_page": "report.html.class_page",
    "report.console": "report.terminal.console",
    "report.distribution": "report.html.distribution",
    "report.excerpts": "report.html.excerpts",
    "report.excerpts:Remark": "report.html.excerpts:Annotation",
    "report.failures:Failure": "report.failures:ProblemGroup",
    "report.failures:gated": "report.failures:fails_a_gate",
    "report.highlight": "report.html.highlight",
    "report.lessons": "report.html.lessons",
    "report.replay": "report.html.replay",
    "report.replay:Row": "report.html.replay:ShownStep",
    "report.scripts": "report.html.templating",
    "report.staff_view:unveiled": "report.staff_view:with_hidden_tests",
    "report.student_page": "report.html.student_page",
    "report.svg": "report.html.svg",
    "report.templating": "report.html.templating",
    "report.terminal:print_check": "report.terminal.self_test:print_check",
    "report.terminal:print_summary": "report.terminal.summary:print_summary",
    "report.terminal:progress": "report.terminal.progress_bar:progress",
    "report.terminal_check": "report.terminal.self_test",
    "report.terminal_problem": "report.terminal.problems",
    "report.terminal_run": "cli.printing",
    "report.terminal_run:print_appeal": "cli.printing:print_regraded",
    "report.terminal_summary": "report.terminal.summary",
    "report.text": "text.wording",
    "report.text:out_of": "text.numbers:out_of",
    "report.text:points": "text.numbers:points",
    "report.text:share": "text.numbers:share",
    "reporting": "grading.reporting",
    "review.history": "review.decisions",
    "review.ids:Ids": "review.ids:TypedIds",
    "roster": "lms.roster",
    "running": "probes.programs",
    "running:StandIns": "probes.programs:Replacements",
    "sandbox.jail:furnish": "sandbox.jail:populate",
    "sandbox.spawned": "bridge.sandboxed.spawned",
    "sandbox.watched:Death": "sandbox.watched:Exit",
    "sandbox.zygote": "bridge.sandboxed.zygote",
    "settings_rules": "loading.rules",
    "settings_rules:check_path": "assignment.paths:check_path",
    "settings_shape": "loading.shape",
    "signatures": "assignment.signatures",
    "signatures:Step": "assignment.signatures:CallStep",
    "staleness": "grading.staleness",
    "storable": "text.json",
    "store": "grading.store",
    "store:COURSE": "grading.store:LAST_RUN",
    "store:Course": "grading.store:GradingRun",
    "store:Record": "grading.store:StoredHeader",
    "suite_files": "source.suite_files",
    "suite_files:imports_of": "source.facts:imports_of",
    "suite_files:parse": "source.facts:parse",
    "supervisor": "grading.workers",
    "supervisor.messages": "grading.workers.messages",
    "supervisor.messages:Posting": "grading.workers.messages:WorkerSlot",
    "supervisor.pool": "grading.workers.pool",
    "supervisor.rehearsal": "judge.runner.warming",
    "supervisor.rehearsal:SAMPLE": "judge.runner.sample_run:SAMPLE",
    "supervisor.rehearsal:rehearse": "judge.runner.warming:warm_up_pytest",
    "supervisor.starting": "grading.workers.starting",
    "supervisor.worker": "grading.workers.process",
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
    """A name that a module no longer has, or that one which became this module had."""
    here = module.removeprefix("grader.")
    olds = (here, *(old for old, new in MOVED.items() if new == here))
    if name == "__all__":  # for `import *`
        homes = [module, *([f"grader.{MOVED[here]}"] if here in MOVED else [])]
        names = [name for home in homes for name in vars(import_module(home))]
        names += [row.partition(":")[2] for row in MOVED if row.partition(":")[0] in olds]
        return [name for name in names if name[:1].isalpha() and hasattr(sys.modules[module], name)]
    for old in olds:
        if row := MOVED.get(f"{old}:{name}"):
            new, _, path = row.partition(":")
            return reduce(getattr, path.split("."), import_module(f"grader.{new}"))
    # A package's submodules have rows of their own.
    if here in MOVED and f"{here}.{name}" not in MOVED and not name.startswith("__"):
        return getattr(import_module(f"grader.{MOVED[here]}"), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _OldModuleLoader(Loader):
    def get_code(self, name: str) -> CodeType:
        """For `python -m`."""
        new = f"grader.{MOVED[name.removeprefix('grader.')]}"
        return compile(f"import runpy; runpy.run_module({new!r}, None, '__main__')", name, "exec")

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if hasattr(module, "__path__"):
            # The new package would load its modules a second time, under their old names.
            vars(module)["__getattr__"] = partial(moved_name, name)
        else:
            sys.modules[name] = import_module(f"grader.{MOVED[name.removeprefix('grader.')]}")


# Functions that the grader no longer has a use for, in terms of what took their place.


def words_in(text: str) -> frozenset[str]:
    from grader.source.facts import facts_of

    return facts_of(text).names


def measuring_in(suite_text: str) -> str:
    from grader.source.facts import facts_of

    return facts_of(suite_text).measures_with


def looks_like_a_group(student: Any, download: str) -> bool:
    from grader.lms.systems import lms_named

    return lms_named(download).looks_like_a_group(student)


def check_written_work(settings: Any) -> None:
    from grader.assignment import Assignment
    from grader.judge.criteria import answers, conventions, kind_of, manual
    from grader.loading.rules import check_pairs

    check_pairs(settings)
    for criterion in settings.criteria:
        if (kind := kind_of(criterion)) in (answers.KIND, conventions.KIND, manual.KIND):
            kind.validate(criterion, Assignment(Path(), settings))
