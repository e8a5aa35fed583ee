"""Grade one class with runaways in three ways, and see that the scores never differ.

python benchmarks/steadiness.py [SIZE]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from classes import class_with_runaways


def grade(source: Path, output: Path, jobs: int, kill_at: int | None = None) -> str:
    """Run the grader, and describe its time and its supervisor's memory."""
    command = [sys.executable, "-m", "grader", "grade", "littlejohns", source, "-o", output]
    started, memory = time.monotonic(), []
    with subprocess.Popen([*command, f"-j{jobs}"], stdout=subprocess.DEVNULL) as process:
        supervisor = psutil.Process(process.pid)
        while process.poll() is None:
            done = len(list(output.glob("students/*.html")))
            if done and (resident := supervisor.memory_info().rss):
                memory.append(resident >> 20)
            if kill_at and done >= kill_at:
                process.kill()
            time.sleep(0.5)
    early = memory[len(memory) // 10]
    return f"{time.monotonic() - started:.0f} s, supervisor {early} MB early, {max(memory)} MB peak"


def main() -> int:
    size = int(sys.argv[1]) if sys.argv[1:] else 500
    wrong = 0
    with tempfile.TemporaryDirectory() as name:
        source = Path(name, "class")
        right = class_with_runaways(source, size)
        for label, jobs, kill_at in (
            ("-j 1", 1, None),
            ("-j 8", 8, None),
            ("resumed", 2, size // 2),
        ):
            output = Path(name, label)
            if kill_at:
                print(f"killed half-way: {grade(source, output, jobs, kill_at)}")
            figures = grade(source, output, jobs)
            results = json.loads((output / "results.json").read_text("utf-8"))["submissions"]
            agreeing = sum(right[result["id"]] == result["score"] for result in results)
            print(f"{label}: {agreeing} of {size} scores right; {figures}", flush=True)
            wrong += size - agreeing
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
