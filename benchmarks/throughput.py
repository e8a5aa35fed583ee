"""Measure the grader beside its peers, in one run, on classes of distinct submissions.

python benchmarks/throughput.py [SIZE]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import peers
from classes import ASSIGNMENT, hand_in

SMALL = Path(__file__).parent / "small"
CORES = sorted(os.sched_getaffinity(0))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.monotonic()
    work(*arguments)
    return time.monotonic() - started


def grade(assignment: Path, source: Path, full_marks: int, *flags: str) -> None:
    output = source.with_suffix(".reports")
    command = [sys.executable, "-m", "grader", "grade", assignment, source, "-o", output, *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    results = json.loads((output / "results.json").read_text("utf-8"))["submissions"]
    if sum(result["score"] == result["max_score"] for result in results) != full_marks:
        sys.exit(f"The scores in {output} are not the right ones.")


def on_one_core(assignment: Path, source: Path, size: int) -> None:
    os.sched_setaffinity(0, CORES[:1])
    try:
        grade(assignment, source, size, "--afresh")
    finally:
        os.sched_setaffinity(0, CORES)


def wrong_solutions(assignment: Path) -> list[Path]:
    return sorted(path for path in (assignment / "wrong").iterdir() if path.is_dir())


def measure(assignment: Path, folder: Path, size: int) -> None:
    right, mixed = folder / "right", folder / "mixed"
    solution, wrong = assignment / "solution", wrong_solutions(assignment)
    students = [hand_in(right, number, solution) for number in range(size)]
    for number in range(size):
        hand_in(mixed, number, solution, *[wrong[number // 2 % len(wrong)]] * (number % 2))

    ours = seconds(grade, assignment, right, size, "--afresh")
    print(f"\n{assignment.name}: {size} submissions, {len(CORES)} cores")

    def row(label: str, taken: float) -> None:
        print(f"  {label:<32}{taken:7.2f} s  {taken / ours:5.2f} x", flush=True)

    row("grader", ours)
    row("grader, class unchanged", seconds(grade, assignment, right, size))
    row("grader, half of the class wrong", seconds(grade, assignment, mixed, size - size // 2))
    row("grader, on one core", seconds(on_one_core, assignment, right, size))
    row("pytest + pycodestyle", seconds(peers.pytest_for_each, assignment, students, len(CORES)))
    gradescope = seconds(peers.gradescope_for_each, assignment, students, len(CORES))
    row("gradescope-utils + pycodestyle", gradescope)
    row("floor", peers.floor_seconds(assignment, students[0]) * size / len(CORES))


if __name__ == "__main__":
    for assignment in (SMALL, ASSIGNMENT):
        with tempfile.TemporaryDirectory() as name:
            measure(assignment, Path(name), int(sys.argv[1]) if sys.argv[1:] else 200)
