"""Judges what a game says at its end. The words are the student's own, in any language."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tour_case import Game
from tour_dialogue import dialogue
from tour_screen import words_after_board

from grader.testing import ScriptRun, fail, for_marker, illustrate

LONGEST_MESSAGE = 300  # characters
WHEN = {"solved": "after a full tour", "stuck": "at a dead end"}
SAY_WHICH = (
    "When no move is left, show the board and then ask `solved()`. Print one message if the "
    "puzzle is solved, and another if the knight is stuck."
)


class Played(NamedTuple):
    game: Game
    run: ScriptRun


class Ending(NamedTuple):
    played: Played
    message: str


class Flaw(NamedTuple):
    played: Played
    message: str


def endings_of(games: Sequence[Played]) -> list[Ending]:
    """What is said after every move, such as a count of squares, announces nothing."""
    routine = {
        _wording(line)
        for _, run in games
        for turn in run.turns[:-1]
        for line in words_after_board(turn.printed)
    }
    endings = []
    for played in games:
        # `sys.exit("You win")` writes to standard error.
        lines = words_after_board(played.run.turns[-1].printed) + played.run.errors.splitlines()
        said = (line.strip() for line in lines if _wording(line) not in routine)
        endings.append(Ending(played, " / ".join(filter(None, said))))
    return endings


def flaws(endings: Sequence[Ending]) -> Iterator[Flaw]:
    for played, message in endings:
        if not message:
            when = WHEN[played.game.ending].capitalize()
            yield Flaw(played, f"{when}, the game showed the board and said nothing of its end.")
    stuck = {one.message for one in _ending_in("stuck", endings)}
    for played, message in _ending_in("solved", endings):
        if message in stuck:
            said = _shortened(message)
            yield Flaw(played, f"The game says the same after a full tour as at a dead end: {said}")


def judge_endings(endings: Sequence[Ending]) -> None:
    if flaw := next(flaws(endings), None):
        game, run = flaw.played
        with illustrate(partial(dialogue, game, run, len(run.turns) - 1), reveal=True):
            fail(flaw.message, hint=SAY_WHICH)
    # Only a person can tell whether they are the right way round.
    win, stuck = (_ending_in(ending, endings)[0].message for ending in WHEN)
    for when, message in zip(WHEN.values(), (win, stuck), strict=True):
        for_marker(f"{when.capitalize()} the game says: {_shortened(message)}")
    if _wording(win) == _wording(stuck):
        for_marker(
            "The game's messages for a full tour and for a dead end differ only in their numbers. "
            "Check that a player can tell which is which.",
            urgent=True,
        )


def _ending_in(ending: str, endings: Sequence[Ending]) -> list[Ending]:
    return [one for one in endings if one.played.game.ending == ending]


def _wording(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line.split()))


def _shortened(message: str) -> str:
    return message if len(message) <= LONGEST_MESSAGE else message[:LONGEST_MESSAGE] + "…"
