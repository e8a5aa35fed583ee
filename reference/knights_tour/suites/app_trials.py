"""Plays games through a student's knight_app.py, and judges the boards shown and lines read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

import tour_stand_in
from public_games import GAMES
from tour_case import Game, Symbols
from tour_dialogue import dialogue, planned
from tour_endings import Played, endings_of, flaws, judge_endings
from tour_screen import boards_in, symbols_of
from tour_words import difference, why_invalid

from grader.testing import ScriptRun, fail, illustrate, run_script

SIZE_LINES = 2  # the height and the width
STAND_IN = Path(tour_stand_in.__file__).read_text("utf-8")
# Every step that a move script takes. Students get this file, so it holds no rule of its own.
SEEN_IN_SCRIPTS = {
    (to[0] - at[0], to[1] - at[1])
    for game in GAMES.values()
    for at, to in pairwise(game.positions[-1].path)
}
BOTH_AGAIN = (
    "Read both numbers, then ask `valid_destination`. If it says no, leave the knight where it "
    "is and ask for both again, as often as it takes."
)
WHEN_TO_END = (
    "Before each move, even the first, ask the board whether a move is still possible. "
    "End the game then and only then, and read nothing more."
)


@dataclass(frozen=True)
class Fault:
    step: int  # how many attempts had been typed
    turn: int  # how many lines had been read
    message: str
    hint: str


def try_games(square_class: Any, games: Iterable[Game]) -> list[Played]:
    """Each game is played on a board of ours, so that a bug in the student's costs nothing here."""
    return [Played(game, _try(square_class, game)) for game in games]


def try_endings(square_class: Any, games: Sequence[Game]) -> None:
    endings = endings_of(try_games(square_class, games))
    if any(flaws(endings)):  # their own board may be what speaks
        symbols = symbols_of(square_class)
        own = [Played(game, _play(game)) for game in games]
        if not any(first_fault(game, run, symbols) for game, run in own):
            endings = endings_of(own)
    judge_endings(endings)


def _try(square_class: Any, game: Game) -> ScriptRun:
    run = _play(game, {"game_board": _stand_in(game)})
    if not (fault := first_fault(game, run, Symbols())):
        return run
    # The app may rely on something that only its own board does.
    own_run = _play(game)
    if own_fault := first_fault(game, own_run, symbols_of(square_class)):
        if own_fault.turn > fault.turn or own_fault == fault:
            _report(game, own_run, own_fault)
        _report(game, run, fault)  # their board went wrong first, and hides the app's fault
    return own_run


def _report(game: Game, run: ScriptRun, fault: Fault) -> NoReturn:
    with illustrate(lambda: dialogue(game, run, fault.turn), reveal=True):
        if run.error and not run.wanted_more and fault.turn == len(run.turns) - 1:
            raise run.error
        fail(fault.message, hint=fault.hint)


def _play(game: Game, stand_ins: Mapping[str, str] | None = None) -> ScriptRun:
    with illustrate(lambda: planned(game), reveal=True):
        return run_script("knight_app.py", game.lines, check=False, stand_ins=stand_ins)


def _stand_in(game: Game) -> str:
    end = game.positions[-1]
    choices = []
    for squares, (row, column) in enumerate(end.path, 1):
        near = [(row + up, column + right) for up, right in SEEN_IN_SCRIPTS]
        choices.append([one for one in near if end.holds(one) and one not in end.path[:squares]])
    return f"{STAND_IN}install({list(end.path)}, {choices})\n"


def first_fault(game: Game, run: ScriptRun, symbols: Symbols) -> Fault | None:
    lines_read = len(run.turns) - 1
    if lines_read < SIZE_LINES:
        message = "The program ended before it had read the height and the width."
        return Fault(0, lines_read, message, "Read each with `input()`. Is `main()` ever called?")
    for step, position in enumerate(game.positions):
        turn = SIZE_LINES + 2 * step
        boards = boards_in(run.turns[turn].printed)
        attempt = game.attempts[step - 1] if step else None
        if attempt is None:
            when = "At the start"
            hint = "Read the height, then the width. Then call the board's `print()`."
        elif attempt.valid:
            when = f"After the valid move to {attempt.place}"
            hint = "Read the row, then the column. Call `print()` after every move, even the last."
            if step > 1 and not game.attempts[step - 2].valid:
                hint = BOTH_AGAIN
        else:
            reason, _ = why_invalid(position, attempt.place)
            when = f"The last move is invalid: {reason}. After it"
            hint = BOTH_AGAIN
        if not boards and (attempt is None or attempt.valid):
            return Fault(step, turn, f"{when}, the board was not shown.", hint)
        if boards and (wrong := difference(boards[-1], position, symbols)):
            return Fault(step, turn, f"{when}, the board shown is wrong: {wrong}.", hint)
        if step < len(game.attempts) and lines_read < turn + 2:
            message = f"{when}, the program ended, though the knight could still move."
            refused = attempt is not None and not attempt.valid
            if lines_read > turn:
                message = "The program ended after reading a row, and never asked for the column."
            return Fault(step, lines_read, message, BOTH_AGAIN if refused else WHEN_TO_END)
    if run.wanted_more or run.error:  # an error is raised in place of this message
        state = "Every square is visited" if game.ending == "solved" else "The knight is stuck"
        message = f"{state}, so the game is over, but the program asked for more input."
        return Fault(len(game.attempts), lines_read, message, WHEN_TO_END)
    return None
