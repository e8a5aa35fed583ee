"""Grade one class with runaways in three ways, and see that the scores never differ.

python benchmarks/steadiness.py [SIZE]
"""

import json
import sys
import tempfile
from pathlib import Path

from classes import ASSIGNMENT, class_with_runaways
from watching import grade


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
                print(f"killed half-way: {grade(ASSIGNMENT, source, output, jobs, kill_at)}")
            figures = grade(ASSIGNMENT, source, output, jobs)
            results = json.loads((output / "results.json").read_text("utf-8"))["submissions"]
            agreeing = sum(right[result["id"]] == result["score"] for result in results)
            print(f"{label}: {agreeing} of {size} scores right; {figures}", flush=True)
            wrong += size - agreeing
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
