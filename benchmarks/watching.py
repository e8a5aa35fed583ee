"""Run the grader while watching its supervisor's memory."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil


def grade(
    assignment: Path, source: Path, output: Path, jobs: int, kill_at: int | None = None
) -> str:
    """Run the grader, and describe its time and its supervisor's memory."""
    command = [sys.executable, "-m", "grader", "grade", assignment, source, "-o", output]
    started, memory = time.monotonic(), []
    with subprocess.Popen([*command, f"-j{jobs}"], stdout=subprocess.DEVNULL) as process:
        supervisor = psutil.Process(process.pid)
        while process.poll() is None:
            done = len(os.listdir(pages)) if (pages := output / "students").exists() else 0  # noqa: PTH208
            if done and (resident := supervisor.memory_info().rss):
                memory.append(resident >> 20)
            if kill_at and done >= kill_at:
                process.kill()
            time.sleep(0.5)
    early = memory[len(memory) // 10]
    return f"{time.monotonic() - started:.0f} s, supervisor {early} MB early, {max(memory)} MB peak"
