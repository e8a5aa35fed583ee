"""Failures as plain text, worded as in the terminal."""

from grader.report.failures import ProblemGroup, heading
from grader.report.terminal.console import Console, Piece
from grader.report.terminal.problems import print_failure
from grader.text.wording import counted, shorten

WIDTH = 88
MOST_FAILURES = 5
LONGEST_OUTPUT = 30_000  # Gradescope cuts at 100,000 characters


class TextOutput(Console):
    """A console that keeps its lines."""

    def __init__(self) -> None:
        super().__init__()
        self.width = WIDTH
        self._lines: list[str] = []

    def line(self, *pieces: Piece, indent: int = 0) -> None:
        self._lines.append((" " * indent + "".join(self.safe(text) for text, _ in pieces)).rstrip())

    def failures(self, found: list[ProblemGroup], sources: dict[str, str]) -> None:
        for failure in found[:MOST_FAILURES]:
            self.line()
            self.say(heading(failure.problem))
            print_failure(self, failure, sources)
        if len(found) > MOST_FAILURES:
            self.line()
            self.say(f"[{counted(len(found) - MOST_FAILURES, 'more problem')}]")

    @property
    def text(self) -> str:
        return shorten("\n".join(self._lines).strip("\n"), LONGEST_OUTPUT)
