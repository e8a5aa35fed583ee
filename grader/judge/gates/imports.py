"""The gates that need the student's code running: it imports, and has the names asked for."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from grader.assignment import module_name
from grader.assignment.signatures import Signature, parse_signature
from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import INTERFERED, Bridge, checked
from grader.judge.runner.refusals import refusal_behind
from grader.judge.sandboxes import SandboxFactory
from grader.probes.tracebacks import RENAME_IT, StudentFiles
from grader.results import Frame, Problem
from grader.sandbox.clock import clock
from grader.source.definitions_only import only_defines
from grader.source.mistakes.classes import NO_SELF

RUNS_ON_IMPORT = (
    "Importing a file runs every line that is not inside a function. "
    'Move code that only tries things out under if __name__ == "__main__":'
)
NOT_IMPORTED = "{} could not be imported. "
REPLACED = "A line such as {0} = ... replaces the function {0}. Give that variable another name."
MOST_FAILED_CELLS = 20


class ImportFindings(NamedTuple):
    imports: list[Problem]
    signatures: list[Problem]
    refused: bool = False  # the import failed on something that the sandbox does not allow
    failed: str = ""  # the file at which it stopped. If that is a script, there is no problem.
    mismatches: Sequence[tuple[str, str, Problem]] = ()  # `signatures`, by file and name
    failed_cells: Sequence[tuple[str, int, str]] = ()  # a file, a line and the error


def check_imports(
    sandboxes: SandboxFactory, deadline: float, files: Sequence[str] | None = None
) -> ImportFindings:
    """In one sandbox, up to the first that fails. `files` are by default the required ones."""
    settings, scripts = sandboxes.assignment.settings, sandboxes.files.scripts
    modules = {file: module_name(file) for file in settings.all_files if file.endswith(".py")}
    signatures = [parse_signature(text, modules.values()) for text in settings.gates.signatures]
    named = {signature.module for signature in signatures}
    chosen = [file for file in (settings.files if files is None else files) if file in modules]
    order = [file for file in chosen if file not in scripts]
    order += sorted(file for file in chosen if file in scripts and modules[file] in named)
    needs_no_trial = not (named or sandboxes.parts) and all(
        _cannot_fail(file, sandboxes.staged) for file in order
    )
    if not order or needs_no_trial:
        return ImportFindings([], [])
    seconds = sandboxes.limits.import_seconds
    with sandboxes.started(seconds, deadline) as bridge:
        for file in order:
            if settings.gates.scope == "criterion":  # one file must not use up another's time
                bridge.begin(sandboxes.allowance(seconds, deadline - clock.now()))
            if problem := import_problem(bridge, modules[file], file, is_script=file in scripts):
                if file in scripts:  # it was never meant to be loaded
                    return ImportFindings([], [], failed=file)
                problem.output = str(bridge.activity.transcript)
                raised = [error for error, _ in bridge.activity.raised.values()]
                return ImportFindings([problem], [], any(map(refusal_behind, raised)), file)
        cells = _failed_cells(bridge) if sandboxes.parts else []
        asked = {step.name for signature in signatures for step in signature.steps}
        mismatches = [
            (file, signature.steps[-1].name, problem)
            for signature in signatures
            for file in order
            if modules[file] == signature.module
            and (problem := signature_problem(bridge, signature, file, asked))
        ]
        distinct = {problem.message: problem for *_, problem in mismatches}
        return ImportFindings([], [*distinct.values()], mismatches=mismatches, failed_cells=cells)


def _cannot_fail(file: str, staged: Mapping[str, bytes]) -> bool:
    """It must be the very file that an import finds, with no package above it to run first."""
    rivals = [name for name in staged if name.startswith(file.removesuffix(".py")) and name != file]
    is_found = file in staged and "/" not in file and file[:-3].isidentifier() and not rivals
    return is_found and only_defines(staged[file])


def _failed_cells(bridge: Bridge) -> list[tuple[str, int, str]]:
    try:
        failed = checked(bridge.attempt("failed_parts"), tuple[tuple[str, int, str], ...])
    except Garbled:
        return []
    shorten = StudentFiles(bridge.plan).shorten
    return [(file, line, shorten(error)) for file, line, error in failed[:MOST_FAILED_CELLS]]


def import_problem(
    bridge: Bridge, module: str, file: str, is_script: bool = False
) -> Problem | None:
    if is_script:
        problem = bridge.attempt("load_definitions", module)
    else:
        problem = bridge.attempt("load", module, "once")
    bridge.check_limits()
    problem = problem if isinstance(problem, Problem) else bridge.ending
    if problem:
        problem.message = NOT_IMPORTED.format(file) + problem.message
        if problem.cause in ("timeout", "input", "exit", "output") or not problem.hint:
            raised = [error for error, _ in bridge.activity.raised.values()]
            is_a_bad_import = any(isinstance(error, ImportError) for error in raised)
            problem.hint = "" if is_a_bad_import else RUNS_ON_IMPORT
    return problem


def signature_problem(
    bridge: Bridge, signature: Signature, file: str, asked: Collection[str] = ()
) -> Problem | None:
    """`asked` are all the names that the assignment wants, none of which is to be renamed."""
    counts = [None if step.parameters is None else len(step.parameters) for step in signature.steps]
    steps = tuple(zip((step.name for step in signature.steps), counts, strict=True))
    answer = bridge.attempt("compare_signature", signature.module, steps)
    if answer is None or isinstance(answer, Problem):
        return answer
    try:
        position, fault, found, at, line = checked(answer, tuple[int, str, str, str, int])
        step = signature.steps[position]
    except (Garbled, IndexError):
        return endings.problem("channel", INTERFERED)
    owner = f"The class {signature.steps[position - 1].name}" if position else file
    frames = [Frame(at, line)] if at else []
    if fault == "missing":
        return Problem(
            cause="missing_name",
            missing=step.name,
            message=f"{owner} has nothing called {step.name}.",
            hint=RENAME_IT.format(found[:100], step.name) if found and found not in asked else "",
            frames=[] if found in asked else frames,
        )
    if fault == "not callable":
        message = f"{step.name} must be a function or a class, but in {file} it holds a value."
        return Problem(
            cause="signature", message=message, hint=REPLACED.format(step.name), frames=frames
        )
    is_method = position > 0 and signature.steps[position - 1].parameters is not None
    parameters = step.parameters or ()
    wanted = ", ".join(("self", *parameters) if is_method else parameters)
    if fault == "no self":
        listed = ", ".join(("self", *parameters))
        return Problem(
            cause="signature",
            mistake="no_self",
            message=f"{found[:100]}() has no self parameter.",
            hint=NO_SELF.format(f"{found[:100]}({listed})"),
            frames=frames,
        )
    if fault == "no constructor":
        message = f"The class {step.name} has no __init__(self, {wanted})."
        hint = f"You have {found[:100]}. It needs two underscores on each side: __init__."
        return Problem(
            cause="signature", message=message, hint=hint if found else "", frames=frames
        )
    message = f"{step.name} must take ({wanted}), but yours takes {found[:200]}."
    hint = "You may choose the names of the parameters. Any extra one needs a default value."
    return Problem(cause="signature", message=message, hint=hint, frames=frames)
