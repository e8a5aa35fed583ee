"""What a suite may import from the grader. All of it behaves the same under plain pytest."""

from grader.results import Picture, Replay, Step
from grader.testing.batching import may_batch
from grader.testing.boards import boards_folder
from grader.testing.failures import ask, fail, illustrate
from grader.testing.marker import for_marker
from grader.testing.recording import Event, Recording, record_calls, replay_of, replayable
from grader.testing.recursion import assert_recursive
from grader.testing.scripts import ScriptRun, run_script
from grader.testing.watching import read_input, watchable

__all__ = [
    "Event",
    "Picture",
    "Recording",
    "Replay",
    "ScriptRun",
    "Step",
    "ask",
    "assert_recursive",
    "boards_folder",
    "fail",
    "for_marker",
    "illustrate",
    "may_batch",
    "read_input",
    "record_calls",
    "replay_of",
    "replayable",
    "run_script",
    "watchable",
]
