"""What pytest is told for a task, and the files that it is given in shared isolation."""

import itertools
import signal
from pathlib import Path

from grader.judge.criteria.suite.marks import extra_functions
from grader.judge.criteria.suite.task import Task
from grader.judge.runner.outcomes import RunRequest
from grader.source.extra_imports import functions_in
from grader.source.facts import parse
from grader.source.suite_files import HIDDEN_FOLDER
from grader.text.files import files_under

# pytest-timeout waits this much longer than the watch on the sandbox, which can name the line.
BACKSTOP_MARGIN_SECONDS = 2


def request_for(task: Task, root: Path) -> RunRequest:
    sandboxes, habits = task.sandboxes, task.habits
    assignment = sandboxes.assignment
    boards = assignment.boards and (root / "boards" if task.is_shared else assignment.boards)
    longest = task.allowance(task.criterion.timeout, patient=bool(task.patient))
    # Without signals pytest-timeout could only end the whole judge.
    has_backstop = sandboxes.machine.forks and hasattr(signal, "SIGALRM") and not task.is_shared
    own = sandboxes.files.facts_in(assignment.folder / suite for suite in task.suites)
    files = sandboxes.files
    facts, packages = files.facts(task.suites), files.of_packages(task.suites)
    lints = facts.uses_linter or packages.uses_linter
    names_places = facts.names_places or packages.names_places or lints
    data = files.working_files if task.is_hidden else files.public_working_files
    return RunRequest(
        root=str(root),
        suites=task.suites,
        boards=str(boards) if boards else None,
        temporary=str(sandboxes.workspace.temporary),
        backstop_seconds=has_backstop * (longest.elapsed_seconds + BACKSTOP_MARGIN_SECONDS),
        has_own_process=task.is_shared or sandboxes.machine.forks,
        allows_batches=task.counts_prelude,
        replay=task.replay,
        watched=assignment.watched,
        inspects=own.inspects,
        imports_star=own.imports_star,
        # In one process there is one generator. It gives the numbers of whichever side draws.
        seeds=habits.anyone_seeds if task.is_shared else habits.suite_seeds,
        draws=habits.suite_draws or not task.is_shared,
        extra_tests=_importing_for_themselves(task),
        modules=sandboxes.files.modules,
        plugins=files.plugins_of(task.suites),
        files=assignment.settings.all_files,
        asked_names=sorted(files.asked_names),
        names_places=names_places,
        laid_out=[*data, *files.provided, *assignment.settings.all_files],
        is_proven=task.is_proven,
        has_namesakes=names_places and files.has_namesakes,
        linter_configs=files.linter_configs if lints else None,
    )


def _importing_for_themselves(task: Task) -> dict[str, list[str]]:
    files = task.sandboxes.files
    if not task.late_imports:
        return extra_functions(task.criterion, task.suites, files)
    trees = {one: parse(files.text(files.assignment.folder / one)) for one in task.suites}
    return {one: [name for name, _ in functions_in(trees[one].body)] for one in trees}


def share_files(task: Task) -> Path:
    """Return the place of the assignment's folder in the sandbox's copy."""
    sandboxes = task.sandboxes
    files, assignment = sandboxes.files, sandboxes.assignment
    outside = files.outside(task.suites)
    data = files.data_for(hidden=task.is_hidden).values()
    named = itertools.filterfalse(sandboxes.is_private, files.named_by(task.suites))
    shared = {path: path for path in (*files.used_by(task.suites), *named, *data, *outside)}
    if assignment.boards:
        for path in files_under(assignment.boards):
            name = path.relative_to(assignment.boards)
            if task.is_hidden or HIDDEN_FOLDER not in name.parts:
                shared[assignment.folder / "boards" / name] = path
    top = files.top_folder(outside)
    sandboxes.workspace.stage_suite(
        {place.relative_to(top).as_posix(): path.read_bytes() for place, path in shared.items()}
    )
    return sandboxes.workspace.suite / assignment.folder.relative_to(top)
