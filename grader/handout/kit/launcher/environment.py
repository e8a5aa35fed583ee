"""The kit's `.venv`: make it, install the packages, and let it find the engine."""

import shutil
import sys
import tempfile
from pathlib import Path

from grader.errors import InputError
from grader.handout.kit.launcher.processes import run_logged

REQUIREMENTS = ".grader/requirements.txt"
# For a Python that the pinned versions were never built for, in the order in which they are tried.
COMPILED_UNPINNED = ".grader/requirements-compiled-unpinned.txt"
ALL_UNPINNED = ".grader/requirements-unpinned.txt"

VENV_PARTS = ("bin", "Scripts", "lib", "Lib", "include", "Include")
IS_SOUND = "import pip, sys; sys.exit(sys.version_info < (3, 10) or sys.prefix == sys.base_prefix)"
HAS_PACKAGES = "import click, jinja2, msgspec, psutil, pycodestyle, pytest, grader.cli"
# A module and not a .pth file: iCloud marks those as hidden, and Python then skips them.
ENGINE_LINK = '''\
"""Stands for the grader in this kit, wherever the kit is moved."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

engine = os.path.join(os.path.dirname(sys.prefix), ".grader", "engine")
spec = PathFinder.find_spec("grader", [engine])
if spec is None:
    raise ModuleNotFoundError("This environment is no longer in its kit.", name="grader")
sys.modules["grader"] = module_from_spec(spec)
spec.loader.exec_module(sys.modules["grader"])
if __name__ == "__main__":
    import runpy

    runpy.run_module("grader", run_name="__main__", alter_sys=True)
'''
WRITE_LINK = (
    "import pathlib, sys, sysconfig; "
    "pathlib.Path(sysconfig.get_path('purelib'), 'grader.py').write_text(sys.argv[1])"
)


class Environment:
    def __init__(self, kit: Path) -> None:
        self.kit = kit
        self._folder = kit / ".venv"
        is_windows = sys.platform == "win32"
        self.python = self._folder / ("Scripts/python.exe" if is_windows else "bin/python")
        self._ready = self._folder / "selftest-ready.txt"  # written once all else is done
        self._log = kit / ".grader" / "setup.log"

    def is_ready(self) -> bool:
        is_made = self.python.exists() and self._ready.is_file()
        return is_made and self._ready.read_bytes() == (self.kit / REQUIREMENTS).read_bytes()

    def starts(self) -> bool:
        return self._succeeds(self.python, "-c", "import msgspec, grader")

    def set_up(self) -> None:
        print("Setting up. This happens once, and may take a minute.", flush=True)
        self._log.write_bytes(b"")
        self._ready.unlink(missing_ok=True)
        if not self._succeeds(self.python, "-c", IS_SOUND):
            self._make()
        self._install()
        is_linked = self._succeeds(self.python, "-c", WRITE_LINK, ENGINE_LINK)
        if not (is_linked and self._succeeds(self.python, "-c", HAS_PACKAGES)):
            raise self._fault(f"{self._folder} is damaged. Delete that folder and run this again.")
        self._ready.write_bytes((self.kit / REQUIREMENTS).read_bytes())

    def _make(self) -> None:
        for part in VENV_PARTS:  # only these, in case something of the student's was saved there
            shutil.rmtree(self._folder / part, ignore_errors=True)
        python = _base_python()
        if not self._succeeds(python, "-c", "import venv, ensurepip"):
            raise InputError(
                "This Python lacks its venv module. On Debian or Ubuntu, run: sudo apt install "
                "python3-venv\nElsewhere, install Python from python.org. Then run this again."
            )
        if not self._succeeds(python, "-m", "venv", self._folder):
            raise self._fault(f"{self._folder} could not be made. Delete it and run this again.")

    def _install(self) -> None:
        # Few laptops have a compiler, so a pinned version is never built from source.
        if self._pip("install", "--only-binary", ":all:", "-r", self.kit / REQUIREMENTS):
            return
        if not self._can_download():
            raise self._fault(
                "The packages could not be downloaded. Connect to the internet and run this "
                "again; only the first run needs it."
            )
        print("Some packages have no build for this Python. Trying other versions.", flush=True)
        for name in (COMPILED_UNPINNED, ALL_UNPINNED):
            if self._pip("install", "--prefer-binary", "-r", self.kit / name):
                return
        said = self._log.read_bytes().decode("ascii", "ignore").strip().splitlines()
        raise InputError(
            "\n".join(said[-5:]) + "\nThe packages could not be installed. Run this again, and "
            f"if it still fails, show your instructor {self._log}"
        )

    def _can_download(self) -> bool:
        """Ask pip, which knows the proxy and the mirror, for a package that suits every Python."""
        with tempfile.TemporaryDirectory() as folder:
            return self._pip("download", "--no-deps", "--dest", folder, "pytest")

    def _pip(self, *arguments: str | Path) -> bool:
        options = ["--disable-pip-version-check", "--no-input", "--retries", "2"]
        return self._succeeds(self.python, "-m", "pip", *arguments, *options)

    def _succeeds(self, python: Path, *arguments: str | Path) -> bool:
        try:
            return not run_logged([str(python), "-I", *map(str, arguments)], self._log)
        except OSError:
            return False

    def _fault(self, message: str) -> InputError:
        return InputError(f"{message} Details: {self._log}")


def _base_python() -> Path:
    python = Path(getattr(sys, "_base_executable", sys.executable))
    # IDLE runs on pythonw.exe, which has no console to share with the processes that it starts.
    with_console = python.with_name(python.name.lower().replace("pythonw", "python"))
    return with_console if sys.platform == "win32" and with_console.exists() else python
