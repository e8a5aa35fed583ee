"""A test process that stops once its suite is collected, and is forked for each student.

What was collected with one student's code serves another only if nothing of theirs went into it.
So the suite must have done no more than fetch functions and classes by name, and must have touched
no file of the student's or of the working folder. Each student's sandbox is then sent the same
requests. Unless it gives the very same replies, the suite is collected for them as usual.
"""

import ast
import gc
import marshal
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Collection
from dataclasses import replace
from typing import IO, NamedTuple, NoReturn

import msgspec

from grader.bridge.trusted import guards
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.message_log import Log
from grader.errors import GraderError
from grader.judge.criteria.suite.batch import Batch, BatchRunner
from grader.judge.criteria.suite.collection_watch import CollectionWatch
from grader.judge.criteria.suite.task import Task
from grader.judge.forking import open_descriptors
from grader.judge.runner.outcomes import Collected
from grader.probes.seeding import SHARED
from grader.sandbox.clock import clock
from grader.sandbox.watched import Sandbox
from grader.text.json import to_json


class Order(NamedTuple):
    """All that differs between the tasks that one template serves."""

    now: float
    deadline: float
    staged: dict[str, bytes]
    texts: dict[str, str]
    wanted: set[str]
    finished: set[int]


class Template:
    """The judge's end."""

    def __init__(self, task: Task) -> None:
        (their_orders, orders), (answers, their_answers) = os.pipe(), os.pipe()
        judge, now = os.getpid(), clock.now()
        self._pid = os.fork()
        if self._pid == 0:
            gc.freeze()
            clock.set(now)
            _serve(task, os.fdopen(their_orders, "rb"), os.fdopen(their_answers, "wb"), judge)
        os.close(their_orders)
        os.close(their_answers)
        self._orders, self._answers = os.fdopen(orders, "wb"), os.fdopen(answers, "rb")
        collected = self._receive()
        self.tests = collected.tests if collected else []  # none: it cannot serve others
        clock.set(now)

    def run(self, task: Task, finished: Collection[int]) -> Batch | None:
        """None if this student's code loads in another way. No time is then charged."""
        sandboxes, wanted = task.sandboxes, {test.id for test in self.tests if task.wanted(test)}
        sandboxes.lay_out_working_folder()
        work = dict(sandboxes.staged), task.sources.texts
        order = Order(clock.now(), task.deadline, *work, wanted, set(finished))
        _send(self._orders, tuple(order))
        batch = self._receive()
        if batch is None:
            clock.set(order.now)
        else:
            batch.tests = self.tests[:]
        return batch

    def _receive(self) -> Batch | None:
        try:
            now, data = marshal.load(self._answers)
        except EOFError:  # as where any other test process dies: the submission is tried again
            os._exit(1)
        clock.set(now)
        return msgspec.json.decode(data, type=Batch | None)

    def close(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        self._orders.close()
        self._answers.close()


class _TemplateRunner(BatchRunner):
    def __init__(self, task: Task, orders: IO[bytes], answers: IO[bytes]) -> None:
        super().__init__(task, [], ())
        self._orders, self._answers = orders, answers
        self._log, self._watch = Log(), CollectionWatch(task)
        self._descriptors = open_descriptors()
        self.has_student = False
        self._watch.start()

    def _connect(self) -> Bridge:
        return self._task.sandboxes.connect(log=self._log)

    def collected(self, tests: list[Collected]) -> list[int]:
        self._watch.stop()
        is_for_all = self._holds_nothing_of_theirs()
        with guards.unguarded():
            self._bridge.close()
            if not (is_for_all and self._can_be_forked()):
                self._decline()
            _answer(self._answers, Batch(tests))
            self._take_on(self._fork_for_each_order())
        self._tests = tests
        return super().collected(tests)

    def _holds_nothing_of_theirs(self) -> bool:
        bridge, activity = self._bridge, self._bridge.activity
        has_seen = activity.observed or str(activity.transcript) or self._watch.saw_something
        is_patched = bridge.wire.patches.originals
        return self._log.is_whole and not (has_seen or is_patched or bridge.ending)

    def _can_be_forked(self) -> bool:
        has_same_files = self._descriptors and self._descriptors == open_descriptors()
        return bool(has_same_files) and threading.active_count() == 1

    def _fork_for_each_order(self) -> Order:
        """Returns only in the forks."""
        from grader.sandbox.linux import die_with_parent

        template, numbers = os.getpid(), SHARED.getstate()
        gc.freeze()
        while True:
            order = Order(*marshal.load(self._orders))
            if (pid := os.fork()) == 0:
                die_with_parent(template)
                # Python seeds it anew in a fork. `random.setstate` would reach the sandbox.
                SHARED.setstate(numbers)
                return order
            if os.waitpid(pid, 0)[1] != 0:
                os._exit(1)

    def _take_on(self, order: Order) -> None:
        clock.set(order.now)
        task = replace(self._task, deadline=order.deadline, wanted=lambda t: t.id in order.wanted)
        self._task, self._finished = task, order.finished
        # In place, since what watches the tests has these already.
        sandboxes, sources = task.sandboxes, task.sources
        sandboxes.staged = order.staged
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                sources.take_over(
                    order.texts, {n: ast.parse(order.texts[n]) for n in sources.trees}
                )
        except RecursionError:  # this stack is deeper than the one on which they compiled
            self._decline()
        sandbox = Sandbox(sandboxes.launcher(), sandboxes.workspace, self._allowance_to_collect())
        if not self._bridge.move_to(sandbox, self._log):
            self._bridge.close()
            self._decline()
        self.has_student = True

    def _decline(self) -> NoReturn:
        _answer(self._answers, None)
        os._exit(0)


def _serve(task: Task, orders: IO[bytes], answers: IO[bytes], judge: int) -> NoReturn:
    from grader.sandbox.linux import die_with_parent

    try:
        die_with_parent(judge)
        runner = _TemplateRunner(task, orders, answers)
        try:
            batch = runner.run()
        except GraderError:  # an ordinary run will meet it too
            batch = None
        _answer(answers, batch if runner.has_student else None)
        os._exit(0)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def _answer(pipe: IO[bytes], batch: Batch | None) -> None:
    _send(pipe, (clock.now(), to_json(batch)))


def _send(pipe: IO[bytes], message: tuple[object, ...]) -> None:
    pipe.write(marshal.dumps(message))  # type: ignore[arg-type]
    pipe.flush()
