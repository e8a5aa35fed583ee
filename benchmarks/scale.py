"""See how time and the supervisor's memory grow with the class, on the small assignment.

python benchmarks/scale.py [SIZE ...]
"""

import os
import sys
import tempfile
from pathlib import Path

from classes import SMALL, hand_in
from watching import grade

if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (1000, 10_000)):
        with tempfile.TemporaryDirectory() as name:
            source = Path(name, "class")
            for number in range(size):
                hand_in(source, number, SMALL / "solution")
            figures = grade(SMALL, source, Path(name, "reports"), len(os.sched_getaffinity(0)))
            print(f"{size} submissions: {figures}", flush=True)
