"""A virtual environment for each program that is measured, holding nothing that it does not need.

pytest loads every plugin that is installed, so beside the test extras it would start three times
as slowly as it does for its users.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "build/benchmarks"
# The bundled suites import `grader.testing`, which needs msgspec.
REQUIREMENTS = {
    "grader": ["--editable", str(ROOT)],
    "pytest": ["pytest", "pycodestyle", "msgspec"],
    "gradescope-utils": ["gradescope-utils", "pycodestyle", "msgspec"],
}


def python_of(program: str) -> str:
    """Its environment is made on first use, and kept."""
    home = FOLDER / f"{program}-{sys.version_info[0]}.{sys.version_info[1]}"
    python, done = home / "bin/python", home / "installed"
    if not done.exists():
        venv.create(home, clear=True, symlinks=True, with_pip=True)
        install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*install, *REQUIREMENTS[program]], check=True)
        done.touch()
    return str(python)


def variables() -> dict[str, str]:
    """Without those that change how Python or pytest runs, so that all keep their bytecode."""
    return {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST"))}
