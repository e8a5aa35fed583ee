"""Time `grader check` on a correct LittleJohns solution in its kit, beside a pytest with no test.

python benchmarks/self_test.py [ROUNDS]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from classes import ASSIGNMENT
from environments import python_of, variables
from measuring import in_turns, print_table

NO_TESTS_RAN = 5


def run(program: str, folder: Path, *arguments: str, status: int = 0) -> None:
    command = [python_of(program), "-m", program, *arguments]
    done = subprocess.run(command, cwd=folder, env=variables(), capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(done.stdout + done.stderr)


def main(rounds: int = 15) -> None:
    with tempfile.TemporaryDirectory() as name:
        kit, empty = Path(name, "kit"), Path(name, "empty")
        run("grader", Path(name), "kit", "littlejohns", "-o", "kit")
        shutil.copytree(ASSIGNMENT / "solution", kit, dirs_exist_ok=True)
        empty.mkdir()
        (empty / "test_nothing.py").touch()
        works = {
            "pytest, on an empty test file": lambda: run("pytest", empty, status=NO_TESTS_RAN),
            "grader check": lambda: run("grader", kit, "check"),
        }
        in_turns(works, 1)  # Python writes its bytecode
        print_table("The self-test", in_turns(works, rounds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
