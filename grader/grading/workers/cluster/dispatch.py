"""Send submissions to a Dask cluster, a few at a time, and yield the results as they come."""

import asyncio
import contextlib
import logging
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from distributed import Client, wait
from msgspec.structs import replace

from grader.errors import GO_ON, GraderError, InputError
from grader.grading.workers.cluster.remote import DaskPlugin, check_solution_there, judge_there
from grader.grading.workers.cluster.suitability import describe_worker, reason_to_refuse
from grader.grading.workers.messages import EarlierRuns, Judged, Setup, grader_error
from grader.grading.workers.pool import OnSolution
from grader.intake import take_in
from grader.judge.criteria import packages_of_checks
from grader.results import SolutionCheck
from grader.submission import Entry

CONNECT_SECONDS = 4
POLL_SECONDS = 2  # between checks of who has joined or left
MOST_SECONDS_WITHOUT_WORKERS = 60
QUEUED_A_THREAD = 3


def judge_on_cluster(
    entries: Sequence[Entry],
    setup: Setup,
    *,
    address: str,
    source: Path,
    unconfined: bool,
    warn: Callable[[str], None],
    on_solution: OnSolution = lambda check: None,
    earlier: EarlierRuns = lambda id: b"",
) -> Generator[Judged, None, None]:
    for logger in ("distributed", "distributed.client"):  # they log tracebacks as they retry
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    with connect(address) as client:
        linters = packages_of_checks(setup.assignment.settings)
        workers = UsableWorkers(
            client,
            lambda shown: reason_to_refuse(
                shown, setup.machine, unconfined=unconfined, linters=linters
            ),
            warn,
            linters,
        )
        try:
            workers.refresh()
            if workers.refused and not workers.accepted:
                raise InputError(f"Every worker at {address} was refused, for the reasons above.")
            name = f"grader-{uuid.uuid4()}"
            client.register_plugin(DaskPlugin(setup, source), name=name)
            try:
                check = setup.solution or check_solution(client, name, workers)
                on_solution(check)
                setup = replace(setup, solution=check)
                yield from share_out(client, name, workers, deque(entries), setup, earlier)
            finally:
                with contextlib.suppress(Exception):  # the scheduler may be what failed
                    client.unregister_worker_plugin(name)
        except Exception as error:
            # Dask has many errors for this, and not all of them are of a class of their own.
            if isinstance(error, OSError | CancelledError) or client.status != "running":
                raise GraderError(f"The scheduler at {address} was lost. {GO_ON}") from None
            raise


def connect(address: str) -> Any:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
            "printed, such as tcp://HOST:8786."
        ) from None


class UsableWorkers:
    """The workers that may be given student code, with their numbers of threads."""

    def __init__(
        self,
        client: Any,
        reason_to_refuse: Callable[[object], str],
        warn: Callable[[str], None],
        linters: Sequence[str] = (),
    ) -> None:
        self._linters = linters
        self._client, self._reason_to_refuse, self._warn = client, reason_to_refuse, warn
        self.accepted: dict[str, int] = {}
        self.refused: set[str] = set()
        self.refreshed = self._last_usable = time.monotonic()

    def refresh(self) -> None:
        present = self._client.nthreads()
        newcomers = [one for one in present if one not in self.accepted and one not in self.refused]
        shown = (
            self._client.run(describe_worker, self._linters, workers=newcomers, on_error="return")
            if newcomers
            else {}
        )
        for worker, answer in shown.items():
            if reason := self._reason_to_refuse(answer):
                self.refused.add(worker)
                self._warn(f"The worker {worker} is refused: {reason}.")
        self.accepted = {
            one: threads for one, threads in present.items() if one not in self.refused
        }
        self.refreshed = time.monotonic()
        if self.accepted:
            self._last_usable = self.refreshed
        elif self.refreshed - self._last_usable > MOST_SECONDS_WITHOUT_WORKERS:
            waited = f"{MOST_SECONDS_WITHOUT_WORKERS} s"
            raise GraderError(f"The cluster has had no usable worker for {waited}. {GO_ON}")


def check_solution(client: Any, plugin_name: str, workers: UsableWorkers) -> SolutionCheck:
    """On a worker, since it is there that the solution must find what it needs."""
    while True:
        if not (allowed := set(workers.accepted)):
            time.sleep(POLL_SECONDS)
            workers.refresh()
            continue
        future = client.submit(check_solution_there, plugin_name, workers=allowed, pure=False)
        while not allowed.isdisjoint(workers.accepted):
            with contextlib.suppress(TimeoutError, asyncio.TimeoutError):
                check: SolutionCheck = future.result(POLL_SECONDS)
                return check
            workers.refresh()
        future.cancel()


def share_out(
    client: Any,
    plugin_name: str,
    workers: UsableWorkers,
    pending: deque[Entry],
    setup: Setup,
    earlier: EarlierRuns,
) -> Generator[Judged, None, None]:
    running: dict[Any, tuple[Entry, set[str]]] = {}
    while pending or running:
        if time.monotonic() - workers.refreshed > POLL_SECONDS:
            workers.refresh()
            for future, (entry, allowed) in list(running.items()):
                if allowed.isdisjoint(workers.accepted) and not future.done():  # they have all gone
                    future.cancel()
                    pending.append(entry)
                    del running[future]
        while pending and len(running) < QUEUED_A_THREAD * sum(workers.accepted.values()):
            entry, allowed = pending.popleft(), set(workers.accepted)
            order = take_in(entry, setup.assignment), setup.solution, earlier(entry.id)
            future = client.submit(judge_there, plugin_name, *order, workers=allowed, pure=False)
            running[future] = entry, allowed
        if not running:
            time.sleep(POLL_SECONDS)
            continue
        with contextlib.suppress(TimeoutError, asyncio.TimeoutError):
            with client.as_current():
                done = wait(list(running), POLL_SECONDS, return_when="FIRST_COMPLETED").done
            for future in done:
                yield result_of(future, running.pop(future)[0], setup)


def result_of(future: Any, entry: Entry, setup: Setup) -> Judged:
    try:
        judged: Judged = future.result()
    except CancelledError:  # as all are, when the scheduler is lost
        raise
    except Exception as error:
        failure = f"The cluster could not judge this submission ({type(error).__name__})."
        return Judged(grader_error(entry.id, setup, failure), "")
    return judged
