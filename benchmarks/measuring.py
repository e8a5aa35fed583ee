"""Elapsed and processor time, of work that is done in turns so that a drifting machine is fair."""

import contextlib
import ctypes
import os
import resource
import statistics
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    elapsed: float
    processor: float  # of every process that the work starts


def cost_of(work: Callable[[], object]) -> Cost:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that orphans count too
    used, started = children_seconds(), time.monotonic()
    work()
    elapsed = time.monotonic() - started
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return Cost(elapsed, children_seconds() - used)


def children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def in_turns(works: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, list[Cost]]:
    costs: dict[str, list[Cost]] = {label: [] for label in works}
    for _ in range(rounds):
        for label, work in works.items():
            costs[label].append(cost_of(work))
    return costs


def print_table(title: str, costs: Mapping[str, list[Cost]]) -> None:
    """Medians. Each ratio is to the first row, and is taken within a round."""
    print(f"\n| {title} | Elapsed | Ratio | Processor | Ratio |\n{'|---' * 5}|")
    first = next(iter(costs.values()))
    for label, rounds in costs.items():
        cells = [label]
        for part in range(len(Cost._fields)):
            ratios = [one[part] / base[part] for one, base in zip(rounds, first, strict=True)]
            spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            cells.append(f"{statistics.median(one[part] for one in rounds):.2f} s")
            cells.append("" if rounds is first else spread)
        print(f"| {' | '.join(cells)} |", flush=True)
