"""The command line. Each command imports what it needs, since start-up time is felt."""

import gc
import sys

from grader.cli.utf8 import restart_in_utf8

JUDGING = ("check", "grade")
# Python's own 700 has it look for garbage hundreds of times while the modules load.
OBJECTS_A_COLLECTION = 50_000


def main() -> None:
    restart_in_utf8()
    gc.set_threshold(OBJECTS_A_COLLECTION)
    if sys.argv[1:2] and sys.argv[1] in JUDGING:
        from grader.grading.workers.starting import start_spare

        start_spare()
    from grader.cli.dispatch import run_command

    run_command()
