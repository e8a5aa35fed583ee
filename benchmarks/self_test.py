"""Time `grader check` on a correct LittleJohns solution in its kit, start-up included.

python benchmarks/self_test.py [RUNS]
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET_SECONDS = 1
GRADER = [sys.executable, "-m", "grader"]
SOLUTION = Path(__file__).resolve().parents[1] / "reference/littlejohns/solution"


def seconds_to_check(kit: Path) -> float:
    started = time.perf_counter()
    subprocess.run([*GRADER, "check"], cwd=kit, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> int:
    runs = int(sys.argv[1]) if sys.argv[1:] else 15
    with tempfile.TemporaryDirectory() as name:
        kit = Path(name, "kit")
        subprocess.run([*GRADER, "kit", "littlejohns", "-o", kit], check=True, capture_output=True)
        shutil.copytree(SOLUTION, kit, dirs_exist_ok=True)
        first = seconds_to_check(kit)
        times = [seconds_to_check(kit) for _ in range(runs)]
    median = statistics.median(times)
    print(f"first run {first:.2f} s; then {runs} runs, {min(times):.2f} to {max(times):.2f} s")
    print(f"median {median:.2f} s, against a target of {TARGET_SECONDS} s")
    return int(median >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
