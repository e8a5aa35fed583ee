"""Reads the move scripts, whose comments say what must happen."""

from pathlib import Path

from tour_case import Attempt, Game

from grader.testing import boards_folder


def read_game(script: Path) -> Game:
    lines = script.read_text("utf-8").splitlines()
    typed = [line.partition("#") for line in lines if line.partition("#")[0].strip()]
    height, width, *numbers = (int(number) for number, _, _ in typed)
    places = zip(numbers[::2], numbers[1::2], strict=True)
    remarks = [remark.strip() for _, _, remark in typed[3::2]]
    attempts = tuple(
        Attempt(place, valid=not remark.startswith("invalid"))
        for place, remark in zip(places, remarks, strict=True)
    )
    solved = "# The end: solved." in lines
    return Game(height, width, attempts, "solved" if solved else "stuck", script.name)


GAMES = {path.stem: read_game(path) for path in sorted(boards_folder(__file__).glob("*.txt"))}
