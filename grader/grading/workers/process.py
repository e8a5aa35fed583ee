"""A worker process: it warms up once, then forks one judge after another.

A judge that dies takes its worker with it, and the supervisor starts another. Where there is no
fork, a worker judges one submission itself and ends.
"""

import contextlib
import gc
import os
import sys
import threading
import traceback
from importlib.util import find_spec
from typing import IO

import msgspec
from msgspec.structs import replace

from grader.bridge.trusted.objects import JudgeWire
from grader.errors import GraderError
from grader.grading.workers.messages import (
    CheckSolution,
    Judged,
    Order,
    Setup,
    WorkerSlot,
    grader_error,
    receive,
    send,
    unchecked,
)
from grader.intake import take_in
from grader.judge.criteria import kind_of
from grader.judge.criteria.suite.templates import templates
from grader.judge.reuse import Reuse
from grader.judge.rubric import judge
from grader.judge.runner.warming import warm_up_pytest, warm_up_suites
from grader.judge.sandboxes import SandboxFactory
from grader.judge.solution import check_solution
from grader.probes.seeding import replace_entropy
from grader.results import SolutionCheck, SubmissionResult
from grader.sandbox.plan import MEGABYTE
from grader.submission import Entry, Submission
from grader.text.json import to_json

# Answers are capped as they cross, but a suite may multiply one.
JUDGE_HEADROOM_BYTES = 4096 * MEGABYTE
ORDERS_A_JUDGE = 500
MOST_GROWTH_BYTES = 64 * MEGABYTE


def main() -> None:
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    try:
        setup, slot = receive(orders)
        sandboxes = set_up(setup, slot)
        if setup.machine.forks:
            fork_judges(setup, sandboxes, orders, answers, slot)
        else:
            judge_once(setup, sandboxes, orders, answers)
    except EOFError:
        pass
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
        os._exit(1)
    os._exit(0)


def set_up(setup: Setup, slot: WorkerSlot) -> SandboxFactory:
    if slot.core is not None:
        # A judge and its sandbox take turns, which is three times as quick on one core.
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, {slot.core})
    sandboxes = SandboxFactory(
        setup.assignment, setup.machine, slot.folder, setup.private, slot.load
    )
    sandboxes.enter_workspace()
    replace_entropy(with_numpy=find_spec("numpy") is not None)
    return sandboxes


def fork_judges(
    setup: Setup, sandboxes: SandboxFactory, orders: IO[bytes], answers: IO[bytes], slot: WorkerSlot
) -> None:
    from grader.sandbox.linux import die_with_parent

    die_with_parent(slot.supervisor)
    for criterion in setup.assignment.settings.criteria:
        kind_of(criterion).load_check()
    warm_up(setup, sandboxes)
    worker = os.getpid()
    gc.freeze()
    gc.enable()
    while True:
        order = receive(orders)
        sandboxes.start_needed_launchers()
        if (pid := os.fork()) == 0:
            die_with_parent(worker)
            limit_memory()
            with contextlib.closing(templates):
                judge_while_unmarked(order, setup, sandboxes, orders, answers)
            os._exit(0)
        if os.waitpid(pid, 0)[1] != 0:
            os._exit(1)


def judge_while_unmarked(
    order: Order | CheckSolution,
    setup: Setup,
    sandboxes: SandboxFactory,
    orders: IO[bytes],
    answers: IO[bytes],
) -> None:
    """A new judge costs as much as a small submission, so one goes on while work leaves no mark.

    Neither a suite nor student code ever runs in it.
    """
    most_bytes = peak_bytes() + MOST_GROWTH_BYTES
    for left in reversed(range(ORDERS_A_JUDGE)):
        answer = carry_out(order, setup, sandboxes)
        send(answers, answer)
        is_error = isinstance(answer, Judged) and answer.result.status == "grader_error"
        if not left or is_error or JudgeWire.has_met_objects or peak_bytes() > most_bytes:
            return
        sandboxes.forget_submission()
        order = receive(orders)


def peak_bytes() -> int:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def warm_up(setup: Setup, sandboxes: SandboxFactory) -> None:
    for criterion in setup.assignment.settings.criteria:
        kind_of(criterion).warm_up(criterion)
    if setup.expects_runs and sandboxes.files.suites:
        warm_up_pytest(sandboxes)
        warm_up_suites(sandboxes, public_only=setup.public_only)
    if setup.run and (setup.with_pages or setup.for_staff):
        from grader.report.html import student_page

        student_page.warm_up()


def limit_memory() -> None:
    import resource

    with contextlib.suppress(ValueError):  # a lower limit is in force
        resource.setrlimit(resource.RLIMIT_DATA, (JUDGE_HEADROOM_BYTES, JUDGE_HEADROOM_BYTES))


def judge_once(
    setup: Setup, sandboxes: SandboxFactory, orders: IO[bytes], answers: IO[bytes]
) -> None:
    import psutil

    def end_with_supervisor() -> None:
        orders.read()
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
        os._exit(1)

    gc.enable()
    order = receive(orders)
    threading.Thread(target=end_with_supervisor, daemon=True).start()
    send(answers, carry_out(order, setup, sandboxes))


def carry_out(
    order: Order | CheckSolution, setup: Setup, sandboxes: SandboxFactory
) -> Judged | SolutionCheck:
    if isinstance(order, Order):
        setup = replace(setup, solution=order.solution)
        return judge_entry(order.work, setup, sandboxes, order.earlier)
    try:
        check = check_solution(sandboxes, public_only=setup.public_only, settled=setup.settled)
    except GraderError as error:
        return unchecked(str(error))
    return msgspec.json.decode(to_json(check), type=SolutionCheck)


def judge_entry(
    entry: Entry | Submission, setup: Setup, sandboxes: SandboxFactory, earlier: bytes = b""
) -> Judged:
    reuse = Reuse(setup.keys, earlier) if setup.keys else None
    try:
        submission = take_in(entry, setup.assignment) if isinstance(entry, Entry) else entry
        result = judge(
            submission,
            sandboxes,
            public_only=setup.public_only,
            solution=setup.solution,
            second_opinions=setup.second_opinions,
            reuse=reuse,
        )
    except GraderError as error:
        result = grader_error(entry.id, setup, str(error))
    result = msgspec.json.decode(to_json(result), type=SubmissionResult)
    judged = rendered(result, setup)
    if reuse is None or result.status == "grader_error":  # its runs may be as wrong as its score
        return judged
    return replace(judged, runs=reuse.kept(), ran=reuse.ran, has_reused=reuse.has_reused)


def rendered(result: SubmissionResult, setup: Setup) -> Judged:
    if not (setup.run and (setup.with_pages or setup.for_staff)):
        return Judged(result, "")
    from grader.report.html.code_view import listing_of
    from grader.report.html.student_page import render_student

    listing = listing_of(result.sources) if setup.for_staff else {}
    if not setup.with_pages:
        return Judged(result, "", listing=listing)
    staff_page = ""
    if setup.for_staff and result.status == "graded":  # the supervisor may add to a grader error
        staff_page = render_student(setup.run, result, staff=True, listing=listing)
    return Judged(result, render_student(setup.run, result), "", staff_page, listing)
