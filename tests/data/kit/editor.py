"""Runs a file as IDLE and Thonny do: `editor.py SHELL FILE ARGUMENTS`.

What reaches the editor's shell is written to the file SHELL, as one JSON string for each write.
"""

import io
import json
import os
import runpy
import sys


class Shell(io.TextIOBase):
    def write(self, text):
        shell.write(json.dumps(text) + "\n")
        return len(text)

    def isatty(self):
        return True

    def fileno(self):
        return 1


shell = open(sys.argv[1], "w", buffering=1)
del sys.argv[:2]
sys.argv[0] = os.path.abspath(sys.argv[0])
sys.path[0] = os.path.dirname(sys.argv[0])
os.chdir(sys.path[0])
sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = Shell()
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
except BaseException as error:
    print(f"The editor shows {error!r}")
