"""Let a suite find files, programs and linters as it did under the runner it was written for."""

import contextlib
from collections.abc import Iterator

import pytest

from grader.judge.runner.commands import Commands, RunRuff
from grader.judge.runner.outcomes import RunRequest
from grader.judge.runner.subprocesses import commands_in_sandbox
from grader.probes.linting import impose_linter_configs
from grader.sandbox.plan import Plan
from grader.testing.locations import Locations
from grader.testing.redirecting import redirected


def locations_for(request: RunRequest, plan: Plan) -> Locations:
    folders = request.root, plan["scratch"], plan["code"]
    locations = Locations(
        *folders,
        laid_out=frozenset(request.laid_out),
        asked_for=request.files,
        has_namesakes=request.has_namesakes,
        is_linted=request.linter_configs is not None,
    )
    if request.names_places:
        locations.note_extra_files()
    return locations


@contextlib.contextmanager
def adapted(
    request: RunRequest,
    plan: Plan,
    locations: Locations,
    *,
    is_shared: bool,
    ruff: RunRuff | None = None,
) -> Iterator[None]:
    configs = request.linter_configs
    commands = Commands(
        plan["modules"], plan["scratch"], plan["code"], configs or {}, is_shared, locations, ruff
    )
    with contextlib.ExitStack() as stack:
        stack.enter_context(commands_in_sandbox(commands))
        if request.names_places:
            stack.enter_context(redirected(locations))
        if configs is not None:
            patches = stack.enter_context(pytest.MonkeyPatch.context())
            impose_linter_configs(configs, plan["root"], patches.setattr)
        yield
