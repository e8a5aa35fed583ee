"""All that a sandbox is told before it starts. Student code can read it, so it holds no secret."""

from typing import TypedDict

LANDLOCK = "landlock"
JAIL = "jail"
SECCOMP = "seccomp"
RLIMITS = "rlimits"
TMPFS = "tmpfs"

UNPRIVILEGED_USER = 65534
MEGABYTE = 1 << 20
SUITE = "suite"  # in the workspace: the copy that a shared run uses
TEMPORARY = "pytest-tmp"  # in the working folder; pytest makes it, for tmp_path


class Plan(TypedDict):
    layers: list[str]
    root: str  # of the workspace
    code: str  # the read-only copy of the staged files
    scratch: str  # the working folder, from which they are imported
    import_path: list[str]
    provided: list[str]  # staged files that are not the student's
    modules: list[str]  # top-level names that win over the standard library's
    packages: dict[str, str]  # an importable name, and the folder that holds it
    tools: dict[str, str]  # likewise, for a student's own tests. Their objects never cross by name.
    preload: list[str]  # modules; with "module:function", that is then given this plan
    read: list[str]
    list_only: list[str]
    memory_mb: int
    scratch_mb: int
    processor_seconds: int


def working_folder_paths(plan: Plan) -> list[str]:
    """In a jail it has a second path, which is the one that resolving gives."""
    scratch = plan["scratch"]
    return [scratch, scratch.removeprefix(plan["root"])] if JAIL in plan["layers"] else [scratch]
