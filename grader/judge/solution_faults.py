"""Tell the instructor why the reference solution fails, and how to go on."""

import sys
from collections.abc import Iterator

from grader.judge.case import Case
from grader.results import Cause, Problem
from grader.source.facts import combined, facts_of
from grader.text.wording import listed, one_line, shorten

LONGEST_VALUE = 100
NO_SCORE = "A student who fails there too has no score until this is settled."
GO_ON = (
    "If the solution itself is wrong, fix it, or move solution/ away to grade without it. "
    "Then run the same command again."
)
REMEDIES: dict[Cause, str] = {
    "files": "Check the names under `files` in assignment.toml.",
    "signature": "Check `gates.signatures`.",
    "forbidden": "Check `gates.forbidden_names` and `gates.may_open_files`.",
    "timeout": "If it needs more time, raise the criterion's `timeout`, or `limits`.",
    "memory": "If it needs more memory, raise `limits.memory_mb`.",
    "disk": "If it needs more room, raise `limits.scratch_mb`.",
    "output": "If it must print that much, raise `limits.output_mb`.",
    "comparison": 'If students are to write such a comparison, set isolation = "auto".',
}
AS_A_PROGRAM = "If that file is a program, to be run and not imported, list it in `gates.scripts`."


def fault_of(where: str, cause: str, problem: Problem | None, case: Case) -> str:
    cause = cause if cause.endswith((".", "?", "!")) else f"{cause}."
    remedies = _remedies(problem, case) if problem else ()
    return " ".join([f"The reference solution fails {where}. {cause}", *remedies, NO_SCORE, GO_ON])


def describe(problem: Problem) -> str:
    facts = [f"at {frame.file}, line {frame.line}" for frame in problem.frames[-1:]]
    for name, value in (("expected", problem.expected), ("got", problem.actual)):
        facts += [f"{name} {shorten(one_line(value), LONGEST_VALUE)}"] if value else []
    message = one_line(problem.message)
    return f'"{message}" ({"; ".join(facts)}).' if facts else f'"{message}".'


def _remedies(problem: Problem, case: Case) -> Iterator[str]:
    if problem.cause in ("input", "exit"):
        yield AS_A_PROGRAM
    elif problem.cause in REMEDIES:
        yield REMEDIES[problem.cause]
    elif problem.cause == "exception":
        if packages := _unlisted_packages(case):
            yield f"Install {listed(packages)} beside the grader, and list it under `packages`."
        if files := _undeclared_files(case):
            yield f"If students' code is to open {listed(files)}, list it under `data`."


def _unlisted_packages(case: Case) -> list[str]:
    imported = {name.partition(".")[0] for name in case.sources.imported}
    known = {*case.assignment.settings.packages, *case.files.modules, *sys.stdlib_module_names, ""}
    return sorted(imported - known)


def _undeclared_files(case: Case) -> list[str]:
    """Those that the solution or a suite names, and that lie in the assignment's folder."""
    root, files = case.assignment.folder, case.files
    facts = combined([files.facts(files.suites), *map(facts_of, case.sources.texts.values())])
    folders = dict.fromkeys([root, *((root / suite).parent for suite in files.suites)])
    beside = [file for folder in folders if folder.is_dir() for file in sorted(folder.iterdir())]
    return [
        file.relative_to(root).as_posix()
        for file in beside
        if file.name in facts.strings and file.suffix != ".py" and file not in files.data.values()
    ]
