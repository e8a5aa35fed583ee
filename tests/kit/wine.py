"""Real Windows CPython, under Wine, in a folder of its own."""

import os
import subprocess
import sys

from packaging.requirements import Requirement

VERSION = "3.12"
WINDOWS = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}
PYTHON = {"python_version": VERSION, "python_full_version": f"{VERSION}.0"}


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, folder):
        self._folder = folder
        self.python, self.pythonw = folder / "python/python.exe", folder / "python/pythonw.exe"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # It would offer to download the first two. The third makes `stat` ten times as slow.
            "WINEDLLOVERRIDES": "mscoree,mshtml,mountmgr.sys=",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": on_windows(folder / "wheels"),
            "PIP_COMPILE": "0",  # most of those files are never loaded
        }

    def install(self, requirements):
        create = ["micromamba", "create", "-q", "-y", "-p", self.python.parent]
        channel = ["--platform", "win-64", "--override-channels", "-c", "conda-forge"]
        subprocess.run([*create, *channel, f"python={VERSION}", "pip"], check=True)
        crashes_wine_8 = self.python.parent / "DLLs/_wmi.pyd"
        crashes_wine_8.rename(crashes_wine_8.with_suffix(".aside"))
        # pip would judge the markers by this machine.
        needs = [Requirement(line) for line in requirements]
        there = [one for one in needs if not one.marker or one.marker.evaluate(WINDOWS | PYTHON)]
        download = [sys.executable, "-m", "pip", "download", "-q", "-d", self._folder / "wheels"]
        target = ["--platform", "win_amd64", "--python-version", VERSION, "--no-deps"]
        names = [f"{one.name}{one.specifier}" for one in there]
        subprocess.run([*download, *target, *names], check=True)
        (self._folder / "prefix").mkdir()
        # Started now, Wine's services stay up, and hold no pipe of a later command open.
        self._manage("wineserver", "-p120").check_returncode()
        self._manage("winecfg", "-v", "win10").check_returncode()

    def stop(self):
        """Ends the processes of this prefix, and no others."""
        self._manage("wineserver", "-k")

    def run(self, *command, cwd=None):
        # Pipes all round: Python cannot start on Wine 8's handle for a file.
        options = {"input": "", "capture_output": True, "encoding": "utf-8", "errors": "replace"}
        command = ["wine", *map(str, command)]
        return subprocess.run(command, env=self.environment, cwd=cwd, timeout=240, **options)

    def _manage(self, *command):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        return subprocess.run(command, env=self.environment, timeout=120, **quiet)
