"""Build classes of distinct submissions for the benchmarks."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ASSIGNMENT = ROOT / "reference/littlejohns"
SMALL, MANY = ROOT / "benchmarks/small", ROOT / "benchmarks/many"
REVERSE = "pa3/controller/reverse_status_checker.py"

RUNAWAY = """import os
import sys


class ReverseStatusChecker:
    def __init__(self, board):
        self.board = board

    def check(self, tile):
        hoard = [os, sys]
        while hoard:
            {}
"""
RUNAWAY_STEPS = (
    "pass",
    "self.check(tile)",
    "hoard.append(bytearray(10 ** 7))",
    "print('x' * 1000)",
    "os._exit(0)",
)


def hand_in(folder: Path, number: int, *sources: Path) -> Path:
    """Lay the sources over each other, and mark the files so that no two students are alike."""
    student = folder / f"s{number:05}"
    for source in sources:
        shutil.copytree(
            source, student, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in student.rglob("*.py"):
        file.write_text(f"# Student {number}\n{file.read_text('utf-8')}", "utf-8")
    return student


def class_with_runaways(folder: Path, size: int) -> dict[str, int]:
    """Every tenth student is a runaway. Returns the right scores."""
    scores = {}
    for number in range(size):
        student = hand_in(folder, number, ASSIGNMENT / "solution")
        scores[student.name] = 100
        if number % 10 == 0:
            step = RUNAWAY_STEPS[number // 10 % len(RUNAWAY_STEPS)]
            (student / REVERSE).write_text(RUNAWAY.format(step), "utf-8")
            scores[student.name] = 60
    return scores
