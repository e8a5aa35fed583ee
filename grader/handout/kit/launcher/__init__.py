"""What `selftest.py` does: set up the kit's environment, and run a command in it.

It runs on the student's own Python before anything is installed, so it may import no package.
"""

import os
import sys
from pathlib import Path

from grader.errors import InputError
from grader.handout.kit.launcher import screen
from grader.handout.kit.launcher.environment import Environment
from grader.handout.kit.launcher.processes import INTERRUPTED, run_shown

COMMANDS = ("check", "pack", "watch")
CANNOT_START = 2


def launch(kit: str, arguments: list[str]) -> None:
    screen.prepare()
    try:
        status = _run(Environment(Path(kit)), arguments)
    except InputError as error:
        status = _refuse(str(error))
    except OSError as error:
        status = _refuse(
            f"The kit cannot be set up here ({error}). Move it to a folder of your own."
        )
    except KeyboardInterrupt:
        status = INTERRUPTED
    if status and not screen.takes_exit_for_a_crash():
        sys.exit(status)


def _refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return CANNOT_START


def _run(environment: Environment, arguments: list[str]) -> int:
    command = [str(environment.python), "-I", "-X", "utf8", "-m", *_module_for(arguments)]
    folder = environment.kit if _pytest_would_miss_kit(environment.kit, arguments) else None
    if not environment.is_ready():
        environment.set_up()
    try:
        status = run_shown(command, folder)
    except OSError:
        status = CANNOT_START
    # The Python behind the environment may have been removed or upgraded since.
    if status not in (0, INTERRUPTED) and not environment.starts():
        environment.set_up()
        status = run_shown(command, folder)
    return status


def _module_for(arguments: list[str]) -> list[str]:
    first = arguments[0] if arguments else ""
    if first == "pytest":
        return arguments
    return ["grader", *([] if first in COMMANDS else ["check"]), *arguments]


def _pytest_would_miss_kit(kit: Path, arguments: list[str]) -> bool:
    """Outside the kit and given no path, pytest would search whatever folder it is in."""
    if arguments[:1] != ["pytest"] or Path.cwd().resolve().is_relative_to(kit):
        return False
    return not any(os.path.lexists(one.partition("::")[0]) for one in arguments[1:])
