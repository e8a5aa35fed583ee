"""What `selftest.py watch` shows: one game, played by the student's own program and board."""

from collections.abc import Iterator
from pathlib import Path

from tour_case import Place, Position
from tour_picture import MOST_SQUARES, empty_board, spot_of

from grader.testing import (
    Event,
    Picture,
    Recording,
    Replay,
    ScriptRun,
    Step,
    fail,
    read_input,
    record_calls,
    replay_of,
    run_script,
    watchable,
)

USAGE = """Name a file of moves, as in: watch tour_3x4.txt
It holds what you would type, one number a line: the height, the width, then each row and column.
"""
# The grid calls these for every square, which would bury the game.
ROUTINE = {("square.py", "__init__"), ("square.py", "__str__")}
LAST_ANSWER = "This is the last that your game hears from its board."


@watchable(usage=USAGE)
def watch_a_game(file: str) -> Picture:
    name = Path(file).name
    numbers = _numbers(name, read_input(file))
    board = Position(*numbers[:2])
    recording = record_calls(lambda: run_script("knight_app.py", numbers, check=False), stop=True)
    replay = replay_of(recording, narrate=lambda recorded: _narrate(board, recorded))
    return Picture(replay.svg, "", f"{name}. {_outcome(recording)}", replay)


def _numbers(name: str, text: str) -> list[int]:
    numbers = []
    for count, line in enumerate(text.splitlines(), 1):
        if typed := line.partition("#")[0].strip():
            if not (typed.removeprefix("-").isdecimal() and len(typed) < 10):
                fail(f"{name}, line {count}, is not one whole number.", hint=USAGE, cause="files")
            numbers.append(int(typed))
    if len(numbers) < 2 or not all(1 <= side <= MOST_SQUARES for side in numbers[:2]):
        sides = f"a height and a width, each from 1 to {MOST_SQUARES}"
        fail(f"To be drawn, {name} must begin with {sides}.", hint=USAGE, cause="files")
    return numbers


def _narrate(board: Position, recording: Recording) -> Replay:
    steps = list(_steps(board, recording.events))
    crashed = not isinstance(recording.value, ScriptRun) or recording.value.error
    if steps and not crashed and not recording.cut_short:
        answers = [n for n, step in enumerate(steps) if step.result in ("True", "False")]
        at, why = answers[-1] if answers else -1, LAST_ANSWER
        if recording.value.wanted_more and (refusal := _first_refusal(recording.events)):
            told = refusal.step()
            same = (n for n in answers if steps[n].words == told.words)
            at = next((n for n in same if steps[n].depth == told.depth), at)
            why = "This is the first move that your board refuses. Is it right to?"
        steps[at] = steps[at].deciding(why)
    return Replay(tuple(steps), svg=empty_board(board))


def _first_refusal(events: list[Event]) -> Event | None:
    """Of a move that was typed, and not one that the board asked itself about."""
    files: dict[int, str] = {}
    for event in events:
        if event.kind == "call":
            files[event.depth] = event.file
        is_refusal = (event.function, event.result) == ("valid_destination", "False")
        if is_refusal and files.get(event.depth) != event.file:
            return event
    return None


def _steps(board: Position, events: list[Event]) -> Iterator[Step]:
    moves, unshown = 0, None
    for event in events:
        if unshown is not None:
            unshown = None if event.kind == "return" and event.depth < unshown else unshown
        elif event.kind == "call" and _is_routine(event):
            unshown = event.depth
        elif event.function == "<module>":
            words = f"{event.file} {'starts' if event.kind == 'call' else 'ends'}"
            yield event._replace(function="program").step(words if event.kind != "loop" else "")
        else:
            is_new = event.function == "__init__" and event.file == "game_board.py"
            place = (1, 1) if is_new else _square_in(event, board)
            lands = event.kind == "return" and (is_new or event.function == "move_knight")
            moves += lands
            event = event._replace(function="GameBoard") if is_new else event
            spot = spot_of(board, place) if place else None
            yield event.step(spot=spot, shades=lands, label=str(moves))


def _is_routine(call: Event) -> bool:
    is_an_import = call.function == "<module>" and call.depth > 1
    return is_an_import or (call.file, call.function) in ROUTINE


def _square_in(event: Event, board: Position) -> Place | None:
    if len(event.arguments) != 2 or not all(text.isdecimal() for text in event.arguments):
        return None
    place = int(event.arguments[0]), int(event.arguments[1])
    return place if board.holds(place) else None


def _outcome(recording: Recording) -> str:
    run = recording.value
    if recording.cut_short or not isinstance(run, ScriptRun):
        return "Your game was stopped, since it did not finish."
    if run.error:
        return f"Your game raised {type(run.error).__name__}: {str(run.error)[:200]}"
    if run.wanted_more:
        told = "The file ends while your game is still asking for a move."
        if refusal := _first_refusal(recording.events):
            return f"Your board refused the move to ({', '.join(refusal.arguments)}). {told}"
        return told
    last = "".join(run.output.strip().splitlines()[-1:]).strip()[:200]
    unread = " (it ended before the file did)" if run.unread else ""
    return f'The last line that your game printed is "{last}"{unread}'
