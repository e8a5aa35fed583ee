"""What a student does with a kit."""

import json
import shutil

from harness import ROOT

EDITOR = ROOT / "tests/data/kit/editor.py"
FORWARD = "pa3/controller/forward_status_checker.py"
REVERSE = "pa3/controller/reverse_status_checker.py"


def solve(kit, name="littlejohns"):
    shutil.copytree(ROOT / "reference" / name / "solution", kit, dirs_exist_ok=True)


def said(done):
    return " ".join((done.stdout + done.stderr).split())


def writes_to(shell):
    """What `EDITOR` was given to show."""
    return [json.loads(line) for line in shell.read_text().splitlines()]
