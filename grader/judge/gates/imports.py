"""The gates that need the student's code running: it imports, and has the names asked for."""

from typing import NamedTuple

from grader.assignment import module_name
from grader.assignment.signatures import Signature, parse_signature
from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import INTERFERED, Bridge, checked
from grader.judge.runner.refusals import refusal_behind
from grader.judge.sandboxes import SandboxFactory
from grader.probes.tracebacks import RENAME_IT
from grader.results import Frame, Problem
from grader.source.mistakes.classes import NO_SELF

RUNS_ON_IMPORT = (
    "Importing a file runs every line that is not inside a function. "
    'Move code that only tries things out under if __name__ == "__main__":'
)


class ImportFindings(NamedTuple):
    imports: list[Problem]
    signatures: list[Problem]
    refused: bool = False  # the import failed on something that the sandbox does not allow


def check_imports(sandboxes: SandboxFactory, deadline: float) -> ImportFindings:
    settings = sandboxes.assignment.settings
    files = {module_name(file): file for file in settings.files if file.endswith(".py")}
    scripts = {module for module, file in files.items() if file in sandboxes.files.scripts}
    signatures = [parse_signature(text, files) for text in settings.gates.signatures]
    named = {signature.module for signature in signatures}
    order = [*(name for name in files if name not in scripts), *sorted(scripts & named)]
    modules = {name: files[name] for name in order}
    if not modules:
        return ImportFindings([], [])
    with sandboxes.started(sandboxes.limits.import_seconds, deadline) as bridge:
        for module, file in modules.items():
            if problem := import_problem(bridge, module, file, is_script=module in scripts):
                if module in scripts:  # it was never meant to be loaded
                    return ImportFindings([], [])
                problem.output = str(bridge.activity.transcript)
                raised = [error for error, _ in bridge.activity.raised.values()]
                return ImportFindings([problem], [], any(map(refusal_behind, raised)))
        found = [signature_problem(bridge, one, modules[one.module]) for one in signatures]
        distinct = {problem.message: problem for problem in found if problem}
        return ImportFindings([], list(distinct.values()))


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
        problem.message = f"{file} could not be imported. {problem.message}"
        if problem.cause in ("timeout", "input", "exit", "output") or not problem.hint:
            raised = [error for error, _ in bridge.activity.raised.values()]
            is_a_bad_import = any(isinstance(error, ImportError) for error in raised)
            problem.hint = "" if is_a_bad_import else RUNS_ON_IMPORT
    return problem


def signature_problem(bridge: Bridge, signature: Signature, file: str) -> Problem | None:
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
        hint = RENAME_IT.format(found[:100], step.name)
        message = f"{owner} has nothing called {step.name}."
        return Problem(
            cause="missing_name", message=message, hint=hint if found else "", frames=frames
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
    have = f"yours takes {found[:200]}" if fault == "parameters" else "yours cannot be called"
    message = f"{step.name} must take ({wanted}), but {have}."
    hint = "You may choose the names of the parameters. Any extra one needs a default value."
    return Problem(cause="signature", message=message, hint=hint, frames=frames)
