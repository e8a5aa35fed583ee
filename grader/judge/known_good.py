"""A built-in submission that must work, to tell a broken sandbox from a student's failure."""

from grader.errors import GraderError
from grader.judge.sandboxes import SandboxFactory
from grader.results import Problem
from grader.sandbox.clock import clock

MODULE = "grader_known_good"
SOURCE = b"""import colorsys
with open("grader_known_good.txt", "w+") as file:
    file.write(str(colorsys.rgb_to_hsv(0, 0, 0)))
"""
SECONDS = 10


def require_working_sandbox(sandboxes: SandboxFactory) -> None:
    with (
        sandboxes.staging({f"{MODULE}.py": SOURCE}),
        sandboxes.started(SECONDS, clock.now() + SECONDS) as bridge,
    ):
        problem = bridge.attempt("load", MODULE, "once")
    if isinstance(problem, Problem):
        raise GraderError(
            "The sandbox does not work on this machine, or `limits` leave it no room. A "
            f'built-in, correct submission was told: "{problem.message}" Run `grader doctor`.'
        )
