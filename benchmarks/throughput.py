"""Measure the grader beside its peers, on classes of distinct submissions. Linux only."""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import peers
from classes import ASSIGNMENT, MANY, SMALL, hand_in
from environments import REQUIREMENTS, python_of, variables
from measuring import in_turns, print_table

CORES = sorted(os.sched_getaffinity(0))
LINE_LENGTHS = itertools.count(100)


def grade(assignment: Path, source: Path, full_marks: int, *flags: str) -> None:
    output = source.with_suffix(".reports")
    command = [python_of("grader"), "-m", "grader", "grade", assignment, source, "-o", output]
    subprocess.run([*command, *flags], check=True, stdout=subprocess.DEVNULL, env=variables())
    results = json.loads((output / "results.json").read_text("utf-8"))["submissions"]
    if sum(result["score"] == result["max_score"] for result in results) != full_marks:
        sys.exit(f"The scores in {output} are not the right ones.")


def on_one_core(assignment: Path, source: Path, size: int) -> None:
    os.sched_setaffinity(0, CORES[:1])
    try:
        grade(assignment, source, size, "--afresh")
    finally:
        os.sched_setaffinity(0, CORES)


def with_other_style(original: Path, copy: Path, source: Path, size: int) -> None:
    settings, kind = (original / "assignment.toml").read_text("utf-8"), 'kind = "style"'
    changed = settings.replace(kind, f"{kind}\nmax_line_length = {next(LINE_LENGTHS)}")
    (copy / "assignment.toml").write_text(changed, "utf-8")
    grade(copy, source, size)


def measure(original: Path, folder: Path, size: int, rounds: int) -> None:
    right, mixed = folder / "right", folder / "mixed"
    assignment = shutil.copytree(original, folder / "reference" / original.name)
    shutil.copytree(ASSIGNMENT.parents[1] / "boards", folder / "boards")
    solution = assignment / "solution"
    wrong = sorted(path for path in (assignment / "wrong").iterdir() if path.is_dir())
    students = [hand_in(right, number, solution) for number in range(size)]
    for number in range(size):
        hand_in(mixed, number, solution, *[wrong[number // 2 % len(wrong)]] * (number % 2))
    jobs = len(CORES)
    works = {
        "grader": lambda: grade(assignment, right, size, "--afresh"),
        "grader, class unchanged": lambda: grade(assignment, right, size),
        "grader, style settings changed": lambda: with_other_style(
            original, assignment, right, size
        ),
        "pytest": lambda: peers.pytest_for_each(original, students, jobs),
        "gradescope-utils": lambda: peers.gradescope_for_each(original, students, jobs),
        "grader, half of the class wrong": lambda: grade(
            original, mixed, size - size // 2, "--afresh"
        ),
        "grader, on one core": lambda: on_one_core(assignment, right, size),
    }
    print_table(f"{original.name}, {size} submissions", in_turns(works, rounds))
    floor = peers.floor_seconds(original, students[0]) * size
    print(f"\nThe floor is {floor:.2f} s of processor time.", flush=True)


def measure_many(assignment: Path, folder: Path, size: int, rounds: int) -> None:
    source = folder / "right"
    students = [hand_in(source, number, assignment / "solution") for number in range(size)]
    works = {
        "pytest": lambda: peers.pytest_for_each(assignment, students, len(CORES)),
        "grader": lambda: grade(assignment, source, size, "--afresh"),
    }
    print_table(f"2,000 tests, {size} submissions", in_turns(works, rounds))


def main() -> None:
    ways = {SMALL: measure, ASSIGNMENT: measure, MANY: measure_many}
    by_name = {assignment.name: assignment for assignment in ways}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=by_name)
    options = parser.parse_args()
    for program in REQUIREMENTS:
        python_of(program)
    for assignment in [by_name[options.only]] if options.only else ways:
        with tempfile.TemporaryDirectory() as name:
            ways[assignment](assignment, Path(name), options.size, options.rounds)


if __name__ == "__main__":
    main()
