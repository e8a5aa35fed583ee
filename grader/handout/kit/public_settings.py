"""The kit's assignment.toml. It is written afresh, so that it holds none of the comments either."""

from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.assignment import Settings
from grader.handout.kit.public_files import PublicFiles
from grader.judge.criteria import kind_of
from grader.source.suite_files import SuiteFiles
from grader.text.toml import toml_value

HEADING = "# The self-test's rubric. Grading uses the instructor's copy, with its hidden checks.\n"


def with_scripts_declared(settings: Settings, files: SuiteFiles) -> Settings:
    """The import gate goes by all the suites, and must not change when some are taken away."""
    return replace(settings, gates=replace(settings.gates, scripts=tuple(sorted(files.scripts))))


def public_settings(public: PublicFiles, included: Collection[str], has_boards: bool) -> bytes:
    settings = with_scripts_declared(public.assignment.settings, public.files)
    data = [
        entry
        for entry in settings.data
        if any(PurePosixPath(name).is_relative_to(entry) for name in included)
    ]
    settings = replace(
        settings,
        criteria=tuple(kind_of(one).public_part(one, public.files) for one in settings.criteria),
        data=tuple(data),
        boards=settings.boards if has_boards else "",
        deadline=None,  # a self-test takes no penalty, and Windows may not know the zone
    )
    table = msgspec.to_builtins(settings)
    del table["rubric_items"]  # they may give answers away
    criteria = "".join(f"\n[[criteria]]\n{_lines(one)}" for one in table.pop("criteria"))
    return f"{HEADING}{_lines(table)}{criteria}".encode()


def _lines(table: dict[str, Any]) -> str:
    return "".join(
        f"{key} = {toml_value(value)}\n" for key, value in table.items() if value is not None
    )
