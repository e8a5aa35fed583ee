"""Run a student's program on given input, and collect which of its modules use which."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from grader.assignment import module_name
from grader.bridge.channel import Garbled
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import checked
from grader.judge.criteria.structure import StructureCriterion
from grader.judge.sandboxes import SandboxFactory
from grader.probes.module_uses import MOST_USES
from grader.results import Frame
from grader.sandbox.clock import clock
from grader.sandbox.plan import working_folder_paths


class ModuleUse(NamedTuple):
    by: str  # the module that acted
    at: Frame
    how: str  # "makes", "uses", "sets" or "holds"
    module: str
    cls: str
    name: str


@dataclass
class Observed:
    uses: list[ModuleUse] = field(default_factory=list)
    complete: bool = False  # every run ended well, so what was not seen did not happen


def watch_program(
    criterion: StructureCriterion,
    sandboxes: SandboxFactory,
    owners: Mapping[str, str],
    deadline: float,
) -> Observed:
    observed = Observed(complete=bool(criterion.program))
    for lines in criterion.inputs if criterion.program else ():
        in_time = clock.now() < deadline
        observed.complete &= in_time and _run(
            criterion, sandboxes, owners, deadline, lines, observed
        )
    return observed


def _run(
    criterion: StructureCriterion,
    sandboxes: SandboxFactory,
    owners: Mapping[str, str],
    deadline: float,
    lines: Sequence[object],
    observed: Observed,
) -> bool:
    keyboard = io.StringIO("".join(f"{line}\n" for line in lines))
    most = len(observed.uses) + MOST_USES
    ends_read = 0

    def on_use(*report: Any) -> None:
        path, line, function, *rest = checked(report, tuple[str, int, str, str, str, str, str])
        if path not in files or len(observed.uses) >= most:
            raise Garbled("use")
        at = Frame(files[path], line, function[:100])
        observed.uses.append(ModuleUse(owners[at.file], at, *(text[:100] for text in rest)))

    def on_read(*request: Any) -> str:
        nonlocal ends_read
        method, size = checked(request[:2], tuple[str, int])
        text = keyboard.readline(size) if method == "readline" else keyboard.read(size)
        ends_read += not text
        if ends_read > 1:  # it would ask for ever
            raise bridge.stop(endings.waiting_for_input([]))
        return text

    with sandboxes.started(criterion.timeout, deadline) as bridge:
        folders = working_folder_paths(bridge.plan)
        files = {str(Path(folder, file)): file for folder in folders for file in owners}
        bridge.handlers |= {"module_use": on_use, "read": on_read}
        paths = [(path, owners[file]) for path, file in files.items()]
        return bridge.attempt("run_watched", module_name(criterion.program), *paths) is True
