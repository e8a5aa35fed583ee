"""Read a shell's command that runs one program, and at most says where its streams lead."""

import contextlib
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from grader.judge.runner.command_lines import Operator
from grader.testing.redirecting import locate

# The stream that each leads, and the mode of its file.
REDIRECTIONS = {
    "<": ("stdin", "rb"),
    **dict.fromkeys((">", "1>"), ("stdout", "wb")),
    **dict.fromkeys((">>", "1>>"), ("stdout", "ab")),
    "2>": ("stderr", "wb"),
    "2>>": ("stderr", "ab"),
}
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)


@dataclass
class ShellLine:
    words: list[str]
    folder: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    files: dict[str, tuple[str, str]] = field(default_factory=dict)  # by stream: a path and a mode
    typed: bytes | None = None  # what `echo` or `printf` pipes in
    merges_errors: bool = False

    @contextlib.contextmanager
    def applied(self, options: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """The options of `subprocess` that mean the same with no shell."""
        options = dict(options)
        if options.pop("capture_output", False):
            options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        folder = Path(os.fsdecode(options.get("cwd") or ""), self.folder)
        if self.folder:
            options["cwd"] = folder
        if self.variables:
            options["env"] = {**(options.get("env") or os.environ), **self.variables}
        if self.typed is not None or "stdin" in self.files:
            options |= {"input": self.typed, "stdin": None}
        if self.merges_errors:
            options["stderr"] = subprocess.STDOUT
        with contextlib.ExitStack() as opened:
            for stream, (path, mode) in self.files.items():
                found = locate(folder / path, "read" if mode == "rb" else "output")
                file = Path(os.devnull if path == "/dev/null" else found)
                options[stream] = opened.enter_context(file.open(mode))
            yield options


def read_line(tokens: list[str]) -> ShellLine | None:
    """`cd FOLDER && echo TEXT | NAME=VALUE PROGRAM < FILE > FILE 2>&1`, or any part of that."""
    line = ShellLine([])
    match _split(tokens, "&&"):
        case [["cd", folder], tokens] if not isinstance(folder, Operator):
            line.folder = folder
    match _split(tokens, "|"):
        case [source, tokens] if not _read_source(source, line):
            return None
    left = iter(tokens)
    for token in left:
        if not isinstance(token, Operator):
            if not line.words and (assigned := ASSIGNMENT.fullmatch(token)):
                line.variables[assigned[1]] = assigned[2]
            else:
                line.words.append(token)
        elif token == "2>&1":
            line.merges_errors = True
        else:
            path = next(left, Operator())
            if token not in REDIRECTIONS or isinstance(path, Operator):
                return None
            stream, mode = REDIRECTIONS[token]
            if line.merges_errors and stream != "stdin":  # the errors would stay behind
                return None
            line.files[stream] = path, mode
    return line


def _split(tokens: list[str], operator: str) -> list[list[str]]:
    cuts = [n for n, token in enumerate(tokens) if type(token) is Operator and token == operator]
    return [tokens[start + 1 : end] for start, end in pairwise([-1, *cuts, len(tokens)])]


def _read_source(words: list[str], line: ShellLine) -> bool:
    if any(isinstance(word, Operator) for word in words):
        return False
    match words:
        case ["cat", path] if not path.startswith("-"):
            line.files["stdin"] = path, "rb"
            return True
        case ["echo", "-n", *parts]:
            text = " ".join(parts)
        case ["echo", *parts] if parts[:1] not in (["-e"], ["-E"], ["-ne"], ["-en"]):
            text = " ".join(parts) + "\n"  # shells differ on those options
        case ["printf", text] if "%" not in text:
            pass
        case ["printf", "%s\\n", *parts] if "\\" not in "".join(parts):
            text = "\n".join(parts) + "\n"
        case _:
            return False
    if not set(re.findall(r"\\(.)", text)) <= ESCAPES.keys():
        return False
    line.typed = os.fsencode(re.sub(r"\\(.)", lambda escape: ESCAPES[escape[1]], text))
    return True
