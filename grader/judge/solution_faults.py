"""Tell the instructor why the reference solution fails, and how to go on."""

from collections.abc import Iterator

from grader.judge.case import Case
from grader.judge.limitations import is_installed, undeclared_files, unlisted_packages
from grader.results import Cause, Problem
from grader.text.files import files_under
from grader.text.notebook_names import python_name
from grader.text.wording import did_you_mean, listed, one_line, shorten

LONGEST_VALUE = 100
NO_SCORE = "A student who fails there too has no score until this is settled."
MAY_BE_WRONG = (
    "If the solution itself is wrong, fix it, or move solution/ away to grade without it."
)
GO_ON = "Then run the same command again."
REMEDIES: dict[Cause, str] = {
    "signature": "Check `gates.signatures`.",
    "forbidden": "Check `gates.forbidden_names` and `gates.may_open_files`.",
    "timeout": "If it needs more time, raise the criterion's `timeout`, or `limits`.",
    "memory": "If it needs more memory, raise `limits.memory_mb`.",
    "disk": "If it needs more room, raise `limits.scratch_mb`.",
    "output": "If it must print that much, raise `limits.output_mb`.",
    "comparison": 'If students are to write such a comparison, set isolation = "auto".',
    **dict.fromkeys(
        ("input", "exit"),
        'If a suite imports that file, its program belongs under if __name__ == "__main__":. '
        "If it is only ever run, list it in `gates.scripts`.",
    ),
}


def fault_of(where: str, cause: str, problem: Problem | None, case: Case) -> str:
    cause = cause if cause.endswith((".", "?", "!")) else f"{cause}."
    general = [REMEDIES.get(problem.cause, "") if problem else "", MAY_BE_WRONG]
    remedies = list(_faults_of_the_settings(case)) or filter(None, general)
    return " ".join([f"The reference solution fails {where}. {cause}", NO_SCORE, *remedies, GO_ON])


def describe(problem: Problem) -> str:
    facts = [f"at {frame.file}, line {frame.line}" for frame in problem.frames[-1:]]
    for name, value in (("expected", problem.expected), ("got", problem.actual)):
        facts += [f"{name} {shorten(one_line(value), LONGEST_VALUE)}"] if value else []
    message = one_line(problem.message)
    return f'"{message}" ({"; ".join(facts)}).' if facts else f'"{message}"'


def mistyped_files(case: Case) -> dict[str, str]:
    """Each required file that solution/ lacks while it has one of a similar name, with a guess."""
    folder, settings = case.assignment.folder / "solution", case.assignment.settings
    present = {file.relative_to(folder).as_posix() for file in files_under(folder)}
    present = set(map(python_name, present)) | (present & set(settings.all_files))
    spare = present - set(settings.all_files)
    guesses = {file: did_you_mean(file, spare) for file in settings.files if file not in present}
    return {file: guess for file, guess in guesses.items() if guess}


def _faults_of_the_settings(case: Case) -> Iterator[str]:
    for file, guess in mistyped_files(case).items():
        yield f"The list under `files` in assignment.toml has {file!r}. {guess}"
    for package in unlisted_packages(case):
        first = "List" if is_installed(package) else "Install it beside the grader, and list"
        yield f"It imports {package}. {first} that under `packages`."
    if files := undeclared_files(case):
        yield f"If students' code is to open {listed(files)}, list it under `data`."
