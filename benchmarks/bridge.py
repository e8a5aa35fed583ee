"""The processor time of suites that lean on the bridge, against plain pytest's.

python benchmarks/bridge.py [CASE ...]   (Linux only)
"""

import functools
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from environments import python_of
from measuring import cost_of
from peers import environment

TARGET = 8
ROUNDS = 3
CLASS_SIZE = 3
SETTINGS = """title = "Bridge"
files = ["work.py"]
[[criteria]]
id = "tests"
points = 1
suite = "suites/work_test.py"
timeout = 1
"""


class Case(NamedTuple):
    test: str
    work: str
    has_target: bool = False


def graph_of(edges: str, *, has_target: bool = False) -> Case:
    return Case(
        f"graph = {{n: {edges} for n in range(10_000)}}\n"
        "for n in range(1000): assert work.degree(graph, n) == 2",
        "def degree(graph, n): return len(graph[n])",
        has_target,
    )


def changing(start: str, change: str, check: str) -> Case:
    return Case(
        f"data = {start}\nfor n in range(10_000): work.change(data, n)\nassert {check}",
        f"import heapq\ndef change(data, n): {change}",
    )


CASES = {
    "one call": Case("assert work.same(1) == 1", "def same(n): return n"),
    "graph": graph_of("[n + 1, n + 7]", has_target=True),
    "dictionary": changing("{}", "data[n] = n", "len(data) == 10_000")._replace(has_target=True),
    "cached answers": Case(
        "assert [work.row(n) for n in range(5000)][-1] == [4999]",
        "import functools\n@functools.cache\ndef row(n): return [n]",
        has_target=True,
    ),
    "graph of dicts": graph_of("{n + 1: 1.5, n + 7: 2.5}"),
    "graph of sets": graph_of("{n + 1, n + 7}"),
    "counts": changing(
        "{str(n): 0 for n in range(10_000)}", "data[str(n)] += 1", "all(data.values())"
    ),
    "grid": changing(
        "[[0] * 300 for _ in range(300)]",
        "data[n % 300][n // 300] = 1",
        "sum(map(sum, data)) == 10_000",
    ),
    "append": changing("[]", "data.append(n)", "data == list(range(10_000))"),
    "pop front": changing("list(range(10_000))", "data.pop(0)", "data == []"),
    "deque": changing("collections.deque(range(10_000))", "data.popleft()", "not data"),
    "heap": changing("[]", "heapq.heappush(data, n * 7919 % 10_007)", "data[0] == 0"),
    "set": changing("set()", "data.add(n * 7919)", "len(data) == 10_000"),
    "methods": Case(
        "graph = {n: [n + 1, n + 7] for n in range(10_000)}\nheld = work.Graph(graph)\n"
        "for n in range(1000): held.link(n, 0)\nassert graph[999] == [1000, 1006, 0]",
        "class Graph:\n    def __init__(self, edges): self.edges = edges\n"
        "    def link(self, start, end): self.edges[start].append(end)",
    ),
    "suite changes": Case(
        "graph = {n: [n + 1] for n in range(10_000)}\n"
        "for n in range(1000): graph[n].append(0); assert work.degree(graph, n) == 2",
        "def degree(graph, n): return len(graph[n])",
    ),
    "tiny calls": Case(
        "for n in range(100_000): assert work.after(n) == n + 1", "def after(n): return n + 1"
    ),
    "callbacks": Case(
        "assert work.total(lambda n: 1, 100_000) == 100_000",
        "def total(f, count): return sum(map(f, range(count)))",
    ),
}


def seconds(program: str, arguments: list[object], root: Path) -> float:
    """The least processor time of a few runs."""

    def run(number: int) -> None:
        words = (str(one).format(round=number) for one in arguments)
        variables = environment(root / "assignment", root / "one/s0")
        command = [python_of(program), "-m", program, *words]
        subprocess.run(command, cwd=root, env=variables, capture_output=True, check=True)

    return min(cost_of(functools.partial(run, number)).processor for number in range(ROUNDS))


def grading_seconds(root: Path, source: str) -> float:
    output = f"{source}-{{round}}"
    taken = seconds(
        "grader", ["grade", "assignment", source, "--afresh", "-j", 1, "-o", output], root
    )
    results = json.loads((root / f"{source}-0/results.json").read_text("utf-8"))["submissions"]
    return taken if all(result["score"] == 1 for result in results) else float("inf")


def lay_out(case: Case, root: Path) -> None:
    body = "".join(f"    {line}\n" for line in case.test.split("\n"))
    files = {
        "assignment/assignment.toml": SETTINGS,
        "assignment/suites/work_test.py": f"import collections, work\ndef test_it():\n{body}",
        "assignment/solution/work.py": case.work,
        "one/s0/work.py": f"{case.work}\n# 0\n",
        **{f"class/s{n}/work.py": f"{case.work}\n# {n}\n" for n in range(CLASS_SIZE)},
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def main() -> int:
    missed = 0
    for program in ("grader", "pytest"):
        python_of(program)
    columns = ["Case", "pytest", "One student", "With the solution", "Each extra student"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for name in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            lay_out(CASES[name], root)
            plain = seconds("pytest", ["-p", "no:cacheprovider", "assignment/suites"], root)
            with_solution = grading_seconds(root, "one")
            shutil.rmtree(root / "assignment/solution")
            one = grading_seconds(root, "one")
            extra = (grading_seconds(root, "class") - one) / (CLASS_SIZE - 1)
        cells = [
            f"{taken:.2f} s, {taken / plain:.1f} times" for taken in (one, with_solution, extra)
        ]
        print(f"| {name} | {plain:.2f} s | {' | '.join(cells)} |", flush=True)
        missed += one == float("inf") or (CASES[name].has_target and one > TARGET * plain)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
