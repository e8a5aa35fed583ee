"""What an assignment's sandboxes may read and import, and what their zygote loads beforehand."""

import itertools
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.assignment import Assignment
from grader.probes import by_path, seeding, sleeping
from grader.sandbox import readable
from grader.sandbox.machine import Machine
from grader.sandbox.plan import Plan
from grader.sandbox.workspace import Workspace
from grader.source.suite_files import SuiteFiles

# What a suite needs to run inside the sandbox.
SHARED_PACKAGES = ("grader", "msgspec", "pytest", "pytest_timeout")
# Students leave their own tests, and so `import pytest`, in the files that they hand in.
PYTEST_MODULES = (
    "_pytest colorama exceptiongroup iniconfig packaging pluggy py pygments pytest tomli "
    "typing_extensions"
).split()


class Variant(NamedTuple):
    """What sets one zygote's sandboxes apart from another's."""

    shared: bool
    hidden: bool  # they may read the hidden data


VARIANTS = [Variant(*flags) for flags in itertools.product([False, True], repeat=2)]


def plan_for(
    variant: Variant,
    assignment: Assignment,
    files: SuiteFiles,
    machine: Machine,
    workspace: Workspace,
    private: list[Path],
) -> Plan:
    shared, limits = variant.shared, assignment.settings.limits
    settings, top = assignment.settings, workspace.scratch
    names = [*settings.packages, *(_suite_packages(files) if shared else ())]
    packages = readable.installed_packages(names)
    tools = readable.modules_alone(PYTEST_MODULES)
    system = readable.standard_library(private) if machine.forks else None
    data = files.data_for(hidden=variant.hidden).values()
    read = [*(system.trees if system else ()), *packages.trees, *tools.trees, *data]
    folders = dict.fromkeys(
        [
            top,
            *(
                top / PurePosixPath(f).parent
                for f in settings.all_files
                if f in settings.files or f[-3:] == ".py"
            ),
        ]
    )
    preload = [seeding.__name__, sleeping.__name__, by_path.__name__, *settings.packages]
    preload += ["matplotlib.pyplot"] if "matplotlib" in packages.folders else []  # to list fonts
    preload += ["secrets", "numpy.random"] if "numpy" in packages.folders else []
    preload += ["grader.judge.runner.shared:warm_up"] if shared else []
    return Plan(
        layers=list(machine.layers),
        root=str(workspace.root),
        code=str(workspace.code),
        scratch=str(workspace.scratch),
        import_path=list(map(str, folders)),
        provided=list(files.provided),
        modules=files.modules,
        packages=packages.folders,
        tools=tools.folders,
        preload=preload if machine.forks else [],
        read=list(map(str, [*read, *([workspace.suite] if shared else [])])),
        list_only=list(map(str, [*(system.listed if system else ()), *packages.listed])),
        memory_mb=limits.memory_mb,
        scratch_mb=limits.scratch_mb,
        processor_seconds=int(limits.submission_seconds) + 1,
    )


def _suite_packages(files: SuiteFiles) -> set[str]:
    """Any suite may come to run in a sandbox, if only for a second opinion."""
    used = {*files.packages_of(files.suites), *files.tools_of(files.suites)}
    return {*SHARED_PACKAGES, *used, *(_flake8_plugins() if "flake8" in used else ())}


def _flake8_plugins() -> set[str]:
    """Without one, flake8 would pass in silence what that checks."""
    from importlib.metadata import entry_points

    groups = (entry_points(group=f"flake8.{kind}") for kind in ("extension", "report"))
    return {entry.module.partition(".")[0] for group in groups for entry in group}
