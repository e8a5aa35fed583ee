"""Plays games through a student's knight_app.py, and judges the boards shown and lines read."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tour_stand_in
from board_trials import printed_by
from public_games import GAMES
from tour_case import Game, Symbols
from tour_dialogue import dialogue, planned
from tour_screen import boards_in
from tour_words import difference, why_invalid

from grader.testing import ScriptRun, ask, fail, illustrate, run_script

SIZE_LINES = 2  # the height and the width
MOVES_THAT_COUNT = 2  # that a board must get right before its app is excused
BOTH_AGAIN = (
    "Read both numbers, then ask `valid_destination`. If it says no, leave the knight where it "
    "is and ask for both again, as often as it takes."
)
WHEN_TO_END = (
    "Before each move, even the first, ask the board whether a move is still possible. "
    "End the game then and only then, and read nothing more."
)
BOARD_FIRST = "Your `GameBoard` gives a wrong answer in this game, so mend `game_board.py` first."


@dataclass(frozen=True)
class Fault:
    step: int  # how many attempts had been typed
    turn: int  # how many lines had been read
    message: str
    hint: str


def try_games(board_class: Any, symbols: Symbols, games: Iterable[Game]) -> None:
    for game in games:
        _try(board_class, symbols, game)


def _try(board_class: Any, symbols: Symbols, game: Game) -> None:
    with illustrate(lambda: planned(game), reveal=True):
        run = run_script("knight_app.py", game.lines, check=False)
    if not (fault := first_fault(game, run, symbols)):
        return
    board_is_wrong = _steps_right(board_class, symbols, game) <= fault.step
    if board_is_wrong and _can_play(board_class, symbols):
        return  # the app was right for as long as its board was, and game_board charges for that
    if board_is_wrong and _plays_on_a_stand_in(game):
        return
    with illustrate(lambda: dialogue(game, run, fault.turn), reveal=True):
        if run.error and not run.wanted_more and fault.turn == len(run.turns) - 1:
            raise run.error
        fail(fault.message, hint=BOARD_FIRST if board_is_wrong else fault.hint)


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


def _steps_right(board_class: Any, symbols: Symbols, game: Game) -> int:
    """For how many of the game's positions the student's GameBoard, by itself, is right."""
    steps = 0

    def follow() -> None:
        nonlocal steps
        board = board_class(game.height, game.width)
        for attempt, position in zip((None, *game.attempts), game.positions, strict=True):
            if attempt and bool(board.valid_destination(*attempt.place)) != attempt.valid:
                return
            if attempt and attempt.valid:
                board.move_knight(*attempt.place)
            over = steps == len(game.attempts)
            seen = bool(board.move_still_possible()), bool(board.solved())
            if seen != (not over, over and game.ending == "solved"):
                return
            if boards_in(printed_by(board)) != [position.cells(symbols)]:
                return
            steps += 1

    ask(follow)
    return steps


def _plays_on_a_stand_in(game: Game) -> bool:
    """Whether the app plays the whole game once it is given a board that works."""
    source = Path(tour_stand_in.__file__).read_text("utf-8")
    source += f"ROUTE = {game.positions[-1].path}\nENDS_SOLVED = {game.ending == 'solved'}\n"

    def play() -> bool:
        run = run_script("knight_app.py", game.lines, check=False, stand_ins={"game_board": source})
        return first_fault(game, run, Symbols()) is None

    return bool(ask(play))


def _can_play(board_class: Any, symbols: Symbols) -> bool:
    """Whether the board gets some way into a game. If not, the app has shown nothing."""
    for game in GAMES.values():
        right = game.positions[: _steps_right(board_class, symbols, game)]
        if right and len(right[-1].path) > MOVES_THAT_COUNT:
            return True
    return False
