"""Shows a run of the game as it looked in a terminal, up to where it went wrong."""

from tour_case import Game

from grader.testing import Picture, ScriptRun

MOST_LINES = 40
WIDEST = 90  # characters


def dialogue(game: Game, run: ScriptRun, last_turn: int) -> Picture:
    turns = [f"{turn.printed}«{turn.typed}»\n" for turn in run.turns[:last_turn]]
    text = run.turns[last_turn].printed
    # Whole turns are dropped, so that no board is cut in half.
    while turns and (len(turns) == last_turn or (turns[-1] + text).count("\n") <= MOST_LINES):
        text = turns.pop() + text
    lines = text.rstrip().splitlines() or ["(nothing was printed)"]
    if turns or len(lines) > MOST_LINES + 1:
        lines = ["[earlier lines left out]", *lines[-MOST_LINES - 1 :]]
    shown = "\n".join(line if len(line) <= WIDEST else line[:WIDEST] + "…" for line in lines)
    caption = "Your program's run, up to the fault. What was typed is in «». "
    caption += _replay(game, game.lines[:last_turn])
    return Picture("", shown, caption, shows_output=not run.errors, watch_with=game.file)


def planned(game: Game) -> Picture:
    """For a run that never came back, and so left no dialogue."""
    lines = [f"height {game.height}, width {game.width}"]
    lines += [f"{one.place}{'' if one.valid else ' invalid'}" for one in game.attempts]
    return Picture(
        "",
        "\n".join(lines),
        "The game that was played. " + _replay(game, game.lines),
        watch_with=game.file,
    )


def _replay(game: Game, typed: list[int]) -> str:
    if game.file:
        return f"To play it again, give {game.file} to file_reader.py."
    return f"To play it again, type these, one a line: {' '.join(map(str, typed or game.lines))}"
