"""The gates: what a file must meet before the criteria that use it earn points."""

from collections.abc import Iterable, Iterator

from grader.judge.case import Case, Fault
from grader.judge.gates.parts import last_assignment, parts_of_notebooks
from grader.judge.gates.retries import import_files
from grader.judge.gates.static import forbidden_names, opened_files, own_namesakes
from grader.results import GateResult, Problem, Status
from grader.source.student_code import Sources
from grader.text.wording import listed

WITHHOLDING = ("forbidden_names", "opens_no_files")  # a file that fails these is never run
AFTER_A_REFUSAL = "The code could not be imported after a refusal by the sandbox."
MISNAMED = "{} is missing, but a file with a similar name was handed in."
IN_PLACE_OF_A_HELPER = b"raise ImportError"  # its line shows which file was wanted


def pass_gates(case: Case) -> Iterator[GateResult]:
    """Each faulty file is added to `case.faults`. An optional file fails no gate."""
    submission, rules = case.submission, case.assignment.settings.gates
    go_on = rules.scope == "criterion"
    required = case.sources.required_part()
    readable = go_on or not (submission.problems or required.problems)
    _find_unreadable(case)
    broken = _broken_rules(case, required) if readable else {}
    # Code that breaks these rules often fails to import for that very reason: one cause.
    runnable = go_on or (readable and not any(broken.values()))
    faulty = {fault.file for fault in case.faults}
    has_code = not go_on or bool(required.trees.keys() - faulty)
    untried = go_on and has_code and bool(required.texts.keys() & faulty)
    if runnable:
        _try_imports(case, go_on)
    at_import, mismatches = _told_under("imports", case), _told_under("signatures", case)
    gates = [
        gate("files", "The files are there", submission.problems),
        gate(
            "compiles",
            "The code compiles",
            required.problems,
            checked=bool(required.texts) if go_on else not submission.problems,
        ),
    ]
    if rules.forbidden_names:
        title = f"{listed(rules.forbidden_names)} is not used"
        gates += [
            gate("forbidden_names", title, broken.get("forbidden_names", []), checked=readable)
        ]
    if not rules.may_open_files:
        title = "The code opens no files"
        gates += [gate("opens_no_files", title, broken.get("opens_no_files", []), checked=readable)]
    title = "The rest of the code can be imported" if untried else "The code can be imported"
    gates += [gate("imports", title, at_import, checked=runnable and has_code)]
    if rules.signatures:
        checked = has_code if go_on else runnable and not at_import
        title = "Names and parameters are as asked"
        title += " in the rest of the code" if go_on and (untried or at_import) else ""
        gates += [gate("signatures", title, mismatches, checked=checked)]
    for one in gates:
        one.scope = rules.scope if one.problems else one.scope
        yield one


def gate(id: str, title: str, problems: list[Problem], *, checked: bool = True) -> GateResult:
    status: Status = "failed" if problems else "passed" if checked else "skipped"
    return GateResult(id=id, title=title, status=status, problems=problems)


def _find_unreadable(case: Case) -> None:
    for file in case.assignment.settings.all_files:
        if file not in case.submission.files:
            case.faults.append(Fault("files", file, case.submission.why_lacking(file)))
    # Elsewhere a missing file is a zero, which staff see. Here it could pass for unfinished work.
    if case.assignment.settings.gates.scope == "criterion":
        case.attention.extend(map(MISNAMED.format, case.submission.misnamed))
    _add_faults(case, "compiles", case.sources.problems)


def _add_faults(case: Case, gate: str, problems: Iterable[Problem]) -> None:
    for problem in problems:
        for file in dict.fromkeys(frame.file for frame in problem.frames):
            case.faults.append(Fault(gate, file, problem))


def _broken_rules(case: Case, required: Sources) -> dict[str, list[Problem]]:
    """Returns those of the required files, by gate."""
    rules, found = case.assignment.settings.gates, {}
    for sources in (case.sources.part(case.sources.optional), required):
        found["forbidden_names"] = forbidden_names(sources, rules.forbidden_names)
        found["opens_no_files"] = [] if rules.may_open_files else opened_files(sources)
        if found["forbidden_names"] and (own := own_namesakes(sources, rules.forbidden_names)):
            remark = f"{listed(own)} is forbidden, but here it may mean something else."
            case.attention.append(remark)
        for id, problems in found.items():
            _add_faults(case, id, problems)
    return found


def _try_imports(case: Case, go_on: bool) -> None:
    settings, submission, sandboxes = case.assignment.settings, case.submission, case.sandboxes
    withheld = {fault.file for fault in case.faults if fault.gate in WITHHOLDING}
    kept = {name: data for name, data in submission.files.items() if name not in withheld}
    sandboxes.stage(kept | dict.fromkeys(withheld - {*settings.all_files}, IN_PLACE_OF_A_HELPER))
    sandboxes.parts = parts_of_notebooks(submission, case.sources)
    sound = case.sources.trees.keys() - {fault.file for fault in case.faults}
    for files, stand_alone in ((settings.files, go_on), (settings.optional_files, True)):
        for found in import_files(case, [f for f in files if f in sound], go_on=stand_alone):
            for problem in found.imports:
                cause = _cause(problem, found.failed, case)
                case.faults.append(Fault("imports", found.failed, cause))
            for file, name, problem in found.mismatches:
                cause = case.why_unreached(problem) or problem
                if cause.cause == "signature" and not cause.frames:
                    cause.frames = last_assignment(name, file, case.sources)
                case.faults.append(Fault("signatures", file, cause, name))
            if found.refused:
                case.attention.append(AFTER_A_REFUSAL)


def _cause(problem: Problem, file: str, case: Case) -> Problem:
    """Where it failed on another file, whose fault is known, that is told once."""
    others = case.sources.loaded_with(file)[1:]
    for fault in case.faults:
        if fault.file in others and fault.explains(problem):
            return fault.problem
    return problem


def _told_under(gate: str, case: Case) -> list[Problem]:
    """The faults of required files that no earlier gate has told of."""
    required = {*case.assignment.settings.files, *case.sources.required_part().texts}
    first: dict[str, Fault] = {}
    for fault in case.faults:
        if fault.file in required:
            first.setdefault(fault.problem.message, fault)
    return [fault.problem for fault in first.values() if fault.gate == gate]
